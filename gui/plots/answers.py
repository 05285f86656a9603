"""How the ratings are distributed, overall and for each participant."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from core.arrays import Indices, Mask
from core.ratings.data.scale import Steps
from gui.plots.canvas import shortened
from gui.plots.colours import BLUE, GREY, ORANGE
from gui.plots.panel import Panel, name_columns

_MOST_NAMES = 10


@dataclass(frozen=True, eq=False)
class Answers:
    counts: Indices
    """(participants, the bottom + bins between + the top), or by step."""
    names: list[str]
    is_kept: Mask
    low: float
    high: float
    steps: Steps | None


class AnswersPanel(Panel[Answers]):
    def draw(self, shown: Answers) -> None:
        people, bins = shown.counts.shape
        width = 1 if shown.steps else (shown.high - shown.low) / (bins - 2)
        start = -0.5 if shown.steps else shown.low - width
        centres = start + width * (np.arange(bins) + 0.5)
        overall = self.add_axes("Test ratings of those kept", "", "Ratings")
        colours = [BLUE] * bins if shown.steps else [ORANGE, *[BLUE] * (bins - 2), ORANGE]
        heights = shown.counts[shown.is_kept].sum(axis=0)
        overall.addItem(
            pg.BarGraphItem(
                x=centres, height=heights, width=0.9 * width, brushes=colours, pen=pg.mkPen(None)
            )
        )
        self.ci.nextRow()
        each = self.add_axes("Each participant's share (grey if left out)", "Rating")
        shares = shown.counts / np.maximum(shown.counts.sum(axis=1, keepdims=True), 1)
        pixels = np.empty((bins, people, 4), np.uint8)
        kept, gone = (pg.colorTuple(pg.mkColor(colour))[:3] for colour in (BLUE, GREY))
        pixels[..., :3] = np.where(shown.is_kept[:, None], kept, gone)
        pixels[..., 3] = 255 * np.minimum((1.5 if shown.steps else 4) * shares.T, 1)
        image = pg.ImageItem(pixels, levels=(0, 255))
        image.setRect(QRectF(start, -0.5, width * bins, people))
        each.addItem(image)
        each.invertY()
        named = [
            (at, shortened(shown.names[at], 12))
            for at in range(0, people, 1 + people // _MOST_NAMES)
        ]
        each.getAxis("left").setTicks([named])
        margin = max(48, *(self.fontMetrics().horizontalAdvance(name) for _, name in named)) + 14
        for axes in (overall, each):
            axes.getAxis("left").setWidth(margin)
            axes.setXRange(start, start + width * bins, padding=0.01)
            if shown.steps:
                name_columns(axes, shown.steps.labels)
            axes.setMouseEnabled(x=False, y=axes is each)
        self.ci.layout.setRowStretchFactor(0, 2)
        self.ci.layout.setRowStretchFactor(1, 3)
