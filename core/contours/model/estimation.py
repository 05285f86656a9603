"""Maximum likelihood by generalised simulated annealing, after Flemming & Cho's supplement."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.optimize import dual_annealing

from core.arrays import Floats, Mask
from core.contours.description.rises import Rises
from core.contours.model.constraints import predict
from core.contours.model.estimates import (
    ANNEALING_STEPS,
    SUPPLEMENT,
    ContourSettings,
    Estimation,
    Optimum,
    Search,
)
from core.contours.model.likelihood import (
    Sample,
    best_of,
    covariance,
    normalising_constant,
    settle,
)
from core.contours.model.parameter_ranges import Ranges, ranges_for
from core.contours.model.starting_values import linear_residuals, starting_values
from core.progress import Progress, Update, within

SUPPLEMENTS_STEPS = 27_000
_TRIES_A_STEP = 14
_AS_GOOD = 1.92
"""A loss of log-likelihood below this is within a 95% likelihood interval."""
_ROUGHLY = 3e-3


def sample_of(rises: Rises, pooled: bool) -> Sample:
    speaker = np.zeros(len(rises), dtype=np.int64) if pooled else rises.speaker.astype(np.int64)
    # Sorting makes the numbers the same however the rows came.
    order = np.lexsort((*rises.observed, *rises.durations_ms))
    return Sample(rises.durations_ms, rises.observed, speaker).take(order)


def estimate(rises: Rises, settings: ContourSettings, progress: Progress) -> Estimation:
    sample = sample_of(rises, settings.pooled)
    random = np.random.default_rng(settings.seed)
    ranges, limits = ranges_for(rises, settings)
    factors = sample.first_factors()
    levelled = sample.levelled(factors)
    first_sigma = covariance(linear_residuals(sample.durations_ms, levelled))
    if settings.as_supplement:
        start = np.array(SUPPLEMENT)
        steps = SUPPLEMENTS_STEPS
    else:
        start = starting_values(sample.durations_ms, levelled, ranges)
        steps = ANNEALING_STEPS

    tried: list[float] = []
    anneal = partial(_anneal, sample, first_sigma, steps, random, tried)
    optimum = anneal(
        (start, factors), ranges, within(progress, 0, 0.7, "Searching by simulated annealing")
    )
    while (reached := ranges.reached(optimum.parameters) & (ranges.ends != limits.ends)).any():
        ranges = ranges.widened(reached, limits)
        optimum = anneal(
            optimum.point, ranges, within(progress, 0.7, 0.8, "Searching a wider range")
        )

    checking = within(progress, 0.8, 1, "Checking what the data pin down")
    optimum, open_ends = open_ends_of(sample, optimum, limits, checking)
    scales = np.ones((3, len(rises)))
    scales[2] = optimum.factors[0 if settings.pooled else rises.speaker]
    typical_ms = typical_durations(rises.durations_ms)
    return Estimation(
        optimum,
        open_ends,
        scales * predict(optimum.parameters, rises.durations_ms),
        Search(np.array(tried)),
        rises.observed - scales * linear_residuals(rises.durations_ms, rises.observed / scales),
        np.vstack([typical_ms[0], predict(optimum.parameters, typical_ms)]),
    )


def typical_durations(durations_ms: Floats) -> Floats:
    """(3, points): from the shortest syllable to the longest, with the others typical of each."""
    syllable = np.linspace(durations_ms[0].min(), durations_ms[0].max(), 60)
    lines = (np.polyfit(durations_ms[0], one, 1) for one in durations_ms)
    return np.array([np.polyval(line, syllable) for line in lines])


def _anneal(
    sample: Sample,
    sigma: Floats,
    steps: int,
    random: np.random.Generator,
    tried: list[float],
    start: tuple[Floats, Floats],
    ranges: Ranges,
    progress: Progress,
) -> Optimum:
    """Steps 3 and 4. `tried` gains the log-likelihood given Σ of each point, or of every few."""
    precision = np.linalg.inv(sigma)
    constant = normalising_constant(sigma, len(sample.speaker))
    tries = 0
    stride = steps // ANNEALING_STEPS
    best = -np.inf

    def objective(unit: Floats) -> float:
        nonlocal tries, best
        value = sample.misfit(ranges.parameters(unit), start[1], precision)
        tries = tries + 1
        if constant - value > best or not tries % stride:
            tried.append(constant - value)
            best = max(best, tried[-1])
        if not tries % (50 * min(stride, 20)):
            progress(
                Update(min(tries / (steps * _TRIES_A_STEP), 1), detail=Search(np.array(tried)))
            )
        return value

    found = dual_annealing(
        objective,
        [(0, 1)] * 7,
        x0=ranges.unit(start[0]),
        maxiter=steps,
        no_local_search=True,
        rng=random,
    )
    # Climbing finishes in tens of steps what annealing would take thousands for. The start gets the
    # same, in case the annealing's best point lies on a lower hill.
    top = best_of(
        settle(sample, one, ranges) for one in ((ranges.parameters(found.x), start[1]), start)
    )
    tried.append(constant - sample.misfit(*top.point, precision))
    return top


def open_ends_of(
    sample: Sample, optimum: Optimum, limits: Ranges, progress: Progress
) -> tuple[Optimum, Mask]:
    """Hold each parameter at each of its limits, fit the rest, and see if the fit is as good.

    The rest may go beyond their own limits, or a weight would seem fixed merely because another,
    with which it must keep a ratio, could go no further. One of these fits may even be better, and
    is then followed to the new optimum.
    """

    def holding(place: tuple[int, ...]) -> Optimum:
        end, index = place
        unit = limits.unit(optimum.parameters)
        unit[index] = end
        start = limits.parameters(unit), optimum.factors
        return settle(sample, start, limits.stretched(2), _ROUGHLY, held=index)

    held: list[Optimum] = []
    with ThreadPoolExecutor(os.cpu_count()) as threads:  # a lone fit leaves the other cores idle
        for fit in threads.map(holding, np.ndindex(2, 7)):
            held.append(fit)
            progress(Update(len(held) / 14))
    if (best := best_of(held)).log_likelihood > optimum.log_likelihood:
        optimum = best_of([optimum, settle(sample, best.point, limits)])
    losses = optimum.log_likelihood - np.reshape([fit.log_likelihood for fit in held], (2, 7))
    return optimum, (losses < _AS_GOOD) | limits.reached(optimum.parameters)
