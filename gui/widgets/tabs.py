"""Tabs that draw only when they are looked at."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget


class Tab[Shown](QWidget):
    def display(self, shown: Shown) -> None:
        raise NotImplementedError


class LazyTabs[Shown](QTabWidget):
    def __init__(self, tabs: Mapping[str, Tab[Shown]]) -> None:
        super().__init__()
        self._tabs = list(tabs.values())
        self._shown: Shown | None = None
        self._drawn: dict[int, Shown] = {}
        for title, tab in tabs.items():
            self.addTab(tab, title)
        self.currentChanged.connect(self._draw)

    def display(self, shown: Shown) -> None:
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        place = self.currentIndex()
        if self._shown is not None and self._drawn.get(place) is not self._shown:
            self._drawn[place] = self._shown
            self._tabs[place].display(self._shown)


def stack(
    tab: QWidget, upper: QWidget, lower: QWidget, *heading: QWidget, upper_share: float = 0.55
) -> None:
    """Lays out a tab with a bar between the two that the user can drag."""
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
    splitter.addWidget(upper)
    splitter.addWidget(lower)
    splitter.setSizes([round(10_000 * share) for share in (upper_share, 1 - upper_share)])
    layout = QVBoxLayout(tab)
    for widget in heading:
        layout.addWidget(widget)
    layout.addWidget(splitter, 1)
