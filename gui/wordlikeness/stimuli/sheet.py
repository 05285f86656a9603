"""The table in which stimuli are typed, pasted, sorted and filtered."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QInputDialog,
    QMenu,
    QTableView,
    QWidget,
)

from core.phonology.predictors.scoring import LexicalStatus
from core.phonology.stimuli.editor_table import ColumnKind, EditorCells, matching, pasted, sorted_by
from core.phonology.stimuli.stimulus_list import Stimuli
from core.phonology.transcription.keyboard import Keyboard, with_tone
from core.phonology.transcription.notation import PRAAT
from core.tables.output import delimited
from gui.fonts import ipa_font
from gui.widgets.grid import selected
from gui.wordlikeness.stimuli.cells import Cells
from gui.wordlikeness.stimuli.painting import CellEditor, CellPainter

type ListEdit = Callable[[Stimuli], Stimuli]

_HINT = QAbstractItemDelegate.EndEditHint
_SAMPLES = {
    ColumnKind.TRANSCRIPTION: "Type or paste here ",
    ColumnKind.STATUS: "real syllable; duplicate",
    ColumnKind.OWN: "condition",
    ColumnKind.SCORE: "−00.00",
}


class StimulusSheet(QTableView):
    looked_at = Signal()
    """The current row, or what is being typed in it, has changed."""

    def __init__(self, edit: Callable[[ListEdit], object]) -> None:
        super().__init__()
        self._edit = edit
        self.cells = Cells()
        self.entry: CellEditor | None = None
        self._entry_cell = 0, 0
        self._filter: tuple[EditorCells | LexicalStatus, str] = EditorCells.ALL, ""
        self._is_retyping = False
        self._sorted_by: int | None = None
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self, self.cells, self._make_entry))
        self.setAccessibleName("Stimuli")
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        rows = self.verticalHeader()
        columns = self.horizontalHeader()
        rows.setDefaultSectionSize(round(QFontMetrics(ipa_font()).height() * 1.02))
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # A header that follows the selection asks every cell whether it is selected.
        columns.setSelectionModel(QItemSelectionModel(self.cells, self))
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.sectionPressed.disconnect()
        columns.sectionEntered.disconnect()
        columns.sectionClicked.connect(self._sort)
        columns.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        columns.customContextMenuRequested.connect(self._offer_column_commands)
        commands: list[tuple[str, Any, Callable[[], None]]] = [
            ("Cut", QKeySequence.StandardKey.Cut, self._cut),
            ("Copy", QKeySequence.StandardKey.Copy, self._copy),
            ("Paste", QKeySequence.StandardKey.Paste, self._paste),
            ("Take the suggestion", "Ctrl+.", self.take_suggestions),
            ("Insert rows above", "Ctrl+I", self._insert_rows),
            ("Delete rows", "Ctrl+-", self._delete_rows),
            ("Add a column…", "", self.add_column),
        ]
        for text, keys, command in commands:
            action = QAction(text, self)
            action.setShortcut(QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(command)
            self.addAction(action)

    @property
    def current_row(self) -> int:
        return min(max(self.currentIndex().row(), 0), self.cells.rowCount() - 1)

    def selected_rows(self) -> list[int]:
        return selected(self, Qt.Orientation.Vertical) or [self.current_row]

    def show_stimuli(self, stimuli: Stimuli) -> None:
        cells = self.cells
        end = len(stimuli.rows)
        kept = matching(stimuli, *self._filter)
        if kept is not None and self._is_retyping:
            # A row that is being mended stays in view, though it no longer passes the filter.
            kept = sorted({*kept, *(place for place in cells.places if place < end)})
        row = self.current_row
        if cells.show(stimuli, range(end + 1) if kept is None else [*kept, end]):
            self._fit_columns()
        if not self.currentIndex().isValid():
            self.setCurrentIndex(cells.index(min(row, cells.rowCount() - 1), 0))
        self.viewport().update()
        self.looked_at.emit()

    def set_filter(self, shown: EditorCells | LexicalStatus, text: str) -> None:
        self.finish_typing()
        self._filter = shown, text
        self.selectionModel().clear()
        self.show_stimuli(self.cells.stimuli)

    def type_symbol(self, symbol: str) -> None:
        self._open_entry().insert(symbol)

    def type_tone(self, tone: str) -> None:
        entry = self._open_entry()
        entry.setText(with_tone(entry.text(), tone))

    def finish_typing(self) -> None:
        if entry := self.entry:
            self.commitData(entry)
            self.closeEditor(entry, _HINT.NoHint)

    def take_suggestions(self) -> None:
        self.finish_typing()
        mended = {(row, 0): self.cells.suggestion(row) for row in self.selected_rows()}
        self._retype({cell: text for cell, text in mended.items() if text})

    def add_column(self) -> None:
        name, agreed = QInputDialog.getText(self, "Add a column", "Name of your own column")
        if agreed:
            self._edit(lambda stimuli: stimuli.with_column(name))

    def commitData(self, editor: QWidget) -> None:
        if self.entry is not None and editor is self.entry:
            self._retype({self._entry_cell: self.entry.text()})

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if editor is not self.entry:
            return
        self.entry = None
        self._preview(None)
        super().closeEditor(editor, _HINT.NoHint)
        row, column = self._entry_cell
        typed = [at for at, one in enumerate(self.cells.columns) if one.place is not None]
        later = [at for at in typed if at > column]
        if hint == _HINT.EditNextItem and later:
            self._go_to(row, later[0])
        elif hint in (_HINT.SubmitModelCache, _HINT.EditNextItem):
            self._go_to(row + 1, column if hint == _HINT.SubmitModelCache else 0)

    def currentChanged(self, current: Any, previous: Any) -> None:
        super().currentChanged(current, previous)
        self.looked_at.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.entry is None and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._clear()
        elif self.entry is None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go_to(self.current_row + 1, self.currentIndex().column())
        else:
            super().keyPressEvent(event)
            if self.entry and event.key() == Qt.Key.Key_F2:
                self.entry.end(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        if self.entry:
            self.entry.end(False)

    def go_to_end(self) -> None:
        self._go_to(self.cells.rowCount(), 0)

    def _make_entry(self, parent: QWidget, row: int, column: int) -> CellEditor:
        stimuli = self.cells.stimuli
        notations = stimuli.score_cache.notations
        is_ipa = not column and stimuli.notation not in (*notations.romanisations, PRAAT)
        entry = CellEditor(parent, keyboard_for(stimuli) if is_ipa else None)
        entry.setText(self.cells.text(row, column))
        entry.block_pasted.connect(self._paste, Qt.ConnectionType.QueuedConnection)
        self.entry = entry
        self._entry_cell = (row, column)
        if not column:
            entry.textChanged.connect(lambda text: self._preview((row, text)))
        self.looked_at.emit()
        return entry

    def _open_entry(self) -> CellEditor:
        if self.entry is None or self._entry_cell[1]:
            self.finish_typing()
            self.setFocus()
            self._go_to(self.current_row, 0)
            self.edit(self.currentIndex())
            assert self.entry is not None
            self.entry.end(False)
        return self.entry

    def _preview(self, draft: tuple[int, str] | None) -> None:
        self.cells.preview(draft)
        row = self._entry_cell[0]
        self.viewport().update(0, self.rowViewportPosition(row), self.width(), self.rowHeight(row))
        self.looked_at.emit()

    def _go_to(self, row: int, column: int) -> None:
        index = self.cells.index(min(row, self.cells.rowCount() - 1), column)
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def _retype(self, texts: dict[tuple[int, int], str]) -> None:
        cells = self.cells
        changes = {
            (cells.places[row], place): text
            for (row, column), text in texts.items()
            if (place := cells.columns[column].place) is not None
        }
        if changes:
            self._is_retyping = True
            self._edit(lambda stimuli: stimuli.with_cells(changes))
            self._is_retyping = False

    def _selected_columns(self) -> list[int]:
        return selected(self, Qt.Orientation.Horizontal) or [0]

    def _filled_rows(self) -> list[int]:
        last = self.cells.rowCount() - 1
        return [row for row in self.selected_rows() if row < last]

    def _copy(self) -> None:
        cells = self.cells
        stimuli = self.cells.stimuli
        columns = [cells.columns[at].cell for at in self._selected_columns()]
        places = [cells.places[row] for row in self._filled_rows()]
        pairs = ((stimuli.rows[place], stimuli.scored_list.items[place]) for place in places)
        rows = ([cell(row, item) for cell in columns] for row, item in pairs)
        QApplication.clipboard().setText(delimited(rows, "\t"))

    def _cut(self) -> None:
        self._copy()
        self._clear()

    def _clear(self) -> None:
        """Rows that would be left with nothing in them go altogether."""
        typed = {at for at, one in enumerate(self.cells.columns) if one.place is not None}
        chosen = typed.intersection(self._selected_columns())
        if chosen == typed:
            self._delete_rows()
        else:
            self._retype({(row, column): "" for row in self._filled_rows() for column in chosen})

    def _paste(self) -> None:
        if self.entry:
            self.closeEditor(self.entry, _HINT.NoHint)
        text = QApplication.clipboard().text()
        cells = self.cells
        rows = self.selected_rows()
        column = self._selected_columns()[0]
        if len(rows) > 1 and "\n" not in text.strip() and "\t" not in text:
            self._retype({(row, column): text for row in self._filled_rows()})
            return
        places = cells.places[rows[0] : -1]
        place = cells.columns[column].place or 0
        self._edit(lambda stimuli: pasted(stimuli, text, places, place))

    def _insert_rows(self) -> None:
        rows = self.selected_rows()
        self._edit(lambda stimuli: stimuli.with_blank_rows(self.cells.places[rows[0]], len(rows)))

    def _delete_rows(self) -> None:
        rows = self._filled_rows()
        gone = {self.cells.places[row] for row in rows}
        self.clearSelection()
        self._edit(lambda stimuli: stimuli.without_rows(gone))
        self._go_to(rows[0] if rows else self.current_row, 0)

    def _sort(self, column: int) -> None:
        """A second click on the same header reverses the order."""
        self.finish_typing()
        descending = self._sorted_by == column
        self._sorted_by = None if descending else column
        self._edit(partial(sorted_by, column=self.cells.columns[column], descending=descending))

    def _offer_column_commands(self, point: QPoint) -> None:
        column = self.cells.columns[self.horizontalHeader().logicalIndexAt(point)]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Add a column…", self.add_column)
        if column.kind is ColumnKind.OWN:
            menu.addAction("Rename…", partial(self._rename_column, column.title))
            menu.addAction("Delete", lambda: self._edit(lambda s: s.without_column(column.title)))
        menu.popup(self.horizontalHeader().mapToGlobal(point))

    def _rename_column(self, old: str) -> None:
        name, agreed = QInputDialog.getText(self, "Rename the column", "Name", text=old)
        if agreed:
            self._edit(lambda stimuli: stimuli.with_column_named(old, name))

    def _fit_columns(self) -> None:
        width = self.fontMetrics().horizontalAdvance
        has_slots = any(column.kind is ColumnKind.CONTOUR for column in self.cells.columns)
        for at, column in enumerate(self.cells.columns):
            sample = _SAMPLES.get(column.kind, "")
            if column.kind is ColumnKind.READING and at < 3:
                sample = "m" * (6 if has_slots else 20)
            elif not has_slots and column.kind in (ColumnKind.TRANSCRIPTION, ColumnKind.STATUS):
                sample = "m" * 20
            self.setColumnWidth(at, min(max(width(column.title), width(sample)) + 14, 400))


def keyboard_for(stimuli: Stimuli) -> Keyboard:
    return Keyboard(symbol for group in stimuli.score_cache.notations.symbols for symbol in group)
