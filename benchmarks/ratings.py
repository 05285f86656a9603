"""The least bulk ESS of any reported term per CPU second, against plain PyMC on nutpie."""

from pathlib import Path

from benchmarks import plain_pymc
from benchmarks.studies import design_of, simulated_design
from benchmarks.timing import at_least, cpu_s
from core.pool import Pool
from core.progress import unreported
from core.ratings.model.design import Design
from core.ratings.model.settings import RatingsSettings, ZoibForm
from core.ratings.results.fitting import fit_ratings
from core.tables.reader import read_table


def compare(path: Path | None = None) -> None:
    design = design_of(read_table(path)) if path else simulated_design(145, 288)
    rates = []
    figures = []
    for fit in (_ours, plain_pymc.least_ess):
        before = cpu_s()
        ess = fit(design, ZoibForm.BRMS)
        spent = cpu_s() - before
        rates.append(ess / spent)
        figures.append(f"ESS {ess:.0f} in {spent:.0f} CPU s")
    work = f"ZOIB on {len(design.trials.y):,} ratings of {design.trials.source}, ESS per CPU s"
    at_least(work, " against ".join(figures), rates[0] / rates[1], 20)


def _ours(design: Design, form: ZoibForm) -> float:
    with Pool() as pool:
        fit = fit_ratings(design, RatingsSettings(form), pool, unreported)
    return min(term.ess_bulk for part in fit.parts for term in part.terms)
