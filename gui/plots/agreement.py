"""Observed against fitted L, H and M."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.contours.findings import agreement
from core.contours.result import ContourFit
from core.wording import rounded
from gui.plots.panel import GREY, SERIES, Panel, faded

_MEASURES = (("Start, L", "ms"), ("End, H", "ms"), ("Size, M", "Hz"))
_MOST_POINTS = 2000


class AgreementPanel(Panel[ContourFit]):
    def draw(self, shown: ContourFit) -> None:
        rises, (errors, explained) = shown.rises, agreement(shown)
        drawn = np.arange(len(rises)) % (1 + len(rises) // (_MOST_POINTS + 1)) == 0
        by_speaker = 1 < len(rises.speakers) <= len(SERIES)
        groups = rises.speaker * by_speaker
        for index, (name, unit) in enumerate(_MEASURES):
            title = f"{name}: error {rounded(errors[index])} {unit}, R² {explained[index]:z.2f}"
            axes = self.add_axes(title, f"Fitted ({unit})", f"Observed ({unit})")
            fitted, observed = shown.estimation.fitted[index], rises.observed[index]
            if by_speaker and index == 0:
                axes.addLegend(offset=(5, 1), labelTextColor=self.ink, verSpacing=-8)
            for group in np.unique(groups):
                own = drawn & (groups == group)
                axes.addItem(
                    pg.ScatterPlotItem(
                        fitted[own],
                        observed[own],
                        size=5,
                        pen=None,
                        brush=faded(SERIES[group], 0.6),
                        name=escape(rises.speakers[group]),
                    )
                )
            ends = min(fitted.min(), observed.min()), max(fitted.max(), observed.max())
            axes.plot(ends, ends, pen=pg.mkPen(GREY, style=Qt.PenStyle.DashLine))
