"""All the tones' mean curves, and the difference between two of them."""

from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.arrays import Floats
from core.contours.tones.chart import AXIS_LABELS, Chart
from core.contours.tones.comparison import Difference
from core.contours.tones.tracks import Scale
from gui.plots.canvas import shortened
from gui.plots.colours import BLUE, GREY, SERIES, faded
from gui.plots.panel import SYMBOLS, Panel

_ACROSS = 4
_FEWEST_FOR_BAND = 3
"""Of tokens. The band of two would flatten every other curve."""


class ChartPanel(Panel[Chart]):
    narrowest_mm = 55
    row_mm = 80

    def draw(self, shown: Chart) -> None:
        drawn = shown.drawn
        in_view = {name.tone for name in drawn}
        tones = [tone for tone in shown.tracks.tones.levels if tone in in_view]
        styles = dict(zip(tones, zip(cycle(SERIES), cycle(SYMBOLS)), strict=False))
        levels = list(dict.fromkeys(name.level for name in drawn))
        across = min(self.most_across or _ACROSS, _ACROSS)
        longest = max(shown.times(one)[-1] for one in drawn.values())
        extent = _extent(shown)
        for place, level in enumerate(levels):
            if place and not place % across and self.ci.currentCol != self.most_across:
                self.ci.nextRow()
            title = "Mean F0 of each tone" if level is None else f"{shown.by} {shortened(level)}"
            y_label = AXIS_LABELS[shown.scale] if len(levels) <= across else str(shown.scale)
            is_at_foot = place >= len(levels) - across
            axes = self.add_axes(
                title, shown.time_label if is_at_foot else "", "" if place % across else y_label
            )
            axes.setRange(xRange=(0, longest), yRange=extent, padding=0.04)
            for name, curve in drawn.items():
                if name.level == level:
                    has_band = len(curve.tokens) >= _FEWEST_FOR_BAND
                    _add_curve(axes, shown.times(curve), curve.band, *styles[name.tone], has_band)
        self.add_key(tones, SYMBOLS.values(), "Tone")


class DifferencePanel(Panel[Difference]):
    narrowest_mm = 100
    row_mm = 65

    def draw(self, shown: Difference) -> None:
        axes = self.add_axes(shown.title, "Normalised time (%)", f"Difference ({shown.scale})")
        axes.addLine(y=0, pen=pg.mkPen(GREY, style=Qt.PenStyle.DashLine))
        axes.plot([0], [0], pen=None)  # keeps zero in view
        _add_curve(axes, shown.percents, shown.band, BLUE, "o", has_band=True)


def _extent(chart: Chart) -> tuple[float, float]:
    """All the means, and as much of the bands as leaves the means room."""
    bands = np.hstack([curve.band for curve in chart.drawn.values()])
    if chart.scale is Scale.CHAO or np.isnan(bands).all():
        return 0, 5
    low = np.nanmin(bands[0])
    high = np.nanmax(bands[0])
    room = (high - low) / 3
    return float(max(np.nanmin(bands), low - room)), float(min(np.nanmax(bands), high + room))


def _add_curve(
    axes: Any, times: Floats, band: Floats, colour: str, symbol: str, has_band: bool
) -> None:
    mean, low, high = band
    known = ~np.isnan(low)
    if has_band and known.any():
        edges = (pg.PlotCurveItem(times[known], edge[known]) for edge in (low, high))
        axes.addItem(pg.FillBetweenItem(*edges, brush=faded(colour, 0.22)))
    axes.plot(times, mean, pen=pg.mkPen(colour, width=2), connect="finite")
    marked = ~np.isnan(mean) & (np.arange(len(mean)) % (1 + len(mean) // 15) == 0)
    axes.addItem(
        pg.ScatterPlotItem(
            times[marked], mean[marked], symbol=symbol, size=8, pen=None, brush=colour
        )
    )
