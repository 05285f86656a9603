"""The columns of the regression, with their scales and priors."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.errors import InputError
from core.predictor_names import title
from core.ratings.data.trials import Factor, Trials
from core.wording import listed, quoted

MOST_COLUMNS = 60
_OWN_UNITS_SD = (1.0, 10.0)
"""The paper's Normal(0, 1) on a slope suits a predictor whose SD lies in this range."""
_RESCALED_SD = 2.5
_CONTRAST_PRIOR_SD = 2.5


@dataclass(frozen=True)
class Slope:
    """One column of the design, other than the intercept."""

    predictor: str
    level: str | None
    """For a factor, the level that this column sets against the first."""
    by_participant: bool
    prior_sd: float
    unit: float = 1.0
    """How many of the predictor's own units make one unit of the column."""
    mean: float = 0.0
    sd: float = float("nan")
    factors: tuple[Slope, ...] = ()
    """For an interaction, the two columns of which it is the product."""

    @property
    def per_sd(self) -> float:
        """Turns a coefficient of this column into one per SD, or per level."""
        return 1.0 if math.isnan(self.sd) else self.sd / self.unit

    @property
    def name(self) -> str:
        return self.predictor + (self.level or "")

    @property
    def label(self) -> str:
        if self.factors:
            return " × ".join(slope.label for slope in self.factors)
        return title(self.predictor) if self.level is None else f"{self.predictor} = {self.level}"


@dataclass(frozen=True, eq=False)
class Design:
    trials: Trials
    slopes: tuple[Slope, ...]
    """Those that vary by participant come first."""
    columns: Floats
    """(1 + slopes, ratings). The first is the intercept."""

    @property
    def participant_terms(self) -> int:
        """How many leading columns have an effect for each participant."""
        if len(self.trials.participants.levels) == 1:
            return 0
        return 1 + sum(slope.by_participant for slope in self.slopes)

    @property
    def item_terms(self) -> int:
        """1, or 0 if no item is rated twice: its effect could not be told from noise."""
        return int(len(self.trials.items.levels) < len(self.trials.y))

    @cached_property
    def order(self) -> Indices:
        """The rows by participant, in an order that owes nothing to the file's."""
        trials = self.trials
        return np.lexsort((*self.columns, trials.y, trials.items.codes, trials.participants.codes))

    @cached_property
    def _products(self) -> list[list[int]]:
        places = {
            (slope.predictor, slope.level): place
            for place, slope in enumerate(self.slopes, start=1)
        }
        products = ((slope, *slope.factors) for slope in self.slopes if slope.factors)
        return [[places[slope.predictor, slope.level] for slope in three] for three in products]

    def with_products(self, x: Floats) -> Floats:
        """Works out the interactions of (rows, columns) afresh, in place."""
        for product, first, second in self._products:
            x[:, product] = x[:, first] * x[:, second]
        return x


def build_design(trials: Trials) -> Design:
    if len(trials.items.levels) == 1:
        raise InputError(f"{trials.source} has ratings of only one item. Check the item column.")
    prepared = [
        pair
        for name, values in trials.predictors.items()
        for pair in _prepare(name, values, trials)
    ]
    products = [
        (one, other)
        for first, second in trials.interactions
        for one in prepared
        for other in prepared
        if (one[0].predictor, other[0].predictor) == (first, second)
    ]
    if (slopes := len(prepared) + len(products)) > MOST_COLUMNS:
        raise InputError(
            f"These predictors make {slopes} slopes, and the limit is {MOST_COLUMNS}. "
            "Leave some out."
        )
    prepared += [_interaction(*one, *other, trials) for one, other in products]
    prepared.sort(key=lambda pair: not pair[0].by_participant)
    columns = np.array([np.ones(len(trials.y)), *(column for _, column in prepared)], float)
    design = Design(trials, tuple(slope for slope, _ in prepared), columns)
    _refuse_redundancy(design)
    return design


def _prepare(
    name: str, values: Floats | Factor, trials: Trials
) -> list[tuple[Slope, Floats | Mask]]:
    raw = values.codes if isinstance(values, Factor) else values
    if np.ptp(raw) == 0:
        raise InputError(
            f"{trials.source}: {quoted(name)} is the same in every row, so it cannot predict "
            "anything. Leave it out."
        )
    people = trials.participants
    someones = np.empty(len(people.levels), dtype=raw.dtype)
    someones[people.codes] = raw
    varies = len(people.levels) > 1 and bool((someones[people.codes] != raw).any())
    if isinstance(values, Factor):
        return [
            (Slope(name, level, varies, _CONTRAST_PRIOR_SD), values.codes == code)
            for code, level in enumerate(values.levels[1:], start=1)
        ]
    # A sum's last digit depends on its order, and the sampler would turn that into other draws.
    ascending = np.sort(values)
    mean = float(ascending.mean())
    sd = float(ascending.std(ddof=1))
    # A z-scored predictor's SD is 1 only to within rounding, which must not choose its prior.
    own_units = _OWN_UNITS_SD[0] <= round(sd, 2) <= _OWN_UNITS_SD[1]
    unit = 1.0 if own_units else sd / _RESCALED_SD
    return [(Slope(name, None, varies, 1.0, unit, mean, sd), (values - mean) / unit)]


def _interaction(
    first: Slope, one: Floats | Mask, second: Slope, other: Floats | Mask, trials: Trials
) -> tuple[Slope, Floats]:
    """It differs by participant only if both its columns vary within participants."""
    column = one.astype(float) * other
    sds = [s.sd for s in (first, second) if s.level is None]
    slope = Slope(
        f"{first.name}:{second.name}",
        None,
        first.by_participant and second.by_participant,
        min(first.prior_sd, second.prior_sd),
        first.unit * second.unit,
        sd=math.prod(sds) if sds else math.nan,
        factors=(first, second),
    )
    if np.ptp(column) == 0:
        raise InputError(
            f"{trials.source}: {quoted(slope.label)} is the same in every row, as that combination "
            "never occurs or never varies. Leave the interaction out."
        )
    return slope, column


def _refuse_redundancy(design: Design) -> None:
    if len(design.slopes) < 2:
        return
    spreads, directions = np.linalg.eigh(np.corrcoef(design.columns[1:]))
    if spreads[0] < 1e-10:
        involved = zip(design.slopes, np.abs(directions[:, 0]) > 1e-4, strict=True)
        names = dict.fromkeys(quoted(slope.predictor) for slope, tied in involved if tied)
        raise InputError(
            f"{design.trials.source}: {listed(list(names))} hold the same information, so their "
            "effects cannot be told apart. Leave one out."
        )
