"""The annealing's progress: each point that it tried, and the best so far."""

import numpy as np
import pyqtgraph as pg

from core.contours.result import Search
from gui.plots.panel import BLUE, GREY, Panel, faded


class SearchPanel(Panel[Search]):
    def draw(self, shown: Search) -> None:
        axes = self.add_axes(
            "The search (simulated annealing)", "Points tried", "Log-likelihood, first Σ"
        )
        steps, best = np.arange(len(shown.tried)), shown.best
        # Most early guesses are wild, and would squeeze the climb into a flat line.
        floor = best[-1] - 1.5 * max(best[-1] - best[0], 10)
        near = shown.tried >= floor
        axes.addLegend(
            offset=(-5, -5),
            labelTextColor=self.ink,
            brush=faded(self.palette().base().color(), 0.8),
        )
        axes.addItem(
            pg.ScatterPlotItem(
                steps[near],
                shown.tried[near],
                size=3,
                pen=None,
                brush=faded(GREY, 0.6),
                name="tried",
            )
        )
        axes.plot(steps, best, pen=pg.mkPen(BLUE, width=2), name="best so far")
        axes.setYRange(floor, best[-1])
