"""A fitted constraint model."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.contours.rises import Rises


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    unit: str


PARAMETERS = (
    Parameter("A_L", "Where the rise should start", "of the syllable"),
    Parameter("A_H", "Where the rise should end", "of the interval"),
    Parameter("T_M", "Size that it should have", "Hz"),
    Parameter("T_S", "Slope that it should have", "Hz/ms"),
    Parameter("w_S", "Weight of the slope", "ms²"),
    Parameter("w_H", "Weight of the end's timing", "Hz²/ms²"),
    Parameter("w_L", "Weight of the start's timing", "Hz²/ms²"),
)
"""In the order of every parameter vector. The size has a weight of 1."""


@dataclass(frozen=True)
class Settings:
    pooled: bool = False
    """Whether to treat several speakers as one, with no pitch-range factors."""
    resamples: int = 1000
    """For the intervals. 0 does without them."""
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Search:
    """The annealing so far: the log-likelihood, given the first Σ, of each point tried."""

    tried: Floats

    @property
    def best(self) -> Floats:
        return np.maximum.accumulate(self.tried)


@dataclass(frozen=True, eq=False)
class Optimum:
    parameters: Floats
    factors: Floats
    """Each speaker's pitch range, with a geometric mean of 1. Just one, 1.0, if pooled."""
    covariance: Floats
    log_likelihood: float
    settled: bool
    """Whether the parameters stood still before the rounds of Σ ran out."""


@dataclass(frozen=True, eq=False)
class Estimation:
    optimum: Optimum
    open_ends: Mask
    """(2, 7): whether the data fit about as well with a parameter at its lower or upper limit."""
    fitted: Floats
    search: Search


@dataclass(frozen=True)
class Estimate:
    """NaN stands for a value that the data do not give, or an interval that was not asked for."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class ContourFit:
    rises: Rises
    settings: Settings
    estimation: Estimation
    estimates: tuple[Estimate, ...]
    factors: tuple[Estimate, ...]
    """By speaker. Empty if pooled."""
    over_speakers: bool
    """Whether the bootstrap drew speakers, rather than tokens within each speaker."""
