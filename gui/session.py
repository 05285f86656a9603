"""The open project and the work under way on it. Every page reads and changes it through here."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import InputError, explain
from core.phonology.stimuli.stimulus_list import Stimuli
from core.progress import Update
from core.project.action import Action
from core.project.history import History
from core.project.state import Project
from core.project.steps import Step, StepState
from gui.input_files import remember_sources
from gui.page_list import PAGES
from gui.recent import remember
from gui.worker import Ticket, Worker

_MOMENT_S = 0.015


class Session(QObject):
    changed = Signal()
    progressed = Signal(Action, Update)
    crashed = Signal(str, object)
    step_requested = Signal(object)
    """A step, or None for the start page."""

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.messages: dict[Step, str] = {}
        """Why a step's last action failed or was stopped."""
        self._actions: dict[Ticket, Action] = {}
        self.history = History()
        self._scoring = QTimer(self, singleShot=True)
        self._scoring.timeout.connect(self._score_further)
        self._worker = Worker()
        self._worker.progressed.connect(self._on_progress)
        self._worker.succeeded.connect(self._on_success)
        self._worker.failed.connect(self._on_failure)

    @property
    def actions(self) -> list[Action]:
        """The one that is running, then those that wait."""
        return list(self._actions.values())

    def state(self, step: Step) -> StepState:
        if any(action.step is step for action in self.actions):
            return StepState.RUNNING
        if step in self.messages:
            return StepState.NEEDS_ATTENTION
        return PAGES[step].state(self.project)

    def edit(self, **changes: Any) -> None:
        self.set_project(replace(self.project, **changes))

    def set_project(self, project: Project) -> None:
        self.history.record(self.project, project)
        self._show(project)

    def note(self, **changes: Any) -> None:
        """A change that is no edit: it cannot be undone, and clears no message."""
        self.project = replace(self.project, **changes)
        self._announce()

    def attempt(self, change: Callable[[Project], Project], step: Step = Step.STIMULI) -> None:
        """Make a change that may be refused. The step then says why."""
        try:
            self.set_project(change(self.project))
        except InputError as error:
            self.messages[step] = str(error)
            self._announce()

    def edit_stimuli(self, edit: Callable[[Stimuli], Stimuli]) -> None:
        self.attempt(lambda project: replace(project, stimuli=edit(project.stimuli)))

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def start(self, action: Action | None) -> None:
        """Run the action in place of any other on its step, and go to that step's page."""
        if action is None:
            return
        self._drop([ticket for ticket, old in self._actions.items() if old.step is action.step])
        self.messages.pop(action.step, None)
        self._actions[self._worker.submit(partial(action.run, self.project))] = action
        self._announce()
        if not action.is_quiet:
            self.step_requested.emit(action.step)

    def cancel(self) -> None:
        """Stop the action that is running."""
        self._drop(list(self._actions)[:1])
        self._announce()

    def reset(self, project: Project) -> None:
        self._drop(list(self._actions))
        self.history = History()
        self._show(project)

    def close(self) -> None:
        self._drop(list(self._actions))
        self._scoring.stop()
        self._worker.stop()

    def _show(self, project: Project) -> None:
        self.project = project
        self.messages.clear()
        self._announce()

    def _travel(self, move: Callable[[Project], tuple[Project, Step] | None]) -> None:
        if moved := move(self.project):
            self._show(moved[0])
            self.step_requested.emit(moved[1])

    def _score_for_a_moment(self) -> bool:
        """Typing must not wait behind a fit, so stimuli are scored here, between events."""
        stimuli = self.project.stimuli
        if stimuli.rows:
            stimuli.scored_list.advance(_MOMENT_S)
            if not stimuli.scored_list.is_done:
                self._scoring.start()
                return False
        return True

    def _score_further(self) -> None:
        if self._score_for_a_moment():
            self.changed.emit()

    def _drop(self, tickets: list[Ticket]) -> None:
        for ticket in tickets:
            ticket.cancelled.set()
            del self._actions[ticket]

    def _announce(self) -> None:
        for ticket, action in list(self._actions.items()):
            if not action.is_wanted(self.project):
                self._drop([ticket])
                self.messages[action.step] = f"{action.title} was stopped, as its inputs changed."
        self._score_for_a_moment()
        self.changed.emit()

    def _on_progress(self, ticket: Ticket, update: Update) -> None:
        if action := self._actions.get(ticket):
            if action.comes_in_parts and update.detail is not None:
                self.project = action.apply(self.project, update.detail)
                self.changed.emit()
            self.progressed.emit(action, update)

    def _on_success(self, ticket: Ticket, answer: object) -> None:
        if action := self._actions.pop(ticket, None):
            try:
                project = action.apply(self.project, answer)
            except InputError as error:
                self.messages[action.step] = str(error)
                self._announce()
                return
            if self.history.record(self.project, project):
                self.messages.clear()
                remember_sources(project)
            self.project = project
            self._announce()
            step = action.destination(answer) if action.destination else action.step
            if step is not action.step:
                self.step_requested.emit(step)
            if action.path:
                remember(step, action.path)

    def _on_failure(self, ticket: Ticket, error: Exception) -> None:
        if action := self._actions.pop(ticket, None):
            self.messages[action.step] = message = explain(error)
            self._announce()
            if not isinstance(error, InputError):
                self.crashed.emit(message, error)
