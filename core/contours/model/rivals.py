"""A fitted rival of the full constraint model."""

from dataclasses import dataclass

from core.contours.model.variants import Variant

SIMULATIONS = 199
"""The most data sets that are simulated from a simpler model, for its p."""


@dataclass(frozen=True)
class Rival:
    variant: Variant
    log_likelihood: float
    p: float
    """NaN where the model is not nested in the full one."""

    @property
    def name(self) -> str:
        if self.variant is Variant.DURATION:
            return "With a duration in place of the slope"
        return f"Without the {self.variant.target}" if self.variant else "All four targets"
