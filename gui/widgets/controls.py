"""Buttons, drop-down lists, and settings that fold away."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSpinBox,
    QToolButton,
    QWidget,
)


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: pressed())  # noqa: PLW0108 - keeps Qt's `checked` out of the call
    return made


def keyed_button(
    owner: QWidget, text: str, key: str, pressed: Callable[[], object], tip: str
) -> QPushButton:
    """One that a single key presses anywhere within `owner`, and that leaves the focus alone."""
    made = button(f"{text} ({key})", pressed)
    made.setToolTip(f"{tip}.")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    within = Qt.ShortcutContext.WidgetWithChildrenShortcut
    QShortcut(QKeySequence(key), owner, made.click, context=within)
    return made


def row(*parts: QWidget | str | None, stretched: QWidget | None = None) -> QWidget:
    """Side by side. A string labels the widget after it, and None is a stretch."""
    made = QWidget()
    layout = QHBoxLayout(made)
    layout.setContentsMargins(0, 0, 0, 0)
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, str) and isinstance(following, QWidget):
            label = QLabel(part)
            label.setBuddy(following)
            following.setAccessibleName(part)
            layout.addWidget(label)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is stretched))
        else:
            layout.addStretch()
    return made


class Choice[Value](QComboBox):
    """A drop-down list of values, which reports only what the user picks."""

    def __init__(self, picked: Callable[[Value], object]) -> None:
        super().__init__()
        self._options: dict[Value, str] = {}
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(340)
        self.activated.connect(lambda index: picked(list(self._options)[index]))

    def offer(self, options: Mapping[Value, str], current: Value | None) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex(next((i for i, v in enumerate(options) if v == current), -1))


class SeedBox(QSpinBox):
    def __init__(self, changed: Callable[[int], object]) -> None:
        super().__init__(minimum=0, maximum=999_999_999)
        self.setKeyboardTracking(False)
        self.setToolTip("The same seed gives the same numbers.")
        self.valueChanged.connect(changed)

    def show_seed(self, seed: int) -> None:
        with QSignalBlocker(self):
            self.setValue(seed)


class Fold(QToolButton):
    """Shows or hides expert settings."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__()
        self.setText("Settings")
        self.setCheckable(True)
        self.setAutoRaise(True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._contents = contents
        self.toggled.connect(self._unfold)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self._contents.setVisible(is_open)
