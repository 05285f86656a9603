"""The multiverse laid out as Do & Lai's Tables V and VI, and as one long table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum

from core.ratings.multiverse.grid import CellEffect, Multiverse, Option, label
from core.ratings.results.estimates import Estimate, Outcomes
from core.ratings.results.ranking import checks
from core.tables.output import Sheet
from core.wording import rounded


class Axis(Enum):
    """Whose effect is shown. The value is its place in a cell."""

    PROBABILITY = 0
    DENSITY = 1


@dataclass(frozen=True)
class EffectBlock:
    title: str
    unit: str
    estimates: Mapping[tuple[Option, Option], Estimate]
    """By row and column."""


@dataclass(frozen=True)
class MultiverseTable:
    multiverse: Multiverse
    axis: Axis
    is_implied: bool

    @property
    def rows(self) -> list[Option]:
        densities = list(self.multiverse.grid.densities)
        return [*densities, ()] if self.axis is Axis.PROBABILITY else densities

    @property
    def columns(self) -> list[Option]:
        probabilities = list(self.multiverse.grid.probabilities)
        return [*probabilities, ()] if self.axis is Axis.DENSITY else probabilities

    def blocks(self) -> Iterator[EffectBlock]:
        if self.is_implied:
            share = "Percentage points per SD"
            yield self._change("Expected rating", "Points per SD", lambda one: one.rating)
            yield self._change("Chance of the bottom", share, lambda one: one.bottom.times(100))
            yield self._change("Chance of the top", share, lambda one: one.top.times(100))
            return
        for part in self.multiverse.family.fitted_parts:
            title = f"{part.short_meaning} ({part})"
            yield self._block(title, "Log-odds per unit", lambda f: f.slopes[part])  # noqa: B023

    def as_shown(self) -> Sheet:
        """A model that failed its checks is marked."""
        failed = {cell[::-1] for cell, fit in self.multiverse.fits.items() if not fit.converged}

        def text(block: EffectBlock, place: tuple[Option, Option]) -> str:
            if (found := block.estimates.get(place)) is None:
                return "…"
            interval = f"({rounded(found.low, 2)}, {rounded(found.high, 2)})"
            return f"{interval} FAILED" if place in failed else interval

        rows = [
            ["" if at else block.title, label(row), *(text(block, (row, c)) for c in self.columns)]
            for block in self.blocks()
            for at, row in enumerate(self.rows)
        ]
        return Sheet(["", "Density", *map(label, self.columns)], rows)

    def _change(self, title: str, unit: str, pick: Callable[[Outcomes], Estimate]) -> EffectBlock:
        return self._block(title, unit, lambda f: pick(f.change) if f.change else None)

    def _block(
        self, title: str, unit: str, pick: Callable[[CellEffect], Estimate | None]
    ) -> EffectBlock:
        estimates = {
            (cell.density, cell.probability): estimate
            for cell, fit in self.multiverse.fits.items()
            if (option := cell[self.axis.value]) and (estimate := pick(fit.effects[option]))
        }
        return EffectBlock(title, unit, estimates)


def effects_sheet(multiverse: Multiverse) -> Sheet:
    return Sheet(
        ["probability", "density", "predictor", "quantity", "mean", "q2.5", "q97.5", "checks"],
        [
            [*map(label, (*cell, option)), quantity, e.mean, e.low, e.high, checks(fit.converged)]
            for cell in multiverse.grid.cells
            if (fit := multiverse.fits.get(cell))
            for option, effect in fit.effects.items()
            for quantity, e in _quantities(effect)
        ],
    )


def _quantities(effect: CellEffect) -> Iterator[tuple[str, Estimate]]:
    yield from ((f"slope_{part}", slope) for part, slope in effect.slopes.items())
    if effect.change:
        yield from ((f"{name}_per_sd", change) for name, change in effect.change.named())
