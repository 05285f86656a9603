"""A list's predictors: beside the lexicon's, against each other, and as generated."""

import math

import numpy as np
import pyqtgraph as pg

from core.phonology.stimuli.nonwords import Nonwords
from core.phonology.stimuli.stimulus_list import Stimuli
from core.phonology.stimuli.summaries import correlations
from core.predictor_names import PREDICTORS, title
from gui.plots.colours import BLUE, GREY, VERMILION, faded
from gui.plots.panel import Panel

_BINS = 24
_MOST_POINTS = 2500


class DistributionsPanel(Panel[Stimuli]):
    narrowest_mm = 40
    row_mm = 30

    def draw(self, shown: Stimuli) -> None:
        names = shown.score_cache.scorer.predictors
        score_cache = shown.score_cache
        across = math.ceil(math.sqrt(len(names)) - 0.5) if len(names) > 3 else 1
        across = self.most_across or across
        for place, name in enumerate(names):
            if place and not place % across:
                self.ci.nextRow()
            ours = shown.scored_list.scores[:, place]
            theirs = score_cache.lexicon_scores[:, place]
            both = np.r_[ours, theirs]
            edges = np.histogram_bin_edges(both, _BINS)
            if name == "nn":
                width = math.ceil((np.ptp(both) + 1) / _BINS)
                edges = np.arange(both.min(), both.max() + width + 1, width) - 0.5
            axes = self.add_axes("", PREDICTORS[name].label)
            axes.setTitle(None)
            axes.setToolTip(PREDICTORS[name].meaning)
            axes.hideAxis("left")
            axes.setMouseEnabled(x=False, y=False)
            for values, colour in ((theirs, GREY), (ours, BLUE)):
                shares = np.histogram(values, edges)[0] / len(values)
                axes.plot(
                    edges,
                    shares,
                    stepMode="center",
                    pen=colour,
                    fillLevel=0,
                    brush=faded(colour, 0.4),
                )


class CorrelationsPanel(Panel[Stimuli]):
    row_mm = 85

    def draw(self, shown: Stimuli) -> None:
        labels = [PREDICTORS[name].label for name in shown.score_cache.scorer.predictors]
        r = correlations(shown.scored_list.scores)
        axes = self.add_axes("Correlations within the list (Pearson's r)", "")
        rows, columns = np.tril_indices(len(labels), -1)
        values = r[rows, columns]
        tints = [
            faded(BLUE if v > 0 else VERMILION, 0.7 * min(abs(v), 1)) for v in np.nan_to_num(values)
        ]
        axes.addItem(
            pg.BarGraphItem(
                x=columns, y=-rows, width=0.96, height=0.96, brushes=tints, pen=pg.mkPen(None)
            )
        )
        small = self.font()
        small.setPointSizeF(small.pointSizeF() * 0.9)
        for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
            text = "–" if np.isnan(value) else f"{value:z.2f}".replace("0.", ".").replace("-", "−")
            self._write(axes, text, column, -row, (0.5, 0.5)).setFont(small)
        for place, label in enumerate(labels[:-1]):
            self._write(axes, label, place - 0.45, -place - 0.5, (0, 1))
        axes.getAxis("left").setTicks([[(-row, labels[row]) for row in range(1, len(labels))]])
        axes.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, labels)) + 12)
        axes.hideAxis("bottom")
        axes.setRange(xRange=(-0.55, len(labels) - 0.8), yRange=(0.4 - len(labels), 0.2), padding=0)
        axes.setMouseEnabled(x=False, y=False)
        axes.hideButtons()

    def _write(
        self, axes: pg.PlotItem, text: str, x: float, y: float, anchor: tuple[float, float]
    ) -> pg.TextItem:
        item = pg.TextItem(text, color=self.ink, anchor=anchor)
        item.setPos(x, y)
        axes.addItem(item, ignoreBounds=True)
        return item


class NonwordsPanel(Panel[Nonwords]):
    def draw(self, shown: Nonwords) -> None:
        specification = shown.specification
        names = list(PREDICTORS)
        for density in specification.densities or ("nn",):
            x = names.index(specification.probability)
            y = names.index(density)
            x_label = title(specification.probability)
            axes = self.add_axes("Chosen, and possible (pale)", x_label, PREDICTORS[density].label)
            for scores, colour, size in (
                (shown.candidate_scores[:_MOST_POINTS], faded(GREY, 0.25), 4),
                (shown.scores[:_MOST_POINTS], faded(BLUE, 0.8), 6),
            ):
                axes.addItem(
                    pg.ScatterPlotItem(
                        scores[:, x], scores[:, y], size=size, pen=None, brush=colour
                    )
                )
