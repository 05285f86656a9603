"""Fits of the simpler models, and the parametric bootstrap of their likelihood ratios."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.model.constraints import predict_by
from core.contours.model.estimates import ContourSettings, Optimum
from core.contours.model.estimation import sample_of
from core.contours.model.likelihood import Sample, best_of, settle
from core.contours.model.parameter_ranges import Ranges, ranges_from_data
from core.contours.model.rivals import SIMULATIONS
from core.contours.model.variants import Variant
from core.progress import Progress, Update

_ENOUGH = 10
"""Once this many simulations match the data's ratio, p is over 0.05 (Besag & Clifford 1991)."""
_ROUGHLY = 0.05
_WEAKER = {
    Variant.NO_SLOPE: (1 / 20, 1, 1),
    Variant.NO_SIZE: (20, 20, 20),
    Variant.NO_START: (1, 1, 1 / 20),
    Variant.NO_END: (1, 1 / 20, 1),
}
"""What w_S, w_H and w_L are multiplied by to come near each simpler model."""


def fit_variant(rises: Rises, sample: Sample, factors: Floats, variant: Variant) -> Optimum:
    ranges, limits = ranges_from_data(rises)
    middle = ranges.parameters(np.full(7, 0.5))
    starts = [middle]
    if variant is Variant.DURATION:
        starts += [middle * [1, 1, 1, 1, 1, end, start] for end in (0.1, 10) for start in (0.1, 10)]
    return best_of(settle(sample, (start, factors), limits, variant=variant) for start in starts)


def p_without(
    rises: Rises, settings: ContourSettings, factors: Floats, variant: Variant, progress: Progress
) -> float:
    """How often the full model gains as much, in data that are simulated from this one."""
    sample = sample_of(rises, settings.pooled)
    ranges, limits = ranges_from_data(rises)
    middle = ranges.parameters(np.full(7, 0.5))
    simple = fit_variant(rises, sample, factors, variant)
    observed = _gain(sample, simple, variant, middle, limits)
    matched = 0
    random = np.random.default_rng([settings.seed, variant])
    expected = predict_by(int(variant), simple.parameters, sample.durations_ms)
    root = np.linalg.cholesky(simple.covariance)
    for done in range(1, SIMULATIONS + 1):
        progress(Update(done / SIMULATIONS))
        values = expected + root @ random.standard_normal(expected.shape)
        values[2] *= simple.factors[sample.speaker]
        simulated = replace(sample, observed=values)
        refit = settle(simulated, simple.point, limits, _ROUGHLY, variant=variant)
        matched += _gain(simulated, refit, variant, middle, limits) >= observed
        if matched == _ENOUGH:
            return matched / done
    return (matched + 1) / (SIMULATIONS + 1)


def _gain(
    sample: Sample, simple: Optimum, variant: Variant, middle: Floats, limits: Ranges
) -> float:
    """What the full model adds to the log-likelihood, by one search for real and simulated data."""
    near = simple.parameters * [1, 1, 1, 1, *_WEAKER[variant]]
    full = best_of(
        settle(sample, (one, simple.factors), limits, _ROUGHLY) for one in (near, middle)
    )
    return max(full.log_likelihood - simple.log_likelihood, 0)
