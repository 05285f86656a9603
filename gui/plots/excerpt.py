"""A stretch of a recording above its tiers, as Praat shows it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from core.contours.corpus.syllables import Interval
from core.contours.measurement.closeup import View
from gui.fonts import ipa_font
from gui.plots.canvas import shortened
from gui.plots.colours import BLUE, GREEN, GREY, ORANGE, faded
from gui.plots.panel import Panel

_MOST_LABELS = 30
_SOUND_ROWS = 4


@dataclass(frozen=True)
class TierRow:
    name: str
    intervals: Sequence[Interval]
    is_used: bool = True
    marked: Collection[Interval] = ()


@dataclass(frozen=True, eq=False)
class Excerpt:
    span_s: tuple[float, float]
    view: View | None
    rows: Sequence[TierRow]
    handles_s: Sequence[tuple[str, float]] = ()
    """Each line that can be dragged, with its name."""


class ExcerptPanel(Panel[Excerpt]):
    handle_dragged = Signal(int, float)

    def draw(self, shown: Excerpt) -> None:
        axes = self.axes = self.add_axes("", "Time (s)")
        axes.setTitle(None)
        axes.hideButtons()
        axes.setMouseEnabled(x=False, y=False)
        axes.setXRange(*shown.span_s, padding=0)
        names = [shortened(row.name, 30) for row in shown.rows]
        left = axes.getAxis("left")
        left.setTicks([[(-place - 0.5, name) for place, name in enumerate(names)]])
        left.setStyle(hideOverlappingLabels=False)
        left.setWidth(max(map(self.fontMetrics().horizontalAdvance, names), default=0) + 16)
        top = max(_SOUND_ROWS, 8 - len(names))
        axes.setYRange(-len(names), top, padding=0)
        if shown.view:
            self._add_sound(axes, shown.view, top)
        for place, row in enumerate(shown.rows):
            self._add_tier(axes, row, -place, shown.span_s)
        self.handles = [
            self._add_handle(axes, place, *handle) for place, handle in enumerate(shown.handles_s)
        ]

    def _add_sound(self, axes: Any, view: View, top: int) -> None:
        left_s, _, width_s, _ = view.box
        image = pg.ImageItem(view.darkness, levels=(0, 1))
        image.setColorMap(pg.ColorMap(None, ["white", "black"]))
        image.setRect(QRectF(left_s, 0, width_s, 0.6 * top))
        axes.addItem(image)
        time_s, heights = view.wave
        heights = heights / max(np.abs(heights).max(), 1e-9)
        axes.plot(time_s, top * (0.8 + 0.19 * heights), pen=self.ink, antialias=False)

    def _add_tier(self, axes: Any, row: TierRow, top: int, span_s: tuple[float, float]) -> None:
        edges: list[tuple[float, float]] = [(span_s[0], top), (span_s[1], top)]
        labelled = [one for one in row.intervals if one.label]
        for one in row.intervals:
            is_point = one.start_s == one.end_s
            bottom = top - (0.25 if is_point else 1)
            edges += [
                (one.start_s, top),
                (one.start_s, bottom),
                (one.end_s, top),
                (one.end_s, bottom),
            ]
        for one in row.marked:
            width_s = max(one.end_s - one.start_s, (span_s[1] - span_s[0]) / 40)
            middle_s = (one.start_s + one.end_s) / 2
            brush = faded(BLUE, 0.35)
            axes.addItem(
                pg.BarGraphItem(
                    x=[middle_s], width=width_s, y0=top - 1, y1=top, brush=brush, pen=pg.mkPen(None)
                )
            )
        axes.plot(*np.transpose(edges), pen=GREY, connect="pairs")
        for one in labelled if len(labelled) <= _MOST_LABELS else ():
            text = shortened(" ".join(one.label.split()), 14)
            item = pg.TextItem(text, color=self.ink if row.is_used else GREY, anchor=(0.5, 0.5))
            item.setFont(ipa_font(1.1))
            item.setPos((max(one.start_s, span_s[0]) + min(one.end_s, span_s[1])) / 2, top - 0.55)
            axes.addItem(item, ignoreBounds=True)

    def _add_handle(self, axes: Any, place: int, name: str, at_s: float) -> Any:
        colour = (BLUE, GREEN, ORANGE)[place]
        handle = pg.InfiniteLine(
            at_s,
            pen=pg.mkPen(colour, width=3),
            hoverPen=pg.mkPen(colour, width=5),
            movable=True,
            label=name,
            labelOpts={
                "position": 0.97,
                "color": colour,
                "anchors": [(0 if place else 1, 0.5)] * 2,
            },
        )
        handle.setCursor(Qt.CursorShape.SizeHorCursor)
        handle.sigPositionChangeFinished.connect(partial(self._report, place))
        axes.addItem(handle, ignoreBounds=True)
        return handle

    def _report(self, place: int, handle: Any) -> None:
        self.handle_dragged.emit(place, handle.value())
