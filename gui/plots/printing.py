"""A plot laid out afresh for a page: at a journal's width, on white, in the bundled font."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QGraphicsTextItem

from gui.fonts import ipa_font
from gui.plots.canvas import Canvas
from gui.plots.drawing import MM_PER_INCH, Drawing
from gui.widgets.text import caveat_for

ONE_COLUMN_MM = 85
TWO_COLUMNS_MM = 175
_POINTS = 8.25
"""A whole number of pixels at the usual 96 to the inch."""


@dataclass(frozen=True)
class Sizing:
    width_mm: int = TWO_COLUMNS_MM
    height_mm: int | None = None
    """None is as much as the plot needs."""
    is_grey: bool = False


def printed(canvas: Canvas[Any], sizing: Sizing) -> Drawing:
    twin = type(canvas)()
    font = ipa_font()
    font.setPointSizeF(_POINTS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    twin.setFont(font)
    twin.setPalette(QPalette(QColor("white"), QColor("white")))
    twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    twin.setMinimumSize(1, 1)
    twin.most_across = max(sizing.width_mm // twin.narrowest_mm, 1)
    twin.follow(canvas)
    if caveat := caveat_for(canvas):
        twin.add_key([caveat], "!", colours=["black"], most_letters=99)
    twin.ci.setContentsMargins(2, 0, 8, 0)
    dots = twin.logicalDpiX() / MM_PER_INCH
    twin.resize(round(sizing.width_mm * dots), round((sizing.height_mm or twin.height_mm()) * dots))
    twin.show()
    for item in twin.scene().items():
        if isinstance(item, QGraphicsTextItem):
            item.setFont(font)
        elif isinstance(item, pg.AxisItem):
            item.setTickFont(font)
        elif isinstance(item, pg.ScatterPlotItem):
            item.opts["useCache"] = False  # which would paint the points as pixels
        elif isinstance(item, pg.PlotItem):
            item.hideButtons()
    # An axis learns how wide its numbers are only when it is painted, and then asks for room.
    for _ in range(3):
        twin.grab()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        twin.ci.layout.activate()
    twin.scene().prepareForPaint()
    drawing = Drawing(twin.scene(), QRectF(twin.rect()), twin.logicalDpiX(), sizing.is_grey)
    twin.hide()
    twin.deleteLater()
    return drawing
