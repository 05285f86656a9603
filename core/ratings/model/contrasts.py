"""The comparisons that a fit is reported by, each as a change to the design's columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats
from core.predictor_names import title
from core.ratings.data.trials import Factor
from core.ratings.model.design import Design, Slope
from core.tables.table import header_key
from core.wording import rounded

JOINT = "gnm_joint"

type Move = Floats
"""A square matrix. A row of the design, times this, is that row in other circumstances."""


@dataclass(frozen=True, eq=False)
class FocalPredictor:
    """A predictor that is varied while the others are held. The GNM's three count as one."""

    name: str
    label: str
    values: Floats | Factor
    columns: list[int]
    direction: Floats
    """For a number, how far each column moves when the number rises by one unit."""
    sd: float = float("nan")

    def at(self, value: float) -> Move:
        """Every row with this value, or for a factor with the level of this code."""
        move = np.eye(len(self.direction))
        if isinstance(self.values, Factor):
            move[:, self.columns] = 0
            move[0, self.columns] = np.arange(1, len(self.values.levels)) == value
            return move
        lead = self.columns[-1]
        move[lead] -= self.direction / self.direction[lead]
        move[0] += self.direction * (value - self.values.mean())
        return move

    def by(self, amount: float) -> Move:
        move = np.eye(len(self.direction))
        move[0] += self.direction * amount
        return move


@dataclass(frozen=True, eq=False)
class Contrast:
    name: str
    wording: str
    exact_wording: str
    """With the columns' own names, for tables that programs read."""
    moves: tuple[tuple[float, Move], ...]
    """The contrast is the sum of the outcomes after each move, with these signs."""
    is_interaction: bool = False


def gnm_columns(names: list[str]) -> list[str]:
    """Those of the GNM's quantities that are here, if they are `gnm_c` and another. C is last."""
    found = {header_key(name)[-4:]: name for name in names}
    present = [found[key] for key in ("gnma", "gnmb", "gnmc") if key in found]
    return present if len(present) > 1 and "gnmc" in found else []


def focal_predictors(design: Design) -> list[FocalPredictor]:
    predictors = design.trials.predictors
    numbers = [name for name, values in predictors.items() if not isinstance(values, Factor)]
    gnm = gnm_columns(numbers)
    single = [_focal(design, [name]) for name in predictors if name not in gnm]
    return [*single, _focal(design, gnm)] if gnm else single


def contrasts(design: Design) -> list[Contrast]:
    """A number moves by one SD, around its observed value; a factor from its first level."""
    focals = focal_predictors(design)
    found = [contrast for focal in focals for contrast in _contrasts(focal)]
    for pair in design.trials.interactions:
        first, second = (
            next((d for d in focals if d.values is design.trials.predictors[name]), None)
            or _focal(design, [name])
            for name in pair
        )
        found += [
            Contrast(
                f"{one.name}:{other.name}",
                f"{one.wording} × {other.wording}",
                f"{one.exact_wording} × {other.exact_wording}",
                tuple((a * b, m @ n) for (a, m), (b, n) in product(one.moves, other.moves)),
                is_interaction=True,
            )
            for one, other in product(_contrasts(first), _contrasts(second))
        ]
    return found


def _contrasts(focal: FocalPredictor) -> Iterator[Contrast]:
    if isinstance(focal.values, Factor):
        first, *levels = focal.values.levels
        for code, level in enumerate(levels, start=1):
            moves = (1.0, focal.at(code)), (-1.0, focal.at(0))
            wording = f"{focal.name} = {level}, against {first}"
            yield Contrast(focal.name + level, wording, wording, moves)
    else:
        # A count that is mostly 0 must not be taken below 0.
        least, median, most = np.quantile(focal.values, [0, 0.5, 1]).tolist()
        below = min(max(focal.sd / 2, focal.sd - (most - median)), median - least)
        moves = (1.0, focal.by(focal.sd - below)), (-1.0, focal.by(-below))
        step = f"up by one SD ({rounded(focal.sd)})"
        yield Contrast(focal.name, f"{focal.label} {step}", f"{focal.name} {step}", moves)


def _focal(design: Design, names: list[str]) -> FocalPredictor:
    """The last of `names` leads, and the others move with it as they do across the items."""
    trials = design.trials
    direction = np.zeros(len(design.columns))
    own: dict[int, Slope] = {
        column: slope
        for name in names
        for column, slope in enumerate(design.slopes, start=1)
        if slope.predictor == name and not slope.factors
    }
    columns = list(own)
    lead = list(own.values())[-1]
    values = trials.predictors[names[-1]]
    if len(names) == 1:
        direction[columns] = 1 / lead.unit
        return FocalPredictor(
            lead.predictor, title(lead.predictor), values, columns, direction, lead.sd
        )
    codes = trials.items.codes
    by_item = [np.bincount(codes, design.columns[k]) / np.bincount(codes) for k in columns]
    covariance = np.cov(by_item)[-1]
    direction[columns] = covariance / covariance[-1] / lead.unit
    return FocalPredictor(JOINT, "GNM (jointly, as GNM C)", values, columns, direction, lead.sd)
