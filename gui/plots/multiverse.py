"""The multiverse's intervals and its ranking."""

from collections.abc import Sequence

import numpy as np

from core.ratings.multiverse.grid import label
from core.ratings.multiverse.tables import MultiverseTable
from core.ratings.results.ranking import RankedModel
from gui.plots.colours import BLUE, SERIES
from gui.plots.panel import SYMBOLS, Panel, add_intervals, add_zero


class IntervalsPanel(Panel[MultiverseTable]):
    row_mm = 75

    def draw(self, shown: MultiverseTable) -> None:
        rows = shown.rows
        columns = shown.columns
        for block in shown.blocks():
            axes = self.add_axes(block.title, block.unit)
            add_zero(axes)
            self.name_rows(axes, [label(column) for column in columns])
            for at, density in enumerate(rows):
                found = [
                    (c, e)
                    for c, column in enumerate(columns)
                    if (e := block.estimates.get((density, column)))
                ]
                y = np.array([-c - 0.7 * ((at + 0.5) / len(rows) - 0.5) for c, _ in found])
                values = np.array([(e.mean, e.low, e.high) for _, e in found]).reshape(-1, 3).T
                points = add_intervals(axes, y, values, SERIES[at % len(SERIES)])
                points.setSymbol([*SYMBOLS][at % len(SYMBOLS)])
        self.add_key([label(row) for row in rows], SYMBOLS.values(), "Density")


class RankingPanel(Panel[Sequence[RankedModel]]):
    def draw(self, shown: Sequence[RankedModel]) -> None:
        axes = self.add_axes("Predicting new items", "elpd against the best, ± 2 SE")
        gaps, errors = np.array([(one.by_item.difference, one.by_item.error) for one in shown]).T
        add_zero(axes)
        add_intervals(
            axes, -np.arange(float(len(shown))), (gaps, gaps - 2 * errors, gaps + 2 * errors), BLUE
        )
        self.name_rows(axes, [one.name for one in shown])
