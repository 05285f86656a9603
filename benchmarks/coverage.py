"""Simulations of the contour fit: its intervals, its speaker factors and its test of targets."""

from functools import partial

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises, rises_of_table
from core.contours.model.estimates import PARAMETERS, SUPPLEMENT, ContourSettings
from core.contours.model.fitting import fit_contours
from core.contours.model.reduced_models import rival
from core.contours.model.simulation import simulate_rises
from core.contours.model.variants import REDUCED, Variant
from core.contours.results.targets import LEVEL
from core.pool import InProcess, Pool
from core.progress import Progress
from core.tables.reader import tabulate

STUDIES = 200
_FACTORS = np.array([0.6, 0.85, 1.2255, 1.6])
"""Their geometric mean is 1."""


def compare() -> None:
    with Pool() as pool:
        for speakers in (4, 12):
            found = pool.run_all([partial(_intervals, speakers, seed) for seed in range(STUDIES)])
            _report(
                speakers, np.array([one for one, _ in found]), np.array([one for _, one in found])
            )
        for variant in REDUCED:
            needed = pool.run_all([partial(_is_needed, variant, seed) for seed in range(STUDIES)])
            print(
                f"Absent {variant.target}: called needed in {np.mean(needed):.1%}.",
                flush=True,
            )


def _report(speakers: int, estimates: Floats, factor_ratios: Floats) -> None:
    print(f"{speakers} speakers, {STUDIES} studies:")
    for parameter, truth, (value, low, high) in zip(
        PARAMETERS, SUPPLEMENT, estimates.transpose(1, 2, 0), strict=True
    ):
        given = ~np.isnan(value)
        covers = ~(low > truth) & ~(high < truth)
        print(
            f"  {parameter.name}: an estimate in {given.sum()}, covered in "
            f"{covers[given].mean():.1%} of those; median {np.nanmedian(value):.4g} for {truth:g}"
        )
    errors = np.abs(factor_ratios - 1)
    print(
        f"  factors: median error {np.median(errors):.1%}, "
        f"mean ratios {factor_ratios.mean(axis=0).round(3)}",
        flush=True,
    )


def _intervals(speakers: int, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    """Four speakers are the same in every study. Twelve are drawn from a population each time."""
    random = np.random.default_rng([speakers, seed])
    factors = _FACTORS if speakers == 4 else random.lognormal(0, 0.3, speakers)
    rises = _rises(factors, 120 // speakers, seed + 1000 * speakers, Variant.FULL)
    fit = fit_contours(rises, ContourSettings(seed=seed), InProcess(), progress)
    levelled = factors / np.exp(np.log(factors).mean())
    return np.array(
        [(e.value, e.low, e.high) for e in fit.estimates]
    ), fit.estimation.optimum.factors / levelled


def _is_needed(variant: Variant, seed: int, progress: Progress) -> bool:
    rises = _rises(_FACTORS, 20, seed + 100_000 * variant, variant)
    return rival(rises, ContourSettings(seed=seed), np.ones(4), variant, progress).p <= LEVEL


def _rises(factors: Floats, tokens_a_rate: int, seed: int, variant: Variant) -> Rises:
    rows = simulate_rises(factors.tolist(), tokens_a_rate, SUPPLEMENT, seed, variant)
    return rises_of_table(tabulate("simulated", rows))
