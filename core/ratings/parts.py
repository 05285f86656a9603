"""The regressions that make up a model.

The ZOIB has three parts, which share no parameter and are sampled apart. The ordinal model has one.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.ratings.design import Design
from core.ratings.trials import Trials


class Form(StrEnum):
    ZERO_FIRST = "zero-first"
    BRMS = "brms"


class Part(StrEnum):
    BETA = "beta"
    ZERO = "zero"
    ONE = "one"
    ZOI = "zoi"
    COI = "coi"
    ORDINAL = "ordinal"

    @property
    def meaning(self) -> str:
        return {
            Part.BETA: "Ratings between the ends",
            Part.ZERO: "Chance of the bottom rating",
            Part.ONE: "Chance of the top rating, if not the bottom",
            Part.ZOI: "Chance of either end",
            Part.COI: "Chance of the top rating, if at an end",
            Part.ORDINAL: "Chance of a higher answer",
        }[self]

    @property
    def short_meaning(self) -> str:
        return {
            Part.BETA: "Between the ends",
            Part.ZERO: "Bottom rating",
            Part.ONE: "Top, if not the bottom",
            Part.ZOI: "Either end",
            Part.COI: "Top, if at an end",
            Part.ORDINAL: "Higher answers",
        }[self]

    @property
    def prefix(self) -> str:
        """In brms's names of terms."""
        return "" if self in (Part.BETA, Part.ORDINAL) else f"{self}_"

    def outcome(self, y: Floats) -> tuple[Mask, Floats]:
        """The ratings that this part speaks of, and what it predicts of each."""
        bottom, top, every = y == 0, y == 1, np.ones(len(y), dtype=bool)
        rows, outcome = {
            Part.BETA: (~bottom & ~top, y),
            Part.ZERO: (every, bottom),
            Part.ONE: (~bottom, top),
            Part.ZOI: (every, bottom | top),
            Part.COI: (bottom | top, top),
            Part.ORDINAL: (every, y),
        }[self]
        return rows, outcome[rows].astype(float)

    def constant(self, y: Floats) -> float | None:
        """What this part always predicts, if the ratings give it nothing to model."""
        _, outcome = self.outcome(y)
        if len(outcome) == 0:
            return 0.0
        return float(outcome[0]) if np.ptp(outcome) == 0 else None


PARTS = {
    Form.ZERO_FIRST: (Part.BETA, Part.ZERO, Part.ONE),
    Form.BRMS: (Part.BETA, Part.ZOI, Part.COI),
}


def parts_of(trials: Trials, form: Form) -> tuple[Part, ...]:
    return (Part.ORDINAL,) if trials.steps else PARTS[form]


def end_chances(form: Form, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """P(0) and P(1) from the form's two logistic parts."""
    if form is Form.ZERO_FIRST:
        return first, (1 - first) * second
    return first * (1 - second), first * second


@dataclass(frozen=True)
class Priors:
    """The defaults are the paper's."""

    slope: float = 1.0
    """The SD of a number's slope. A factor's contrasts have 2.5 times this."""
    mean_intercept: float = 2.5
    chance_intercept: float = 1.0
    spread: float = 2.5
    """These three are the scales of a Student-t(3), a logistic and a half-Student-t(3).

    The first is also that of the ordinal model's thresholds.
    """
    lkj: float = 1.0
    phi_shape: float = 0.01
    phi_rate: float = 0.01


PAPERS_PRIORS = Priors()


@dataclass(frozen=True, eq=False)
class Regression:
    """One part's data, laid out for the sampler, with the rows sorted by participant."""

    is_beta: bool
    response: Floats
    """(2, rows): log y and log(1 − y) for the beta part. Otherwise (1, rows): 0, 1 and so on."""
    columns: Floats
    slope_prior_sd: Floats
    participant_terms: int
    item_terms: int
    starts: Indices
    """Participant i has the rows from starts[i] up to starts[i + 1]."""
    item: Indices
    items: int
    priors: Priors = PAPERS_PRIORS
    cuts: int = 0
    """How many thresholds there are, if it is ordinal."""

    @cached_property
    def counts(self) -> Indices:
        """Of each answer, if it is ordinal."""
        return np.bincount(self.response[0].astype(int), minlength=self.cuts + 1)

    @cached_property
    def cuts_of_gaps(self) -> Floats:
        """(cuts, cuts − 1): turns the gaps between thresholds into cuts.

        A cut is a threshold's distance from the one that best halves the answers. That one is the
        best known, and minus it serves as the intercept.
        """
        if not self.cuts:
            return np.zeros((0, 0))
        sums = np.tri(self.cuts, self.cuts - 1, -1)
        return sums - sums[np.abs(self.counts.cumsum()[:-1] - len(self.item) / 2).argmin()]

    @property
    def participants(self) -> int:
        return len(self.starts) - 1


def regression(design: Design, part: Part, priors: Priors = PAPERS_PRIORS) -> Regression:
    trials = design.trials
    is_used, outcome = part.outcome(trials.y[design.order])
    rows = design.order[is_used]
    if steps := trials.steps:
        outcome = steps.codes(outcome).astype(float)
    counts = np.bincount(trials.participants.codes[rows], minlength=len(trials.participants.levels))
    return Regression(
        is_beta=part is Part.BETA,
        response=np.array(
            [np.log(outcome), np.log1p(-outcome)] if part is Part.BETA else [outcome]
        ),
        columns=np.ascontiguousarray(design.columns[:, rows]),
        slope_prior_sd=priors.slope * np.array([slope.prior_sd for slope in design.slopes], float),
        participant_terms=design.participant_terms,
        item_terms=design.item_terms,
        # Unsigned indices spare numba a test for negative ones at every row.
        starts=np.r_[0, counts.cumsum()].astype(np.uint32),
        item=trials.items.codes[rows].astype(np.uint32),
        items=len(trials.items.levels),
        priors=priors,
        cuts=len(steps) - 1 if steps else 0,
    )
