"""Which file the open project belongs to: saving, opening, autosave and recovery."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from core.errors import InputError, explain
from core.project.file.archive import SUFFIX, open_project, origin_of, save_project
from core.project.file.origin import Origin
from core.project.file.recovery import Copy
from core.project.state import Project
from core.project.steps import Step
from core.saving import is_same_file, unused_path
from core.wording import quoted
from gui.recent import remember
from gui.session import Session
from gui.widgets.files import (
    Clash,
    ask_about_clash,
    choose_new_file,
    choose_project,
    unused_name,
    warn,
)
from gui.widgets.waiting import waiting_for

_SOONEST_AUTOSAVE_MS = 2000
_IDLE_SHARE = 10
"""A large project waits this many times as long as its last autosave took."""
_Button = QMessageBox.StandardButton


class ProjectFiles(QObject):
    changed = Signal()
    adopted = Signal()
    _autosaved = Signal(Future)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._window = window
        self.path: Path | None = None
        self._checksum = ""
        """Of that file, as this window opened or last saved it."""
        self.autosave_failure = ""
        self._saved: Project | None = session.project
        self._copied = session.project
        self._copy = Copy()
        # Apart from the worker, so that a save never waits behind a fit.
        self._thread = ThreadPoolExecutor(1)
        self._autosave = QTimer(self, singleShot=True, interval=_SOONEST_AUTOSAVE_MS)
        self._autosave.timeout.connect(self._write_copy)
        self._autosaved.connect(self._note_autosave)
        session.changed.connect(self._on_change)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def is_modified(self) -> bool:
        project = self._session.project
        return project != self._saved and bool(self.path or not project.is_empty)

    @property
    def _origin(self) -> Origin | None:
        return Origin(self.path, self._checksum) if self.path else None

    def new(self) -> bool:
        if agreed := self.may_close():
            self._adopt(Project(), None)
        return agreed

    def ask_to_open(self) -> None:
        if path := choose_project(self._window):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> tuple[Origin, Project]:
            # In this order, a save from elsewhere between the two is noticed.
            return Origin.as_it_is(path.absolute()), open_project(path)

        if self.may_close() and (found := self._do(read, "opened")):
            origin, project = found
            self._adopt(project, origin)
            remember(None, path)

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        return self._ask_where_to_save(self.path or unused_name(self.name, SUFFIX))

    def may_close(self) -> bool:
        self._window.setFocus()  # ends any typing
        if not self.is_modified:
            return True
        answer = QMessageBox.question(
            self._window,
            "Tonewright",
            "This project has changes that are not saved. Save them?",
            _Button.Save | _Button.Discard | _Button.Cancel,
            _Button.Save,
        )
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def close(self) -> None:
        self._autosave.blockSignals(True)
        self._thread.submit(self._copy.discard).result()

    def offer_recovery(self) -> bool:
        """Whether work was recovered."""
        if (copy := Copy.left_behind()) is None:
            return False
        origin = origin_of(copy.path)
        name = quoted(origin.path.stem) if origin else "an untitled project"
        message = (
            f"Tonewright stopped with unsaved work on {name}, last kept on "
            f"{copy.saved_at:%d %B at %H:%M}."
        )
        if origin and origin.is_overwritten():
            message += (
                f" {name} may hold newer work, so it will be left as it is. What you recover "
                "opens as a separate, untitled project."
            )
            origin = None
        box = QMessageBox(
            QMessageBox.Icon.Question, "Tonewright", message, _Button.Discard, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        recover = box.addButton("Recover", QMessageBox.ButtonRole.AcceptRole)
        box.setEscapeButton(box.addButton("Ask next time", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(recover)
        box.exec()
        if box.clickedButton() is recover and (
            found := self._do(partial(open_project, copy.path), "recovered")
        ):
            self._adopt(found, origin)
            self._saved = None
            self._copy = copy
            self.changed.emit()
            return True
        if box.standardButton(box.clickedButton()) == _Button.Discard:
            copy.discard()
        else:
            copy.release()
        return False

    def _adopt(self, project: Project, origin: Origin | None) -> None:
        self._settle(project, origin)
        self._session.reset(project)
        steps = (Step.RATINGS_MODEL, Step.CONTOUR_MODEL, Step.MULTIVERSE, Step.LANDMARKS)
        inputs = project.ratings, project.contours, project.stimuli.rows
        shown = [step for step in steps if project.result(step)] + [
            step
            for step, held in zip(
                (Step.RATINGS, Step.RECORDINGS, Step.STIMULI), inputs, strict=True
            )
            if held
        ]
        self._session.step_requested.emit(next(iter(shown), None))
        self.adopted.emit()

    def _ask_where_to_save(self, proposed: Path) -> bool:
        kinds = {SUFFIX: "Tonewright project"}
        path = choose_new_file(self._window, "Save the project", proposed, kinds)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        self._window.setFocus()
        origin = self._origin
        if not (origin and is_same_file(path, origin.path) and origin.is_overwritten()):
            return self._write(path)
        answer = ask_about_clash(
            self._window,
            f"{quoted(path.name)} has been changed since this window opened or saved it, perhaps "
            "in another window or on another computer. Replacing it would lose those changes.",
        )
        if answer is Clash.RENAME:
            return self._ask_where_to_save(unused_path(path.parent, path.stem, SUFFIX))
        return answer is Clash.REPLACE and self._write(path)

    def _write(self, path: Path) -> bool:
        def write() -> Origin:
            save_project(project, path)
            return Origin.as_it_is(path)

        project = self._worked_out()
        if (origin := self._do(write, "saved")) is None:
            return False
        self._settle(project, origin)
        remember(None, path)
        self._on_change()
        return True

    def _settle(self, project: Project, origin: Origin | None) -> None:
        self._saved = self._copied = project
        self.path = origin.path if origin else None
        self._checksum = origin.checksum if origin else ""
        self.autosave_failure = ""
        self._thread.submit(self._copy.discard)

    def _do[Answer](self, work: Callable[[], Answer], verb: str) -> Answer | None:
        try:
            return waiting_for(self._thread.submit(work))
        except InputError as error:
            warn(self._window, f"The project was not {verb}. {error}")
            return None

    def _worked_out(self) -> Project:
        """With its study scored here, since the thread that saves must only read it."""
        project = self._session.project
        for step in Step:
            project.revision(step)
        return project

    def _on_change(self) -> None:
        if self._session.project is not self._copied and not self._autosave.isActive():
            self._autosave.start()
        self.changed.emit()

    def _write_copy(self) -> None:
        project = self._worked_out()
        origin = self._origin
        copy = self._copy
        self._copied = project

        def write() -> float:
            start = time.monotonic()
            copy.write(project, origin)
            return time.monotonic() - start

        if self.is_modified:
            self._thread.submit(write).add_done_callback(self._autosaved.emit)
        else:
            self._thread.submit(copy.discard)

    def _note_autosave(self, done: Future[float]) -> None:
        error = done.exception()
        self.autosave_failure = f"Autosave has failed. {explain(error)}" if error else ""
        if not error:
            wait_ms = max(1000 * _IDLE_SHARE * done.result(), _SOONEST_AUTOSAVE_MS)
            self._autosave.setInterval(round(wait_ms))
        self.changed.emit()
