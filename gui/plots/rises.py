"""The rises against their duration: with the model's curves, as residuals, and by group."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from core.arrays import Floats
from core.contours.model.estimates import PARAMETER_SETS, PARAMETERS, ContourFit
from core.contours.results.summaries import levelled
from gui.plots.colours import BLUE, GREY, SERIES, faded
from gui.plots.panel import SYMBOLS, Panel, add_intervals

_MEASURES = (("Start, L", "ms"), ("End, H", "ms"), ("Size, M", "Hz"), ("Slope", "Hz/ms"))
_CONSTRAINTS = ("Start", "End", "Size", "Slope", "Slope", "End", "Start")
"""That each of the `PARAMETERS` belongs to."""
_DURATION = "Syllable (ms)"
_MOST_POINTS = 1500


class _RisesPanel(Panel[ContourFit]):
    def scatter(self, fit: ContourFit, place: int, title: str, values: Floats) -> Any:
        rises = fit.rises
        axes = self.add_axes(title, _DURATION, rises.unit(_MEASURES[place][1]))
        drawn = (np.arange(len(rises)) % (1 + len(rises) // (_MOST_POINTS + 1)) == 0) & np.isfinite(
            values
        )
        groups = rises.speaker
        if len(rises.speakers) > len(SERIES):
            groups = np.zeros_like(groups)
        for group in np.unique(groups):
            own = drawn & (groups == group)
            brush = faded(SERIES[group], 0.55)
            points = (rises.durations_ms[0, own], values[own])
            symbol = [*SYMBOLS][group % len(SYMBOLS)]
            axes.addItem(pg.ScatterPlotItem(*points, size=5, symbol=symbol, pen=None, brush=brush))
        return axes

    def name_speakers(self, fit: ContourFit) -> None:
        if 1 < len(fit.rises.speakers) <= len(SERIES):
            self.add_key(fit.rises.speakers, SYMBOLS.values())


class RisesPanel(_RisesPanel):
    narrowest_mm = 42

    def draw(self, shown: ContourFit) -> None:
        best = shown.leader or shown.estimation
        syllable_ms = best.curve[0]
        curves = _with_slope(best.curve[1:])
        for place, values in enumerate(_with_slope(levelled(shown, shown.rises.observed))):
            axes = self.scatter(shown, place, _title(shown, place), values)
            axes.plot(syllable_ms, curves[place], pen=pg.mkPen(self.ink, width=2), connect="finite")
        # A few very short rises would otherwise squeeze the slopes flat.
        axes.setYRange(0, 1.3 * np.nanquantile(values, 0.98))
        self.name_speakers(shown)


class ResidualsPanel(_RisesPanel):
    def draw(self, shown: ContourFit) -> None:
        for place, values in enumerate(
            levelled(shown, shown.rises.observed - shown.estimation.fitted)
        ):
            axes = self.scatter(
                shown,
                place,
                f"Residual {_title(shown, place)[0].lower()}{_title(shown, place)[1:]}",
                values,
            )
            axes.addLine(y=0, pen=pg.mkPen(GREY, style=Qt.PenStyle.DashLine))
        self.name_speakers(shown)


class GroupsPanel(Panel[tuple[ContourFit, str]]):
    """One of the `PARAMETER_SETS`."""

    narrowest_mm = 42
    row_mm = 40

    def draw(self, shown: tuple[ContourFit, str]) -> None:
        fit, parameter_set = shown
        for place in range(len(PARAMETERS))[PARAMETER_SETS[parameter_set]]:
            self._draw_parameter(fit, place)

    def _draw_parameter(self, fit: ContourFit, place: int) -> None:
        parameter = PARAMETERS[place]
        axes = self.add_axes(
            f"{_CONSTRAINTS[place]}, {parameter.name}", fit.rises.unit(parameter.unit)
        )
        own = [group.estimates[place] for group in fit.groups.values()]
        values = np.array([(one.value, one.low, one.high) for one in own]).T
        rows = -np.arange(float(len(own)))
        known = ~np.isnan(values[0])
        drawn = np.where(np.isnan(values), values[0], values)[:, known]
        add_intervals(axes, rows[known], drawn, BLUE)
        low, high = (drawn.min(), drawn.max()) if known.any() else (0, 1)
        if fit.settings.resamples:
            margin = (high - low) / 8
            pen = pg.mkPen(BLUE, style=Qt.PenStyle.DashLine)
            edges = low - margin, high + margin
            for end, at in np.argwhere(known & np.isnan(values[1:])):
                axes.plot([values[0, at], edges[end]], [rows[at]] * 2, pen=pen)
        for row in rows[~known]:
            note = pg.TextItem("not pinned down", GREY, anchor=(0.5, 0.5))
            axes.addItem(note, ignoreBounds=True)
            note.setPos((low + high) / 2, row)
        self.name_rows(axes, list(fit.groups))


def _title(fit: ContourFit, place: int) -> str:
    name = _MEASURES[place][0]
    return f"{name} ÷ range" if place >= 2 and fit.factors else name


def _with_slope(rises: Floats) -> Floats:
    duration = rises[1] - rises[0]
    return np.vstack([rises, rises[2] / np.where(duration > 0, duration, np.nan)])
