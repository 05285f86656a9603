"""Labels. They are plain text, so that nothing from a user's file is ever read as markup."""

from collections.abc import Sequence
from enum import Enum

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QListWidget


class Tint(Enum):
    """Okabe–Ito colours, as RGB. Translucent, they suit a light theme and a dark one."""

    GOOD = "0, 158, 115"
    CAUTION = "230, 159, 0"
    BAD = "213, 94, 0"


class Text(QLabel):
    """Wraps, can be copied, and takes no room while it is empty."""

    def __init__(self, text: str = "", size: float = 1, bold: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * size)
        font.setBold(bold)
        self.setFont(font)
        if not text:
            self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class Banner(Text):
    def announce(self, text: str, tint: Tint) -> None:
        self.setStyleSheet(
            f"QLabel {{ background: rgba({tint.value}, 40); padding: 5px 8px;"
            f" border-left: 4px solid rgb({tint.value}); }}"
        )
        self.say(text)


class ProblemList(QListWidget):
    """A few lines high at most, and hidden while there are no problems."""

    def show_problems(self, problems: Sequence[str]) -> None:
        self.clear()
        self.addItems(problems)
        self.setVisible(bool(problems))
        self.setFixedHeight(min(len(problems), 4) * self.sizeHintForRow(0) + 24)
