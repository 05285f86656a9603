"""A fitted constraint model."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Mask
from core.contours.description.rises import Rises
from core.contours.description.spread import SPEAKERS_TO_RESAMPLE
from core.contours.model.rivals import Rival
from core.fingerprints import fingerprint
from core.wording import rounded


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    unit: str

    def in_unit_of(self, rises: Rises) -> Parameter:
        return Parameter(self.name, self.meaning, rises.unit(self.unit))


PARAMETERS: tuple[Parameter, ...] = (
    Parameter("A_L", "Where the rise should start", "of the syllable"),
    Parameter("A_H", "Where the rise should end", "of the interval"),
    Parameter("T_M", "Size that it should have", "Hz"),
    Parameter("T_S", "Slope that it should have", "Hz/ms"),
    Parameter("w_S", "Weight of the slope", "ms²"),
    Parameter("w_H", "Weight of the end's timing", "Hz²/ms²"),
    Parameter("w_L", "Weight of the start's timing", "Hz²/ms²"),
)
"""In the order of every parameter vector. The size has a weight of 1."""
PARAMETER_SETS = {
    "targets": slice(0, 4),
    "weights": slice(4, 7),
}

SUPPLEMENT = (0.53, 0.80, 75.0, 0.37, 30526.0, 0.5, 0.19)
"""Flemming & Cho's starting values."""
ANNEALING_STEPS = 100


@dataclass(frozen=True)
class ContourSettings:
    pooled: bool = False
    """Whether to treat several speakers as one, with no pitch-range factors."""
    resamples: int = 1000
    """For the intervals. 0 does without them."""
    seed: int = 1
    as_supplement: bool = False
    """Whether to search as the supplement did: in its ranges, from its start, for its steps."""
    by: str | None = None
    """A condition, or `speaker`, each of whose levels is also fitted alone."""
    in_semitones: bool = False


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

    @property
    def point(self) -> tuple[Floats, Floats]:
        return self.parameters, self.factors


@dataclass(frozen=True, eq=False)
class Estimation:
    optimum: Optimum
    open_ends: Mask
    """(2, 7): whether the data fit about as well with a parameter at its lower or upper limit."""
    fitted: Floats
    search: Search
    linear: Floats
    """As `fitted`, by linear models on the three durations."""
    curve: Floats
    """(4, points): syllable durations, and L, H and M with the other durations typical of each."""


@dataclass(frozen=True)
class ParameterEstimate:
    """NaN stands for a value that the data do not give, or an interval that was not asked for."""

    value: float
    low: float
    high: float

    def interval(self) -> str:
        ends = [rounded(self.low), rounded(self.high)]
        return " to ".join(end or "no bound" for end in ends) if any(ends) else ""


def estimates_of(values: Floats, ends: Floats) -> tuple[ParameterEstimate, ...]:
    ends = np.where(np.isnan(values), np.nan, ends)
    return tuple(ParameterEstimate(*map(float, three)) for three in zip(values, *ends, strict=True))


@dataclass(frozen=True, eq=False)
class Leader:
    """A rival that fits better than the constraint model, by AIC."""

    rival: Rival
    estimates: tuple[ParameterEstimate, ...]
    """In its own parameters."""
    curve: Floats
    """As `Estimation.curve`."""


@dataclass(frozen=True)
class StudyDesign:
    tokens: int
    short_ms: float
    long_ms: float
    """Nine syllables in ten last between these."""
    settles: bool
    """Whether four simulated studies of five pinned down every parameter."""


@dataclass(frozen=True, eq=False)
class ContourFit:
    rises: Rises
    settings: ContourSettings
    estimation: Estimation
    estimates: tuple[ParameterEstimate, ...]
    factors: tuple[ParameterEstimate, ...]
    """By speaker. Empty if pooled."""
    over_speakers: bool
    """Whether the intervals take the speaker as their unit, rather than the token."""
    refits: Floats
    """(resamples, 7 + factors)"""
    groups: Mapping[str, ContourFit] = field(default_factory=dict)
    differences: Mapping[str, tuple[ParameterEstimate, ...]] = field(default_factory=dict)
    """Of each later group's parameters from the first group's."""
    unfitted: tuple[str, ...] = ()
    """Why some groups have no fit."""
    models: tuple[Rival, ...] = ()
    """The full model, then its rivals. A group has none, nor has a fit of format 1."""
    leader: Leader | None = None
    outlook: tuple[StudyDesign, ...] = ()
    """If it is not settled: the present design, then the first that would do or the last tried."""

    @property
    def is_jackknifed(self) -> bool:
        return self.over_speakers and len(self.rises.speakers) < SPEAKERS_TO_RESAMPLE

    @property
    def units(self) -> int:
        return len(self.rises.speakers) if self.over_speakers else len(self.rises)

    @property
    def is_settled(self) -> bool:
        return not any(np.isnan(estimate.value) for estimate in self.estimates)

    @property
    def optimum_fingerprint(self) -> str:
        """Equal for fits that differ only in their intervals or their groups."""
        rises = self.rises
        parameters = self.estimation.optimum.parameters
        return fingerprint(
            rises.durations_ms, rises.observed, rises.speaker, parameters, self.settings.seed
        )
