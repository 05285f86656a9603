"""Putting labelled answers in order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.ratings.data.roles import Roles
from gui.widgets.controls import button, row
from gui.widgets.text import Text


class AnswersDialog(QDialog):
    def __init__(
        self, parent: QWidget, labels: Sequence[str], roles: Roles, done: Callable[..., object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Put the answers in order")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._done = done
        self.answers = QListWidget()
        self.answers.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        for label in {one.casefold(): one for one in (*roles.answers, *labels)}.values():
            self._add(label, label not in roles.non_answers)
        self.answers.setCurrentRow(0)
        agreeing = button("Use this order", self._agree)
        agreeing.setDefault(True)
        moves = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        layout = QVBoxLayout(self)
        layout.addWidget(
            Text(
                "The lowest answer comes first. Untick any that is no rating, such as “don't know”."
            )
        )
        layout.addWidget(self.answers)
        layout.addWidget(row(*moves, button("Add one that nobody chose…", self._ask), None))
        layout.addWidget(row(None, agreeing, button("Cancel", self.reject)))

    def _add(self, label: str, is_rating: bool = True) -> None:
        state = Qt.CheckState.Checked if is_rating else Qt.CheckState.Unchecked
        QListWidgetItem(label, self.answers).setCheckState(state)

    def _ask(self) -> None:
        label = QInputDialog.getText(self, "Add an answer", "Its label")[0].strip()
        if label and not self.answers.findItems(label, Qt.MatchFlag.MatchFixedString):
            self._add(label)
            self.answers.setCurrentRow(self.answers.count() - 1)

    def _move(self, way: int) -> None:
        place = self.answers.currentRow()
        if 0 <= place + way < self.answers.count():
            self.answers.insertItem(place + way, self.answers.takeItem(place))
            self.answers.setCurrentRow(place + way)

    def _agree(self) -> None:
        items = [self.answers.item(place) for place in range(self.answers.count())]
        answers = tuple(one.text() for one in items if one.checkState() == Qt.CheckState.Checked)
        self._done(answers=answers, non_answers=frozenset(one.text() for one in items) - {*answers})
        self.accept()
