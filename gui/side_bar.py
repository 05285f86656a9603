"""The steps in working order, each with its state."""

from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from core.project.steps import Step, StepState
from gui.page_list import PAGES
from gui.session import Session
from gui.widgets.text import Tint

_COLOURS = {
    StepState.EMPTY: "#50999999",
    StepState.READY: Tint.GOOD.value,
    StepState.RUNNING: "#56B4E9",
    StepState.OUT_OF_DATE: Tint.CAUTION.value,
    StepState.NEEDS_ATTENTION: Tint.BAD.value,
}


class SideBar(QListWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Steps")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(StepState.NEEDS_ATTENTION) + 72)
        self.setViewportMargins(8, 6, 8, 0)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setIconSize(QSize(20, 20))
        line = self.fontMetrics().height()
        self.entries: dict[Step | None, QListWidgetItem] = {None: self._add("Start", 2.2 * line)}
        for study, pages in groupby(PAGES.values(), key=lambda page: page.study):
            heading = self._add(study, 2 * line)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            heading.setForeground(QColor("#808080"))  # legible in both themes
            font = heading.font()
            font.setBold(True)
            heading.setFont(font)
            self.entries |= {page.step: self._add(page.name, 2.65 * line) for page in pages}
        session.changed.connect(self._refresh)
        self._refresh()

    def current_step(self) -> Step | None:
        return next(
            (step for step, item in self.entries.items() if item is self.currentItem()), None
        )

    def go_to(self, step: Step | None) -> None:
        self.setCurrentItem(self.entries[step])

    def _add(self, text: str, height: float) -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setSizeHint(QSize(0, int(height)))
        return item

    def _refresh(self) -> None:
        for step, page in PAGES.items():
            state = self._session.state(step)
            self.entries[step].setText(f"{page.name}\n{state}")
            self.entries[step].setIcon(_dot(QColor(_COLOURS[state])))


def _dot(colour: QColor) -> QIcon:
    picture = QPixmap(60, 60)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(15, 15, 32, 32)
    return QIcon(picture)
