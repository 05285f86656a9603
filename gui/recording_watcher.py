"""Notices recordings that have changed or gone, without holding up the window."""

from dataclasses import replace
from threading import Thread

from PySide6.QtCore import QObject, Signal

from core.contours.corpus.corpus import Corpus, FileCheck
from core.project.contour_actions import pick_up_changes
from core.project.state import Recordings
from core.project.steps import Step
from gui.session import Session

_STEPS = (Step.RECORDINGS, Step.LANDMARKS)


class Watcher(QObject):
    _looked = Signal(object, object, bool)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._looked.connect(self._act)
        session.step_requested.connect(self._look_for_missing)

    def look(self, may_read: bool = True) -> None:
        def look_at(source: Recordings) -> None:
            self._looked.emit(source.corpus, source.check_files(), may_read)

        if isinstance(source := self._session.project.contours, Recordings):
            Thread(target=look_at, args=(source,)).start()

    def _look_for_missing(self, step: Step | None) -> None:
        """As measuring starts, and after an undo, which may bring back what an old look found."""
        if step in _STEPS:
            self.look(may_read=False)

    def _act(self, corpus: Corpus, look: FileCheck, may_read: bool) -> None:
        session = self._session
        source = session.project.contours
        if not isinstance(source, Recordings) or source.corpus is not corpus:
            return
        if look.missing != source.missing:
            session.note(contours=replace(source, missing=look.missing))
        is_busy = any(one.step in _STEPS for one in session.actions)
        if may_read and look.has_changed and not is_busy:
            session.start(pick_up_changes(session.project))
