"""Says which of a table's columns will not be saved, and lets the user pick some to keep."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.tables.table import Column, Table
from core.wording import listed, quoted
from gui.widgets.controls import button, row
from gui.widgets.text import Text

_EXPLANATION = (
    "A project and its report keep only the columns that the analysis uses, since others may name "
    "people. Tick any more that you want kept, such as age or dialect. Your own files are not "
    "changed, and opening them again brings every column back."
)


class KeptColumns(QWidget):
    def __init__(self, picked: Callable[[frozenset[str]], object]) -> None:
        super().__init__()
        self._report = picked
        self._unused: list[Column] = []
        self._picked: Collection[str] = ()
        self.summary = Text()
        self._button = button("Columns to keep…", self._ask)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.summary, 1)
        layout.addWidget(self._button)

    def offer(self, table: Table, in_use: Collection[str], picked: Collection[str]) -> None:
        self._unused = [c for c in table.columns if c.name not in in_use and any(c.texts)]
        self._picked = picked
        let_go = [quoted(c.name, most=24) for c in self._unused if c.name not in picked]
        if let_go:
            self.summary.say(f"Left out of the saved project and the report: {listed(let_go, 3)}.")
        else:
            self.summary.say("Every column will be in the saved project and the report.")
        self.setVisible(bool(self._unused))

    def _ask(self) -> None:
        ColumnsDialog(self, self._unused, self._picked, self._report).open()


class ColumnsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        columns: list[Column],
        picked: Collection[str],
        done: Callable[[frozenset[str]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns to keep")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(32 * self.fontMetrics().height())
        self._done = done
        self._names = [column.name for column in columns]
        self._others = frozenset(picked).difference(self._names)
        self.columns = QListWidget()
        for column in columns:
            sample = ", ".join(quoted(text, most=20) for text in column.texts[:3] if text)
            item = QListWidgetItem(f"{column.name}   ({sample})", self.columns)
            is_picked = column.name in picked
            item.setCheckState(Qt.CheckState.Checked if is_picked else Qt.CheckState.Unchecked)
        agreeing = button("Keep those ticked", self._agree)
        agreeing.setDefault(True)
        layout = QVBoxLayout(self)
        layout.addWidget(Text(_EXPLANATION))
        layout.addWidget(self.columns)
        layout.addWidget(row(None, agreeing, button("Cancel", self.reject)))

    def _agree(self) -> None:
        ticked = (
            name
            for place, name in enumerate(self._names)
            if self.columns.item(place).checkState() == Qt.CheckState.Checked
        )
        self._done(self._others.union(ticked))
        self.accept()
