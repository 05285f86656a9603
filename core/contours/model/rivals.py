"""A fitted rival of the full constraint model."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from core.contours.model.variants import LINEAR, Variant

SIMULATIONS = 199
"""The most data sets that are simulated from a simpler model, for its p."""
_NAMES = {
    Variant.FULL: "All four targets",
    Variant.DURATION: "With a duration in place of the slope",
    Variant.FIXED_OFFSETS: "Fixed offsets",
    Variant.CONSTANT_SHAPE: "Constant shape",
    Variant.UNRESTRICTED: "Unrestricted",
}


class Boundary(Enum):
    """What L or H may lie a fixed time from."""

    SYLLABLE_START = auto()
    SYLLABLE_END = auto()
    VOWEL_ONSET = auto()
    NEXT_VOWEL_ONSET = auto()


@dataclass(frozen=True)
class Rival:
    variant: Variant
    log_likelihood: float
    p: float = math.nan
    """NaN where the model is not nested in the full one, or has not been tested."""
    boundaries: tuple[Boundary, ...] = ()
    """L's and H's, for fixed offsets."""
    durations: tuple[int, ...] = ()
    """The rows of `Rises.durations_ms` that it is linear in: those that the others do not fix."""

    @property
    def name(self) -> str:
        return _NAMES.get(self.variant) or f"Without the {self.variant.target}"

    @property
    def parameters(self) -> int:
        """Apart from Σ and the speakers' factors, which every model has."""
        if self.variant not in LINEAR:
            return int(self.variant.free.sum())
        linear_measures = 3 if self.variant is Variant.UNRESTRICTED else 1
        return 3 + linear_measures * len(self.durations)

    @property
    def aic(self) -> float:
        return 2 * (self.parameters - self.log_likelihood)
