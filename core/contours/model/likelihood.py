"""The likelihood of a set of rises, and the local climb to its maximum."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.contours.model.estimates import Optimum
from core.contours.model.levenberg_marquardt import JITTER, maximise, misfit
from core.contours.model.parameter_ranges import Ranges
from core.contours.model.variants import Variant

STILL = 5e-5
"""The supplement stops when no parameter moves by 0.005%."""


@dataclass(frozen=True, eq=False)
class Sample:
    durations_ms: Floats
    observed: Floats
    speaker: Indices
    """Which pitch-range factor each token has. All 0 in a pooled fit."""

    def take(self, tokens: Indices) -> Sample:
        durations_ms = self.durations_ms.take(tokens, 1)
        observed = self.observed.take(tokens, 1)
        return Sample(durations_ms, observed, self.speaker[tokens])

    def without(self, left_out: Mask, pooled: bool) -> Sample:
        """The speakers who remain are numbered again."""
        kept = self.take(np.flatnonzero(~left_out))
        speaker = np.unique(kept.speaker, return_inverse=True)[1]
        return replace(kept, speaker=np.zeros_like(speaker) if pooled else speaker)

    def first_factors(self) -> Floats:
        sizes = np.bincount(self.speaker, np.abs(self.observed[2])) / self.counts
        logs = np.log(np.maximum(sizes, 0.1 * sizes.mean()))
        return np.exp(logs - logs.mean())

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.speaker)

    def levelled(self, factors: Floats) -> Floats:
        """The measurements, with each speaker's M divided by their factor."""
        return np.vstack([self.observed[:2], self.observed[2] / factors[self.speaker]])

    def misfit(self, parameters: Floats, factors: Floats, precision: Floats) -> float:
        """Minus the log-likelihood given Σ⁻¹, less `normalising_constant`."""
        return misfit(
            parameters, factors, precision, self.durations_ms, self.observed, self.speaker
        )


def covariance(residuals: Floats) -> Floats:
    return residuals @ residuals.T / residuals.shape[1] + JITTER * np.eye(3)


def normalising_constant(sigma: Floats, tokens: int) -> float:
    return -tokens / 2 * float(np.linalg.slogdet(2 * np.pi * sigma)[1])


def settle(
    sample: Sample,
    start: tuple[Floats, Floats],
    ranges: Ranges,
    still: float = STILL,
    held: int | None = None,
    variant: Variant = Variant.FULL,
) -> Optimum:
    """From these parameters and factors, climb and estimate Σ again in turn (step 4).

    `held` names a parameter to leave as it is.
    """
    free = variant.free & (np.arange(7) != held)
    point = np.r_[ranges.ends[0] + ranges.unit(start[0]) * ranges.width, np.log(start[1])]
    data = sample.durations_ms, sample.observed, sample.speaker
    return Optimum(*maximise(int(variant), point, free, ranges.ends, still, *data))


def best_of(optima: Iterable[Optimum]) -> Optimum:
    return max(optima, key=lambda optimum: optimum.log_likelihood)
