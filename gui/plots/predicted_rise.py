"""The rise that a set of targets and weights predicts, and what each constraint pays for it."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.arrays import Floats
from core.contours.model.costs import CONSTRAINTS, Rise
from gui.plots.colours import BLUE, GREEN, GREY, ORANGE, SERIES, faded
from gui.plots.panel import Panel

_COLOURS = (BLUE, ORANGE, SERIES[3], GREEN)


class ExploredPanel(Panel[bool]):
    """Its axes are made once for each theme and then refilled, so that it follows a slider."""

    def __init__(self) -> None:
        self._state: tuple[Floats, Rise, Sequence[Rise]] | None = None
        super().__init__()
        self.plot(True)

    def draw(self, shown: bool) -> None:
        self._axes = self.add_axes(
            "The rise, its syllable (shaded), targets (dashed), other rates (thin)",
            "Time from the start of the syllable (ms)",
            "F0 above L (Hz)",
        )
        self._syllable = pg.LinearRegionItem(
            brush=faded(GREY, 0.12), pen=pg.mkPen(None), movable=False
        )
        self._axes.addItem(self._syllable, ignoreBounds=True)
        self._others = self._axes.plot(pen=pg.mkPen(GREY), connect="finite")
        self._targets = [
            self._axes.plot(pen=pg.mkPen(c, width=2, style=Qt.PenStyle.DashLine)) for c in _COLOURS
        ]
        self.contour = self._axes.plot(pen=pg.mkPen(self.ink, width=3))
        self.ci.nextRow()
        costs = self.add_axes("", "Share of the cost (%)")
        costs.setTitle(None)
        self.bars = pg.BarGraphItem(
            x0=0, y=-np.arange(4), height=0.7, width=0, brushes=_COLOURS, pen=pg.mkPen(None)
        )
        costs.addItem(self.bars)
        costs.setXRange(0, 100, padding=0)
        costs.setMouseEnabled(x=False, y=False)
        self.name_rows(costs, CONSTRAINTS)
        self.ci.layout.setRowStretchFactor(0, 5)
        self.ci.layout.setRowStretchFactor(1, 2)
        if self._state:
            self.show_rise(*self._state)

    def follow(self, other: Panel[bool]) -> None:
        assert isinstance(other, ExploredPanel)
        self._state = other._state
        super().follow(other)

    def show_rise(self, parameters: Floats, rise: Rise, others: Sequence[Rise]) -> None:
        self._state = (parameters, rise, others)
        size, slope = parameters[2:4]
        top = 1.15 * max(100, size, rise.M_hz, *(one.M_hz for one in others))
        end = 1.05 * max(600, rise.H_ms, *(one.H_ms for one in others))
        self._syllable.setRegion((0, rise.syllable_ms))
        self.contour.setData(*_knots(rise))
        self._others.setData(*np.hstack([np.c_[_knots(one), [np.nan] * 2] for one in others]))
        lines = [
            *(([at, at], [0, top]) for at in rise.anchors_ms),
            ([0, end], [size, size]),
            ([rise.L_ms, rise.L_ms + top / slope], [0, top]),
        ]
        for target, line in zip(self._targets, lines, strict=True):
            target.setData(*line)
        self._axes.setRange(xRange=(min(0, rise.L_ms), end), yRange=(-3, top), padding=0.01)
        self.bars.setOpts(width=100 * rise.shares)


def _knots(rise: Rise) -> Floats:
    return np.array([[min(0, rise.L_ms), rise.L_ms, rise.H_ms], [0, 0, rise.M_hz]])
