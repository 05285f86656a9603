"""F0 contours with their landmarks: one token close up, and all of them together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.contours.tokens import Token
from gui.plots.panel import BLUE, GREEN, GREY, ORANGE, Panel, faded

_AXES = "Time from the start of the syllable (ms)", "F0 (Hz)"
_MOST_CONTOURS = 300


class TokenPanel(Panel[Token]):
    def draw(self, shown: Token) -> None:
        window, marks = shown.window, shown.landmarks
        outcome = f"M = {marks.M_hz:.0f} Hz" if marks else f"left out: {shown.status}"
        axes = self.add_axes(
            f"{shown.label} in {shown.file} at {shown.start_s:.2f} s: {outcome}", *_AXES
        )
        syllable = pg.LinearRegionItem(
            (0, window.syllable_ms), brush=faded(GREY, 0.15), pen=pg.mkPen(None), movable=False
        )
        axes.addItem(syllable)
        lines = {"window ends": window.end_ms, "vowel onset": window.vowel_onset_ms}
        for label, at_ms in lines.items():
            if at_ms:
                pen = pg.mkPen(GREY, style=Qt.PenStyle.DashLine)
                options = {"position": 0.95, "color": GREY, "anchors": [(1, 0.5)] * 2}
                axes.addLine(x=at_ms, pen=pen, label=label, labelOpts=options)
        if shown.contour is not None and np.isfinite(shown.contour.f0_hz).any():
            time_ms, f0_hz = shown.contour.time_ms, shown.contour.f0_hz
            axes.addItem(pg.ScatterPlotItem(time_ms, f0_hz, size=5, pen=None, brush=self.ink))
            low, high = np.nanmin(f0_hz), np.nanmax(f0_hz)
            axes.setRange(
                xRange=(time_ms[0], time_ms[-1]), yRange=(low, high + 0.12 * (high - low))
            )
        if marks:
            times = [marks.first_ms, marks.L_ms, marks.H_ms]
            axes.plot(times, marks.line_hz, pen=pg.mkPen(GREEN, width=1.5))
            _mark(axes, [shown], 14)
            for name, colour, place in (
                ("L", BLUE, (marks.L_ms, marks.L_hz)),
                ("H", ORANGE, (marks.H_ms, marks.H_hz)),
            ):
                label = pg.TextItem(f"{name} {place[0]:.0f} ms", colour, anchor=(-0.2, 0.5))
                label.setPos(*place)
                axes.addItem(label)


class OverviewPanel(Panel[Sequence[Token]]):
    def draw(self, shown: Sequence[Token]) -> None:
        measured = [token for token in shown if token.landmarks]
        drawn = measured[:: 1 + len(measured) // (_MOST_CONTOURS + 1)]
        which = "All" if len(drawn) == len(measured) else f"{len(drawn)} of the"
        axes = self.add_axes(f"{which} {len(measured):,} measured contours, up to H", *_AXES)
        # One curve, broken by NaN between tokens: hundreds of separate ones would stall the window.
        pieces = [np.c_[token.movement(), [np.nan, np.nan]] for token in drawn]
        if pieces:
            axes.plot(*np.hstack(pieces), connect="finite", pen=pg.mkPen(faded(self.ink, 0.25)))
        axes.addLegend(offset=(-5, 5), labelTextColor=self.ink, colCount=2)
        _mark(axes, drawn, 7)


def _mark(axes: Any, tokens: Sequence[Token], size: int) -> None:
    marks = [token.landmarks for token in tokens if token.landmarks]
    for name, symbol, colour, points in (
        ("L", "t", BLUE, [(mark.L_ms, mark.L_hz) for mark in marks]),
        ("H", "t1", ORANGE, [(mark.H_ms, mark.H_hz) for mark in marks]),
    ):
        places = np.reshape(points, (-1, 2))
        axes.addItem(
            pg.ScatterPlotItem(
                pos=places, symbol=symbol, size=size, pen=None, brush=colour, name=name
            )
        )
