"""Five levels by three moments. Clicking from left to right draws a tone."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from core.phonology.segments.tones import as_letters, levels
from gui.plots.colours import BLUE, faded

_MOMENTS = 3


class TonePad(QWidget):
    drawn = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._levels = ""
        self._step = self.fontMetrics().height() * 1.9
        self.setFixedSize(round(self._step * (_MOMENTS + 0.8)), round(self._step * 5))
        self.setAccessibleName("Tone pad")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            "Click the level at which the tone starts, in the first column, and then each level "
            "that it goes to. Or type the digits, such as 35."
        )

    def show_tone(self, digits: str) -> None:
        if levels(as_letters(digits)) != levels(as_letters(self._levels)):
            self._levels = digits[:_MOMENTS]
            self.update()

    def point(self, moment: int, level: int) -> QPointF:
        return QPointF((moment + 1.2) * self._step, (5.5 - level) * self._step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        where = event.position() / self._step
        moment = min(max(round(where.x() - 1.2), 0), _MOMENTS - 1, len(self._levels))
        self._levels = self._levels[:moment] + str(min(max(round(5.5 - where.y()), 1), 5))
        self.update()
        self.drawn.emit(as_letters(str(levels(as_letters(self._levels)))))

    def paintEvent(self, _event: QPaintEvent) -> None:
        ink = self.palette().text().color()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for level in range(1, 6):
                start = self.point(0, level)
                painter.setPen(ink)
                label = QRectF(0, start.y() - self._step / 2, self._step * 0.8, self._step)
                painter.drawText(label, Qt.AlignmentFlag.AlignCenter, str(level))
                painter.setPen(faded(ink, 0.35))
                painter.drawLine(start, self.point(_MOMENTS - 1, level))
                painter.setBrush(self.palette().base())
                for moment in range(_MOMENTS):
                    painter.drawEllipse(self.point(moment, level), 6, 6)
            points = [self.point(moment, int(level)) for moment, level in enumerate(self._levels)]
            painter.setPen(QPen(faded(BLUE, 1), 3))
            painter.setBrush(faded(BLUE, 1))
            painter.drawPolyline(points)
            for point in points:
                painter.drawEllipse(point, 5, 5)
