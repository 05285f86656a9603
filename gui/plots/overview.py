"""All the contours together, by group, with each group's median. A click on one opens it."""

from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from core.contours.description.overview import Overview, median_of, nearest_token
from gui.plots.colours import SERIES, faded
from gui.plots.panel import SYMBOLS, Panel


class OverviewPanel(Panel[Overview]):
    narrowest_mm = 100
    row_mm = 80
    token_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.scene().sigMouseClicked.connect(self._open)

    def draw(self, shown: Overview) -> None:
        self.axes = self.add_axes(shown.title, *shown.labels)
        count = sum(map(len, shown.groups.values()))
        opacity = float(np.interp(count, (50, 400), (0.55, 0.3)))
        for place, outlines in enumerate(shown.groups.values()):
            # One curve, broken by NaN: hundreds of separate ones would stall the window.
            points = np.hstack([np.c_[one.points, [np.nan, np.nan]] for one in outlines])
            self.axes.plot(
                *points,
                connect="finite",
                antialias=False,
                pen=pg.mkPen(faded(SERIES[place % len(SERIES)], opacity)),
            )
        for outlines, colour, symbol in zip(shown.groups.values(), cycle(SERIES), cycle(SYMBOLS)):
            median = median_of(outlines)
            if len(shown.groups) == 1:
                self.axes.plot(*median, pen=pg.mkPen(self.ink, width=3))
                return
            self.axes.plot(*median, pen=pg.mkPen(colour, width=3))
            self.axes.addItem(
                pg.ScatterPlotItem(
                    *median[:, ::4], symbol=symbol, size=9, pen=self.ink, brush=colour
                )
            )
        self.add_key([name or "(none)" for name in shown.groups], SYMBOLS.values())

    def _open(self, event: Any) -> None:
        if self._shown is not None:
            point = self.axes.vb.mapSceneToView(event.scenePos())
            pixel = np.array(self.axes.vb.viewPixelSize())
            token = nearest_token(self._shown.groups, np.array([point.x(), point.y()]), pixel)
            if token is not None:
                self.token_clicked.emit(token)
