"""A read-only table that draws only the cells in view, and can be copied or saved."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QMimeData, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTableView

from core.tables.output import Sheet
from core.tables.table import Table
from gui.glossary import explanation
from gui.widgets.files import TABLE_KINDS, save_file
from gui.widgets.text import caveat_for

_WIDEST_COLUMN = 420
_MOST_FOR_WORD = 2000
_NAMING = {"", "Meaning", "Term"}
"""The columns whose cells name statistics."""


class _Cells(QAbstractTableModel):
    def __init__(
        self,
        header: Sequence[str],
        rows: int,
        cell: Callable[[int, int], str],
        row_name: Callable[[int], str] | None,
    ) -> None:
        super().__init__()
        self.header = header
        self.rows = rows
        self.cell = cell
        self.row_name = row_name

    def sheet(self, rows: Sequence[int], caveat: str) -> Sheet:
        """Of these rows, or of all. Rows that have numbers come from the user's file."""
        columns = range(len(self.header))
        cells = [[self.cell(row, column) for column in columns] for row in rows or range(self.rows)]
        sheet = Sheet(self.header, [*cells, [caveat]] if caveat else cells)
        return sheet.with_numbers(are_typed=self.row_name is not None)

    def rowCount(self, _parent: Any = None) -> int:
        return self.rows

    def columnCount(self, _parent: Any = None) -> int:
        return len(self.header)

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole and self.header[index.column()] in _NAMING:
            return explanation(self.cell(index.row(), index.column()))
        shown = role == Qt.ItemDataRole.DisplayRole
        return self.cell(index.row(), index.column()) if shown else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        across = orientation == Qt.Orientation.Horizontal
        if role == Qt.ItemDataRole.ToolTipRole and across:
            # The user's own columns come with numbered rows, and mean what the user meant.
            return None if self.row_name else explanation(self.header[section])
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self.header[section] if across else (self.row_name or str)(section)


class Grid(QTableView):
    row_reached = Signal(int)

    def __init__(self, font: QFont | None = None) -> None:
        super().__init__()
        if font is not None:
            self.horizontalHeader().setFont(self.font())
            self.setFont(font)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(
            self.fontMetrics().height() + (0 if font else 6)
        )
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(40)
        self._cells: _Cells | None = None
        self.show_rows([], [])

    def show_rows(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.show_cells(header, len(rows), lambda row, column: rows[row][column])

    def show_sheet(self, sheet: Sheet) -> None:
        self.show_cells(sheet.header, len(sheet.rows), lambda row, at: str(sheet.rows[row][at]))

    def show_table(self, table: Table) -> None:
        """Rows are numbered as in the file, and so as in messages."""
        self.show_cells(
            table.headers,
            len(table),
            lambda row, column: table.columns[column].text(row),
            lambda row: str(table.row_numbers[row]),
        )

    def show_cells(
        self,
        header: Sequence[str],
        rows: int,
        cell: Callable[[int, int], str],
        row_name: Callable[[int], str] | None = None,
    ) -> None:
        """A table of the same shape as the last keeps its place on screen."""
        before = self._cells
        place = self.verticalScrollBar().value()
        self._cells = cells = _Cells(header, rows, cell, row_name)
        self.setModel(cells)
        self.verticalHeader().setVisible(row_name is not None)
        for column in range(min(len(header), 30)):
            width = max(
                self.sizeHintForColumn(column), self.horizontalHeader().sectionSizeHint(column)
            )
            self.setColumnWidth(column, min(width + 10, _WIDEST_COLUMN))
        if before and (before.header, before.rows) == (header, rows):
            self.updateGeometries()
            self.verticalScrollBar().setValue(place)

    def currentChanged(self, current: Any, previous: Any) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row():
            self.row_reached.emit(current.row())

    def go_to_row(self, row: int) -> None:
        """Unlike `selectRow`, whether or not Shift or Ctrl is being held for some shortcut."""
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(
            self.model().index(row, 0), flags.ClearAndSelect | flags.Rows
        )

    def selected_rows(self) -> list[int]:
        return selected(self, Qt.Orientation.Vertical)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy(self.selected_rows())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        chosen = self.selected_rows()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy the table", lambda: self._copy([]))
        menu.addAction("Copy the selected rows", lambda: self._copy(chosen)).setEnabled(
            bool(chosen)
        )
        menu.addAction("Save the table…", self._save)
        menu.popup(event.globalPos())

    def _copy(self, rows: Sequence[int]) -> None:
        assert self._cells is not None
        sheet = self._cells.sheet(rows, caveat_for(self))
        data = QMimeData()
        data.setText(sheet.as_text("\t"))
        if len(sheet.rows) <= _MOST_FOR_WORD:
            data.setHtml(sheet.as_html())
        QGuiApplication.clipboard().setMimeData(data)

    def _save(self) -> None:
        cells = self._cells
        caveat = caveat_for(self)
        assert cells is not None
        save_file(
            self, "table", "table", TABLE_KINDS, lambda path: cells.sheet([], caveat).save(path)
        )


def selected(view: QTableView, along: Qt.Orientation) -> list[int]:
    """The rows or the columns that the selection touches, without a visit to each of its cells."""
    selection = view.selectionModel().selection()
    spans = (selection.at(place) for place in range(selection.size()))
    is_rows = along == Qt.Orientation.Vertical
    ends = ((one.top(), one.bottom()) if is_rows else (one.left(), one.right()) for one in spans)
    return sorted({place for first, last in ends for place in range(first, last + 1)})
