"""A fitted model of ratings, and the checks that it has or has not passed."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from core.arrays import Floats
from core.predictor_names import short_name
from core.ratings.model.contrasts import Contrast
from core.ratings.model.design import Design
from core.ratings.model.draws import CHAINS, Draws
from core.ratings.model.families import family_of
from core.ratings.model.family import Family, Part
from core.ratings.model.settings import RatingsSettings, SamplerSettings
from core.wording import counted, rounded

MOST_RHAT = 1.01
LEAST_ESS = 400


@dataclass(frozen=True)
class Estimate:
    """A posterior mean with its central 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Floats) -> Estimate:
        return cls(float(draws.mean()), *map(float, np.quantile(draws, [0.025, 0.975])))

    def times(self, factor: float) -> Estimate:
        return Estimate(self.mean * factor, self.low * factor, self.high * factor)

    def text(self) -> str:
        return f"{rounded(self.mean)}  ({rounded(self.low)} to {rounded(self.high)})"

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class TermKind(Enum):
    INTERCEPT = "Baseline"
    THRESHOLD = "Threshold {}"
    SLOPE = "Effect of {}"
    SD = "Spread of {}"
    CORRELATION = "Correlation of {}"
    PRECISION = "Precision of the ratings"


@dataclass(frozen=True, eq=False)
class Term:
    """One reported parameter, per unit of its predictor."""

    name: str
    """As brms would call it."""
    kind: TermKind
    subject: str
    """What it is the effect, spread or correlation of, in plain words."""
    predictor_sd: float
    """Multiplies the term to give it per SD of its predictor. NaN where there is no such thing."""
    draws: Floats
    estimate: Estimate
    sd: float
    mcse_mean: float
    rhat: float
    ess_bulk: float
    ess_tail: float

    @property
    def meaning(self) -> str:
        return self.kind.value.format(self.subject)

    @property
    def ess(self) -> float:
        return float(np.minimum(self.ess_bulk, self.ess_tail))

    def density(self) -> tuple[Floats, Floats]:
        """A smoothed histogram for drawing: values, and heights of at most 1."""
        counts, edges = np.histogram(self.draws, 60, tuple(np.quantile(self.draws, [0.001, 0.999])))
        kernel = np.exp(-0.5 * (np.arange(-6, 7) / 2.5) ** 2)
        heights = np.convolve(np.pad(counts, 6, "symmetric"), kernel, "valid")
        return (edges[:-1] + edges[1:]) / 2, heights / heights.max()

    def rank_counts(self, bins: int) -> Floats:
        """(chains, bins): how each chain's draws rank among all. Chains that agree are level."""
        ranks = self.draws.ravel().argsort().argsort().reshape(self.draws.shape)
        return np.array([np.bincount(own * bins // ranks.size, minlength=bins) for own in ranks])

    @property
    def converged(self) -> bool:
        return self.rhat <= MOST_RHAT and self.ess >= LEAST_ESS


@dataclass(frozen=True, eq=False)
class PartFit:
    part: Part
    sampling: SamplerSettings
    draws: Draws
    terms: tuple[Term, ...]

    def slope(self, name: str) -> Term:
        return next(term for term in self.terms if term.name == f"b_{self.part.prefix}{name}")

    @property
    def divergences(self) -> int:
        return int(self.draws.diverged.sum())

    @property
    def converged(self) -> bool:
        return not self.divergences and all(term.converged for term in self.terms)


@dataclass(frozen=True)
class Outcomes:
    """What the model implies, for new participants and new items."""

    bottom: Estimate
    top: Estimate
    rating: Estimate
    """On the study's own scale."""
    answers: tuple[Estimate, ...] = ()
    """The chance of each, on a scale of few steps."""

    def named(self) -> list[tuple[str, Estimate]]:
        each = [(f"p_answer_{n}", chance) for n, chance in enumerate(self.answers, start=1)]
        return [("p_bottom", self.bottom), ("p_top", self.top), ("rating", self.rating), *each]


@dataclass(frozen=True)
class Effect:
    contrast: Contrast
    change: Outcomes


@dataclass(frozen=True, eq=False)
class RatingsFit:
    design: Design
    settings: RatingsSettings
    parts: tuple[PartFit, ...]
    left_out: tuple[Part, ...]
    overall: Outcomes
    effects: tuple[Effect, ...]

    @property
    def draws(self) -> dict[Part, Draws]:
        return {fit.part: fit.draws for fit in self.parts}

    @property
    def family(self) -> Family:
        return family_of(self.design.trials, self.settings.form)

    @property
    def formula(self) -> str:
        trials = self.design.trials
        products = [" × ".join(map(short_name, pair)) for pair in trials.interactions]
        return " + ".join([*map(short_name, trials.predictors), *products]) or "no predictors"

    @property
    def converged(self) -> bool:
        return all(part.converged for part in self.parts)

    def verdict(self) -> str:
        terms = [term for part in self.parts for term in part.terms]
        figures = (
            f"Largest R̂ {np.max([term.rhat for term in terms]):.3f} (limit {MOST_RHAT}), "
            f"least effective sample size {np.min([term.ess for term in terms]):,.0f} "
            f"(limit {LEAST_ESS}), "
            f"{counted(sum(part.divergences for part in self.parts), 'divergence')}."
        )
        if self.converged:
            return f"Convergence checks passed: all {CHAINS} chains agree. {figures}"
        failed = "; ".join(part.part.meaning.lower() for part in self.parts if not part.converged)
        return (
            f"Convergence checks FAILED, even after longer sampling ({failed}). Do not report "
            f"these numbers: try fewer predictors, or more data. {figures}"
        )
