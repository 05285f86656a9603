"""Simulations of the contour fit: its intervals, its groups and its targets; and of like tones."""

from dataclasses import astuple, replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.description.rises_table import rises_of_table
from core.contours.model.estimates import PARAMETERS, SUPPLEMENT, ContourSettings
from core.contours.model.fitting import fit_contours
from core.contours.model.reduced_models import p_without
from core.contours.model.simulation import simulate_rises
from core.contours.model.variants import REDUCED, Variant
from core.contours.results.targets import Targets, Verdict
from core.contours.tones.chart import CurveName, chart_of
from core.contours.tones.comparison import difference
from core.contours.tones.from_table import guessed, tracks_of_table
from core.contours.tones.tracks import Scale
from core.pool import InProcess, Pool
from core.progress import Progress
from core.tables.reader import tabulate
from tests.making import simulate_f0

STUDIES = 200
_SPEAKERS = (3, 4, 6, 8, 12)
"""The studies take these in turn."""
_TOKENS_A_RATE = 20


def compare() -> None:
    with Pool() as pool:
        for check in (check_intervals, check_groups, check_tones, check_targets):
            check(pool)


def check_intervals(pool: Pool) -> None:
    found = np.array(pool.run_all([partial(_estimates, seed) for seed in range(STUDIES)]))
    for parameter, truth, (value, low, high) in zip(
        PARAMETERS, SUPPLEMENT, found.transpose(1, 2, 0), strict=True
    ):
        given = ~np.isnan(value)
        covers = ~(low > truth) & ~(high < truth)
        print(
            f"{parameter.name}: an estimate in {given.sum()}, covered in "
            f"{covers[given].mean():.1%} of those; median {np.nanmedian(value):.4g} for {truth:g}. "
            f"{_by_size(covers, given)}",
            flush=True,
        )


def check_groups(pool: Pool) -> None:
    differ = np.array(
        pool.run_all([partial(like_dialects_differ, seed) for seed in range(STUDIES)])
    )
    print(f"Like groups differ in {differ.mean():.1%}. {_by_size(differ)}", flush=True)


def check_targets(pool: Pool) -> None:
    pairs = [(Variant.FIXED_OFFSETS, Variant.NO_SLOPE), (Variant.FULL, Variant.NO_SLOPE)]
    for truth, tested in [*pairs, *zip(REDUCED, REDUCED, strict=True)]:
        needed = pool.run_all([partial(_is_needed, truth, tested, seed) for seed in range(STUDIES)])
        said = f"the {tested.target} is called needed in {np.mean(needed):.1%}"
        print(f"In data from {truth.name}, {said}.", flush=True)


def check_tones(pool: Pool) -> None:
    for are_paired in (True, False):
        differ = np.array(
            pool.run_all([partial(_tones_differ, are_paired, s) for s in range(STUDIES)])
        )
        design = "the same speakers" if are_paired else "two groups"
        print(
            f"Like tones of {design} differ in {differ.mean():.1%}. {_by_size(differ)}", flush=True
        )


def _by_size(outcomes: Floats, given: Floats | None = None) -> str:
    known = np.where(True if given is None else given, outcomes, np.nan)
    shares = np.nanmean(known.reshape(-1, len(_SPEAKERS)), axis=0)
    return "By speakers: " + ", ".join(
        f"{n}: {s:.0%}" for n, s in zip(_SPEAKERS, shares, strict=True)
    )


def _estimates(seed: int, progress: Progress) -> list[tuple[float, ...]]:
    fit = fit_contours(_rises(_study(seed, 1)), ContourSettings(seed=seed), InProcess(), progress)
    return [astuple(one) for one in fit.estimates]


def like_dialects_differ(seed: int, progress: Progress) -> bool:
    """Two dialects of one population, each with speakers of its own."""
    rows = [[*_study(seed, 0)[0], "dialect"]]
    for stream, name in enumerate(("north", "south"), start=2):
        rows += [[name + who, *rest, name] for who, *rest in _study(seed, stream)[1:]]
    settings = ContourSettings(seed=seed, by="dialect", resamples=200)
    fit = fit_contours(_rises(rows), settings, InProcess(), progress)
    return any(gap.low > 0 or gap.high < 0 for gap in fit.differences["south"])


def _is_needed(truth: Variant, tested: Variant, seed: int, progress: Progress) -> bool:
    rises = _rises(
        simulate_rises([0.6, 0.85, 1.2, 1.6], 20, seed=seed + 100_000 * truth, variant=truth)
    )
    settings = ContourSettings(seed=seed, resamples=0)
    fit = fit_contours(rises, settings, InProcess(), progress)
    p = p_without(rises, settings, fit.estimation.optimum.factors, tested, progress)
    return Targets(fit.models).verdict(replace(fit.models[tested], p=p)) is Verdict.NEEDED


def _tones_differ(are_paired: bool, seed: int, _progress: Progress) -> bool:
    """Tones 1 and 2 have one shape in the population, and each speaker has their own of each."""
    speakers = _SPEAKERS[seed % len(_SPEAKERS)]
    rows = simulate_f0(
        {"1": "35", "2": "35", "3": "51"}, speakers * (1 if are_paired else 2), seed=seed
    )
    if not are_paired:
        rows = [
            row
            for row in rows
            if row[2] not in "12" or (int(row[0][1:]) <= speakers) == (row[2] == "1")
        ]
    tracks = tracks_of_table(guessed(tabulate("simulated", rows)), 10)
    chart = chart_of(tracks, Scale.SEMITONES, False, None)
    _, low, high = difference(chart, CurveName("1"), CurveName("2")).band
    return bool(np.any((low > 0) | (high < 0)))


def _study(seed: int, stream: int) -> list[list[str]]:
    """Of speakers who differ in their pitch ranges and in all four targets."""
    speakers = _SPEAKERS[seed % len(_SPEAKERS)]
    factors = np.random.default_rng([stream, seed]).lognormal(0, 0.3, speakers).tolist()
    return simulate_rises(factors, _TOKENS_A_RATE, seed=seed + 1000 * stream, speakers_differ=True)


def _rises(rows: list[list[str]]) -> Rises:
    return rises_of_table(tabulate("simulated", rows))
