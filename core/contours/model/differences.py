"""How each group's parameters differ from the first group's."""

from collections.abc import Mapping
from dataclasses import astuple

import numpy as np

from core.arrays import Floats
from core.contours.description.spread import ALPHA, jackknife_variance, t_interval, welch_freedom
from core.contours.model.estimates import ContourFit, ParameterEstimate, estimates_of


def differences(groups: Mapping[str, ContourFit]) -> dict[str, tuple[ParameterEstimate, ...]]:
    """The intervals hold together: of 95% intervals on seven parameters, one would often miss."""
    (_, first), *others = groups.items()
    gaps = np.array([_numbers(other)[0] - _numbers(first)[0] for _, other in others])
    alpha = ALPHA / max(np.isfinite(gaps).sum(), 1)
    return {
        level: estimates_of(gap, _ends(first, other, gap, alpha))
        for (level, other), gap in zip(others, gaps, strict=True)
    }


def _ends(first: ContourFit, other: ContourFit, gaps: Floats, alpha: float) -> Floats:
    if not len(first.refits):
        return np.full((2, 7), np.nan)
    if first.over_speakers and first.rises.speakers == other.rises.speakers:
        variance = _variance(first, other.refits[:, :7] - first.refits[:, :7])
        ends = t_interval(gaps, variance, first.units - 1, alpha)
    else:
        variances = np.array([_variance(fit, fit.refits[:, :7]) for fit in (first, other)]).T
        freedoms = np.array([first.units - 1.0, other.units - 1.0])
        ends = np.transpose(
            [
                t_interval(gap, both.sum(), welch_freedom(both, freedoms), alpha)
                for gap, both in zip(gaps, variances, strict=True)
            ]
        )
    # An end that is open in either group leaves the matching end of the difference open.
    ends[np.isnan(_numbers(other)[1:] - _numbers(first)[:0:-1])] = np.nan
    return ends


def _variance(fit: ContourFit, refits: Floats) -> Floats:
    if fit.is_jackknifed:
        return jackknife_variance(refits)
    return refits.var(axis=0) * fit.units / (fit.units - 1)


def _numbers(fit: ContourFit) -> Floats:
    """(3, 7): the values, and their intervals' two ends."""
    return np.array([astuple(one) for one in fit.estimates]).T
