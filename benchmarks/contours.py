"""The contour fit, against `dual_annealing` at its defaults on a NumPy objective."""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.plain_scipy import log_likelihood
from benchmarks.studies import write_table
from benchmarks.timing import BATCH, at_least, at_most, process_s, timed
from core.contours.description.rises import Rises
from core.contours.description.rises_table import rises_of_table
from core.contours.model.bootstrap import prepare
from core.contours.model.estimates import ContourSettings
from core.contours.model.estimation import estimate
from core.contours.model.fitting import fit_contours
from core.contours.model.simulation import simulate_rises
from core.contours.results.targets import weigh_targets
from core.pool import Pool
from core.progress import unreported
from core.tables.reader import read_table


def compare(path: Path | None = None) -> None:
    prepare()
    if path:
        _compare(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        for tokens in (60, 600):
            _compare(write_table(Path(folder) / "rises.csv", simulate_rises([1.0] * 4, tokens)))


def _compare(path: Path) -> None:
    rises = rises_of_table(read_table(path))
    work = f"{len(rises):,} tokens"
    times = []
    figures = []
    for fit in (_ours, log_likelihood):
        before = time.process_time()
        found = fit(rises)
        times.append(time.process_time() - before)
        figures.append(f"{found:.2f} in {times[-1]:.2f} CPU s")
    at_least(f"The contour fit, {work}", " against ".join(figures), times[1] / times[0], 20)

    with Pool() as pool:
        pooled = ContourSettings(pooled=True)
        seconds, _ = timed(
            lambda: weigh_targets(fit_contours(rises, pooled, pool, unreported), pool, unreported)
        )
    figures = [f"{seconds:.1f} s", f"{times[1]:.1f} s for one fit"]
    at_most(f"Intervals and targets, {work}", " against ".join(figures), seconds / times[1], 3)

    if len(rises) > 5000:
        ours = process_s(*BATCH, "fit-contours", path, "--pooled", "--no-intervals", repeats=3)
        plain = process_s(sys.executable, "-m", "benchmarks.plain_scipy", path)
        at_least(
            f"The whole process, {work}", f"{ours:.1f} s against {plain:.1f} s", plain / ours, 10
        )


def _ours(rises: Rises) -> float:
    return estimate(rises, ContourSettings(pooled=True), unreported).optimum.log_likelihood
