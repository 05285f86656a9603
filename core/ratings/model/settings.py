"""What the user chooses of a model, besides its predictors."""

from dataclasses import dataclass
from enum import StrEnum

from core.ratings.model.priors import PAPERS_PRIORS, Priors


class ZoibForm(StrEnum):
    """How the chances of a slider's two ends are modelled."""

    ZERO_FIRST = "zero-first"
    BRMS = "brms"


@dataclass(frozen=True)
class SamplerSettings:
    warm_up: int = 200
    draws: int = 1000
    """In each chain. A multiple of `EFFECT_DRAWS`."""
    target_accept: float = 0.8


@dataclass(frozen=True)
class RatingsSettings:
    form: ZoibForm = ZoibForm.ZERO_FIRST
    seed: int = 1
    priors: Priors = PAPERS_PRIORS
    sampling: SamplerSettings | None = None
    """Where sampling starts from. None leaves that to the program."""
