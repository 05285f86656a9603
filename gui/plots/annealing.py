"""The annealing's progress: each point that it tried, and the best so far."""

import numpy as np
import pyqtgraph as pg

from core.contours.model.estimates import Search
from gui.plots.colours import BLUE, GREY
from gui.plots.panel import Panel


class SearchPanel(Panel[Search]):
    def draw(self, shown: Search) -> None:
        axes = self.add_axes(
            "The search: points tried, and the best so far (line)", "Points tried", "Log-likelihood"
        )
        steps = np.arange(len(shown.tried))
        best = shown.best
        # Most early guesses are wild, and would squeeze the climb into a flat line.
        floor = best[-1] - 1.5 * max(best[-1] - best[0], 10)
        near = shown.tried >= floor
        axes.addItem(
            pg.ScatterPlotItem(steps[near], shown.tried[near], size=3, pen=None, brush=GREY)
        )
        axes.plot(steps, best, pen=pg.mkPen(BLUE, width=2))
        axes.setYRange(floor, best[-1])
