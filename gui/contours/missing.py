"""Says when recordings have moved, and lets the user point to their new folder."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.project.contour_actions import find_recordings, open_recordings
from core.project.state import Recordings
from core.wording import counted
from gui.session import Session
from gui.widgets.controls import button
from gui.widgets.files import choose_folder
from gui.widgets.text import Banner, Tint


class MissingRecordings(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._banner = Banner()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._banner, 1)
        layout.addWidget(button("Find the recordings…", self._find))
        layout.addWidget(button("Go on without", self._reread))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        source = self._session.project.contours
        self.setVisible(isinstance(source, Recordings) and bool(source.missing))
        if isinstance(source, Recordings) and source.missing:
            count = counted(len(source.missing), "recording")
            self._banner.announce(
                f"Not found in {source.corpus.folder}: {count}, such as {source.missing[0]}. "
                "The results are kept, but no change to the files is read meanwhile.",
                Tint.CAUTION,
            )

    def _reread(self) -> None:
        if isinstance(source := self._session.project.contours, Recordings):
            self._session.start(open_recordings(source.corpus.source))

    def _find(self) -> None:
        if folder := choose_folder(self, "Choose the folder that the recordings are in now"):
            self._session.start(find_recordings(self._session.project, folder))
