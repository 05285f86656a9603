"""Maximum likelihood by generalised simulated annealing, after Flemming & Cho's supplement."""

from dataclasses import replace

import numpy as np
from scipy.optimize import dual_annealing

from core.arrays import Floats, Mask
from core.contours.model.constraints import predict
from core.contours.model.likelihood import (
    Sample,
    best_of,
    climb,
    covariance,
    evaluate,
    normalising_constant,
    settle,
)
from core.contours.model.ranges import Ranges, ranges_from_data
from core.contours.model.starting_values import linear_residuals, starting_values
from core.contours.result import Estimation, Optimum, Search, Settings
from core.contours.rises import Rises
from core.progress import Progress, Update, within

ANNEALING_STEPS = 100
_TRIES_A_STEP = 14
_AS_GOOD = 1.92
"""A loss of log-likelihood below this is within a 95% likelihood interval."""
_ROUGHLY = 3e-3


def sample_of(rises: Rises, pooled: bool) -> Sample:
    speaker = np.zeros(len(rises), dtype=np.int64) if pooled else rises.speaker.astype(np.int64)
    # Sorting makes the numbers the same however the rows came.
    order = np.lexsort((*rises.observed, *rises.durations_ms))
    return Sample(rises.durations_ms, rises.observed, speaker).take(order)


def estimate(rises: Rises, settings: Settings, progress: Progress) -> Estimation:
    sample, random = sample_of(rises, settings.pooled), np.random.default_rng(settings.seed)
    ranges, limits = ranges_from_data(rises)
    factors = _first_factors(sample)
    levelled = sample.levelled(factors)
    start = starting_values(sample.durations_ms, levelled, ranges)
    first_sigma = covariance(linear_residuals(sample.durations_ms, levelled))
    first = replace(evaluate(sample, start, factors), covariance=first_sigma)

    tried: list[float] = []
    searching = within(progress, 0, 0.7, "Searching by simulated annealing")
    optimum = settle(sample, _anneal(sample, first, ranges, random, tried, searching), ranges)
    while (reached := ranges.reached(optimum.parameters) & (ranges.ends != limits.ends)).any():
        ranges = ranges.widened(reached, limits)
        resumed = replace(optimum, covariance=first_sigma)
        searching = within(progress, 0.7, 0.8, "Searching a wider range")
        wider = settle(sample, _anneal(sample, resumed, ranges, random, tried, searching), ranges)
        optimum = best_of([settle(sample, optimum, ranges), wider])

    checking = within(progress, 0.8, 1, "Checking what the data pin down")
    optimum, open_ends = _open_ends(sample, optimum, limits, checking)
    fitted = predict(optimum.parameters, rises.durations_ms)
    fitted[2] *= optimum.factors[rises.speaker * (not settings.pooled)]
    return Estimation(optimum, open_ends, fitted, Search(np.array(tried)))


def _first_factors(sample: Sample) -> Floats:
    sizes = np.bincount(sample.speaker, np.abs(sample.observed[2])) / sample.counts
    logs = np.log(np.maximum(sizes, 0.1 * sizes.mean()))
    return np.exp(logs - logs.mean())


def _anneal(
    sample: Sample,
    start: Optimum,
    ranges: Ranges,
    random: np.random.Generator,
    tried: list[float],
    progress: Progress,
) -> Optimum:
    """The maximum given the start's Σ (step 3). Each point's log-likelihood is added to `tried`."""
    precision, before = np.linalg.inv(start.covariance), len(tried)
    constant = normalising_constant(start.covariance, len(sample.speaker))

    def objective(unit: Floats) -> float:
        value = sample.misfit(ranges.parameters(unit), start.factors, precision)[0]
        tried.append(constant - value)
        if not len(tried) % 50:
            done = (len(tried) - before) / (ANNEALING_STEPS * _TRIES_A_STEP)
            progress(Update(min(done, 1), detail=Search(np.array(tried))))
        return value

    found = dual_annealing(
        objective,
        [(0, 1)] * 7,
        x0=ranges.unit(start.parameters),
        maxiter=ANNEALING_STEPS,
        no_local_search=True,
        rng=random,
    )
    # The gradient finishes in tens of steps what annealing would take thousands for. The start
    # gets the same, in case the annealing's best point lies on a lower hill.
    tops = [
        climb(sample, replace(start, parameters=parameters), ranges, _ROUGHLY)
        for parameters in (ranges.parameters(found.x), start.parameters)
    ]
    tried += [constant - sample.misfit(*top, precision)[0] for top in tops]
    return best_of(evaluate(sample, *top) for top in tops)


def _open_ends(
    sample: Sample, optimum: Optimum, limits: Ranges, progress: Progress
) -> tuple[Optimum, Mask]:
    """Hold each parameter at each of its limits, fit the rest, and see if the fit is as good.

    The rest may go beyond their own limits, or a weight would seem fixed merely because another,
    with which it must keep a ratio, could go no further. One of these fits may even be better, and
    is then followed to the new optimum.
    """
    held: list[Optimum] = []
    for end, index in np.ndindex(2, 7):
        progress(Update(len(held) / 14))
        unit = limits.unit(optimum.parameters)
        unit[index] = end
        start = replace(optimum, parameters=limits.parameters(unit))
        held.append(settle(sample, start, limits.stretched(2), _ROUGHLY * 10, held=index))
    if (best := best_of(held)).log_likelihood > optimum.log_likelihood:
        optimum = best_of([optimum, settle(sample, best, limits)])
    losses = optimum.log_likelihood - np.reshape([fit.log_likelihood for fit in held], (2, 7))
    return optimum, (losses < _AS_GOOD) | limits.reached(optimum.parameters)
