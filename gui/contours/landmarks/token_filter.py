"""Narrows the list of tokens by status, speaker and label."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from core.contours.measurement.tokens import Token
from core.tables.table import natural_order
from gui.widgets.controls import Choice

_ANY = {"status": "any status", "speaker": "any speaker", "label": "any label"}
"""By the token's field."""


class TokenFilter(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed = changed
        self._chosen: dict[str, str] = {}
        self.choices = {field: Choice[str | None](partial(self._choose, field)) for field in _ANY}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.choices["status"], 0, 0, 1, 2)
        layout.addWidget(self.choices["speaker"], 1, 0)
        layout.addWidget(self.choices["label"], 1, 1)
        for field, choice in self.choices.items():
            choice.setAccessibleName(f"Show tokens by {field}")
            choice.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )

    def offer(self, tokens: Sequence[Token]) -> None:
        for field, choice in self.choices.items():
            counts = Counter(map(attrgetter(field), tokens))
            if field in self._chosen:
                counts[self._chosen[field]] += 0  # the last of its kind may just have been mended
            options = [
                (one, f"{one} ({counts[one]:,})") for one in sorted(counts, key=natural_order)
            ]
            choice.offer(dict([(None, _ANY[field]), *options]), self._chosen.get(field))

    def admits(self, token: Token) -> bool:
        return all(getattr(token, field) == value for field, value in self._chosen.items())

    def clear(self) -> None:
        self._chosen.clear()
        for choice in self.choices.values():
            choice.setCurrentIndex(0)
        self._changed()

    def _choose(self, field: str, value: str | None) -> None:
        if value is None:
            self._chosen.pop(field, None)
        else:
            self._chosen[field] = value
        self._changed()
