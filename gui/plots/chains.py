"""One term's trace plot and rank plot."""

import numpy as np
import pyqtgraph as pg

from core.ratings.results.estimates import Term
from gui.plots.colours import SERIES, faded
from gui.plots.panel import Panel

_BINS = 20
_MOST_POINTS = 1000


class ChainsPanel(Panel[Term]):
    def draw(self, shown: Term) -> None:
        trace = self.add_axes("Trace", "Draw", "Value")
        ranks = self.add_axes("Ranks", "Rank among all draws (%)")
        counts = shown.rank_counts(_BINS)
        steps = np.arange(shown.draws.shape[1])
        steps = steps[:: 1 + (len(steps) - 1) // _MOST_POINTS]
        for chain, draws in enumerate(shown.draws):
            trace.plot(steps + 1, draws[steps], pen=faded(SERIES[chain], 0.6), antialias=False)
            ranks.addItem(
                pg.BarGraphItem(
                    x=(np.arange(_BINS) + 0.5) * 100 / _BINS,
                    y0=-chain,
                    height=0.9 * counts[chain] / counts.max(),
                    width=90 / _BINS,
                    brush=SERIES[chain],
                    pen=pg.mkPen(None),
                )
            )
            ranks.addLine(y=0.9 * counts.mean() / counts.max() - chain, pen=self.ink)
        ranks.getAxis("left").setTicks(
            [[(0.3 - at, f"Chain {at + 1}") for at in range(len(counts))]]
        )
        ranks.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("Chain 4") + 12)
