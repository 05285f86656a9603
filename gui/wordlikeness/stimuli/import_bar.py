"""Says how the last list or lexicon was read, and lets the user have it read otherwise."""

from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.phonology.stimuli.stimulus_files import transcription_choices
from core.project.state import Imported
from core.project.stimulus_actions import open_lexicon, open_stimuli, with_import
from gui.session import Session
from gui.widgets.controls import Choice, button, row
from gui.widgets.files import TableSource


class ImportBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._imported: Imported | None = None
        self.source = TableSource(self._reopen)
        self.column = Choice[str](self._take_column)
        self._column_row = row("Transcriptions are in", self.column)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.source, 1)
        layout.addWidget(self._column_row)
        layout.addWidget(button("OK", lambda: session.edit(imported=None)))

    def show_import(self, imported: Imported | None) -> None:
        self.setVisible(imported is not None)
        if imported and imported is not self._imported:
            self.source.show_table(imported.table)
            choices = (
                transcription_choices(imported.table, imported.before) if imported.column else []
            )
            self._column_row.setVisible(len(choices) > 1)
            self.column.offer({choice: choice for choice in choices}, imported.column)
        self._imported = imported

    def _reopen(self, path: Path, encoding: str | None, sheet: str | None) -> None:
        is_list = self._imported and self._imported.column
        self._session.start((open_stimuli if is_list else open_lexicon)(path, encoding, sheet))

    def _take_column(self, column: str) -> None:
        if imported := self._imported:
            self._session.attempt(lambda project: with_import(project, imported.table, column))
