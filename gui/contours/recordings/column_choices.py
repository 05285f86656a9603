"""Says which column of a table of measurements holds what."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from core.contours.description.rises_table import NO_COLUMN
from core.project.state import MeasuredTable
from gui.widgets.controls import Choice

_LABELS = {
    "speaker": "Speaker",
    "syllable": "Syllable's duration",
    "vowel_onset": "Vowel onset",
    "interval": "Interval",
    "L": "Time of L",
    "H": "Time of H",
    "M": "Size, M",
    "L_f0": "F0 at L",
    "H_f0": "F0 at H",
}
_ACROSS = 4


class ColumnChoices(QWidget):
    _source: MeasuredTable

    def __init__(self, changed: Callable[[MeasuredTable], object], unit: QWidget) -> None:
        super().__init__()
        self._changed = changed
        self.roles = {role: Choice[str](partial(self._choose, role)) for role in _LABELS}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        fields = [*zip(_LABELS.values(), self.roles.values(), strict=True), ("M in", unit)]
        for place, (text, field) in enumerate(fields):
            line, column = divmod(place, _ACROSS)
            label = QLabel(text)
            label.setBuddy(field)
            field.setAccessibleName(text)
            layout.addWidget(label, line, 2 * column)
            layout.addWidget(field, line, 2 * column + 1)
        layout.setColumnStretch(2 * _ACROSS, 1)

    def display(self, source: MeasuredTable) -> None:
        self._source = source
        options = {NO_COLUMN: "none"} | {header: header for header in source.table.headers}
        found = source.roles
        for role, choice in self.roles.items():
            choice.offer(options, found[role].name if role in found else NO_COLUMN)

    def _choose(self, role: str, header: str) -> None:
        self._changed(
            replace(self._source, columns=replace(self._source.columns, **{role: header}))
        )
