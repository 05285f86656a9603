"""The list of stimuli as Qt's table model, with a blank row at the end to type in."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from core.phonology.stimuli.editor_table import ColumnKind, EditorColumn, columns_of
from core.phonology.stimuli.score_cache import Item
from core.phonology.stimuli.stimulus_list import Stimuli, StimulusRow
from core.phonology.stimuli.summaries import remark
from core.tables.output import Cell
from core.wording import quoted, rounded

_ROLE = Qt.ItemDataRole
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TYPED = _FIXED | Qt.ItemFlag.ItemIsEditable


class Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.stimuli = Stimuli()
        self.columns: list[EditorColumn] = []
        self.places: Sequence[int] = [0]
        """For each row on screen, its place in the list."""
        self._draft: tuple[int, str] | None = None
        self._suggestions: dict[Item, str | None] = {}

    def show(self, stimuli: Stimuli, places: Sequence[int]) -> bool:
        """Returns whether the columns have changed."""
        columns = columns_of(stimuli)
        is_new = [c.title for c in columns] != [c.title for c in self.columns]
        before = len(self.places)
        after = len(places)
        if is_new:
            self.beginResetModel()
        elif after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
        elif after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
        self.stimuli = stimuli
        self.columns = columns
        self.places = places
        self._suggestions = {}
        if is_new:
            self.endResetModel()
        elif after != before:
            (self.endInsertRows if after > before else self.endRemoveRows)()
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, after - 1)
        return is_new

    def preview(self, draft: tuple[int, str] | None) -> None:
        """Show a row as it would be with the transcription that is being typed."""
        self._draft = draft

    def row(self, row: int) -> StimulusRow:
        rows = self.stimuli.rows
        place = self.places[row]
        cells = rows[place] if place < len(rows) else self.stimuli.blank
        return (
            (self._draft[1].strip(), *cells[1:]) if self._draft and self._draft[0] == row else cells
        )

    def item(self, row: int) -> Item:
        return self.stimuli.score_cache.item(self.row(row)[0])

    def is_duplicate(self, row: int) -> bool:
        scored_list = self.stimuli.scored_list
        item = self.item(row)
        place = self.places[row]
        if item.form is None or not scored_list.is_done:
            return False
        return scored_list.copies[item] > (scored_list.items[place : place + 1] == [item])

    def suggestion(self, row: int) -> str | None:
        item = self.item(row)
        stimuli = self.stimuli
        if item.problem and item not in self._suggestions:
            suggest = stimuli.score_cache.notations.suggestion
            self._suggestions[item] = suggest(self.row(row)[0], item.problem, stimuli.notation)
        return self._suggestions.get(item)

    def complaint(self, row: int) -> str:
        problem = self.item(row).problem
        mended = self.suggestion(row)
        return (problem.cause if problem else "") + (
            f" Did you mean {quoted(mended)}?" if mended else ""
        )

    def cell(self, row: int, column: int) -> Cell:
        if self.columns[column].kind is ColumnKind.STATUS:
            return remark(self.item(row), self.is_duplicate(row))
        return self.columns[column].cell(self.row(row), self.item(row))

    def text(self, row: int, column: int) -> str:
        cell = self.cell(row, column)
        if not isinstance(cell, float):
            return str(cell)
        return f"{cell:.2f}".replace("-", "−") if cell < 0 else rounded(cell)

    def rowCount(self, _parent: Any = None) -> int:
        return len(self.places)

    def columnCount(self, _parent: Any = None) -> int:
        return len(self.columns)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return (
            _FIXED if not index.isValid() or self.columns[index.column()].place is None else _TYPED
        )

    def data(self, index: Any, role: int = _ROLE.DisplayRole) -> str | None:
        is_tip = (
            role == _ROLE.ToolTipRole and self.columns[index.column()].kind is ColumnKind.STATUS
        )
        if is_tip or role in (_ROLE.DisplayRole, _ROLE.EditRole):
            return self.text(index.row(), index.column())
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != _ROLE.DisplayRole:
                return None
            place = self.places[section]
            return str(place + 1) if place < len(self.stimuli.rows) else "+"
        column = self.columns[section]
        if role == _ROLE.TextAlignmentRole and column.kind is ColumnKind.SCORE:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _ROLE.ToolTipRole:
            return f"{column.meaning}. Click to sort." if column.meaning else "Click to sort."
        return column.title if role == _ROLE.DisplayRole else None
