"""From Fit to a result on 1,000 ratings, once the program has loaded, against plain PyMC."""

from importlib import import_module

from benchmarks import plain_pymc
from benchmarks.studies import simulated_design
from benchmarks.timing import at_least, timed
from core.pool import Pool
from core.progress import unreported
from core.ratings.model.settings import RatingsSettings
from core.ratings.results.fitting import prepare
from core.ratings.results.plot_data import fit_with_plot_data


def compare() -> None:
    design = simulated_design(20, 50)
    settings = RatingsSettings()
    with Pool() as pool:
        prepare(pool, unreported)  # the window does this while the user is choosing columns
        ours, _ = timed(lambda: fit_with_plot_data(design, settings, pool, unreported))
    for library in ("pymc", "nutpie"):
        import_module(library)
    plain, _ = timed(lambda: plain_pymc.least_ess(design, settings.form))
    at_least("ZOIB on 1,000 ratings", f"{ours:.1f} s against {plain:.1f} s", plain / ours, 5)
