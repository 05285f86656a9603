"""Fits every rival of the constraint model, and estimates the best one in its own parameters."""

from collections.abc import Callable

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.description.spread import jackknife_variance, t_interval
from core.contours.model.bootstrap import jackknife_parts
from core.contours.model.constraints import predict_by
from core.contours.model.estimates import ContourSettings, Leader, Optimum, estimates_of
from core.contours.model.estimation import sample_of, typical_durations
from core.contours.model.likelihood import Sample, settle
from core.contours.model.linear_rivals import fit_linear, form_of, linear_rivals, sums_of_products
from core.contours.model.parameter_ranges import ranges_from_data
from core.contours.model.reduced_models import fit_variant
from core.contours.model.rivals import Rival
from core.contours.model.variants import LINEAR, REDUCED, Variant
from core.progress import Progress

_LENGTHENING = 0.1

type _Estimator = Callable[[Sample], Floats]


def compare(
    rises: Rises, settings: ContourSettings, full: Optimum, progress: Progress
) -> tuple[tuple[Rival, ...], Leader | None]:
    """Every model, the full one first, and the best by AIC unless that is the full one."""
    sample = sample_of(rises, settings.pooled)
    optima = {
        variant: fit_variant(rises, sample, full.factors, variant)
        for variant in (*REDUCED, Variant.DURATION)
    }
    # A simpler model is a limit of the full one, which can therefore do no worse.
    height = max(full.log_likelihood, *(optima[variant].log_likelihood for variant in REDUCED))
    models = (
        Rival(Variant.FULL, height),
        *(Rival(variant, found.log_likelihood) for variant, found in optima.items()),
        *linear_rivals(sample),
    )
    best = min(models, key=lambda model: model.aic)
    if best.variant is Variant.FULL:
        return models, None

    typical_ms = typical_durations(rises.durations_ms)
    if best.variant in LINEAR:
        estimator, curve = _linear(best, sample, typical_ms)
    else:
        estimator = _constrained(best.variant, rises, optima[best.variant])
        curve = predict_by(int(best.variant), optima[best.variant].parameters, typical_ms)
    values = estimator(sample)
    ends = np.full((2, len(values)), np.nan)
    if settings.resamples:
        refits = np.array([estimator(part) for part in jackknife_parts(rises, settings, progress)])
        ends = t_interval(values, jackknife_variance(refits), len(refits) - 1)
    return models, Leader(best, estimates_of(values, ends), np.vstack([typical_ms[0], curve]))


def _linear(rival: Rival, sample: Sample, typical_ms: Floats) -> tuple[_Estimator, Floats]:
    """The coefficients are followed by each linear measure's change as all durations lengthen."""
    means_ms = sample.durations_ms.mean(axis=1)
    form = form_of(rival, means_ms)

    def estimator(part: Sample) -> Floats:
        coefficients, _ = fit_linear(form, sums_of_products(part))
        if not rival.durations:
            return coefficients
        slopes = coefficients[3:].reshape(-1, len(rival.durations))
        return np.r_[coefficients, _LENGTHENING * slopes @ means_ms[list(rival.durations)]]

    return estimator, form.predict(estimator(sample)[: len(form.terms)], typical_ms)


def _constrained(variant: Variant, rises: Rises, optimum: Optimum) -> _Estimator:
    _, limits = ranges_from_data(rises)

    def estimator(part: Sample) -> Floats:
        start = optimum.parameters, part.first_factors()
        parameters = settle(part, start, limits, variant=variant).parameters
        if variant is Variant.DURATION:
            return np.r_[parameters[:3], parameters[2] / parameters[3]]
        return parameters[variant.free]

    return estimator
