"""The open project and the work under way on it. Every page reads and changes it through here."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.progress import Update
from core.project.actions import Action
from core.project.state import Project, Step, StepState
from gui.recent import remember
from gui.worker import Ticket, Worker


class Session(QObject):
    changed = Signal()
    progressed = Signal(Action, Update)
    step_requested = Signal(Step)

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.messages: dict[Step, str] = {}
        """Why a step's last action failed or was stopped."""
        self._actions: dict[Ticket, Action] = {}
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
        return StepState.NEEDS_ATTENTION if step in self.messages else self.project.state(step)

    def edit(self, **changes: Any) -> None:
        self.set_project(replace(self.project, **changes))

    def set_project(self, project: Project) -> None:
        self.project = project
        self.messages.clear()
        self._announce()

    def start(self, action: Action | None) -> None:
        """Run the action in place of any other on its step, and go to that step's page."""
        if action is None:
            return
        self._drop([ticket for ticket, old in self._actions.items() if old.step is action.step])
        self.messages.pop(action.step, None)
        self._actions[self._worker.submit(action.job)] = action
        self._announce()
        self.step_requested.emit(action.step)

    def cancel(self) -> None:
        """Stop the action that is running."""
        self._drop(list(self._actions)[:1])
        self._announce()

    def reset(self) -> None:
        self._drop(list(self._actions))
        self.set_project(Project())

    def close(self) -> None:
        self._drop(list(self._actions))
        self._worker.stop()

    def _drop(self, tickets: list[Ticket]) -> None:
        for ticket in tickets:
            ticket.cancelled.set()
            del self._actions[ticket]

    def _announce(self) -> None:
        for ticket, action in list(self._actions.items()):
            if not action.is_wanted(self.project):
                self._drop([ticket])
                self.messages[action.step] = f"{action.title} was stopped, as its inputs changed."
        self.changed.emit()

    def _on_progress(self, ticket: Ticket, update: Update) -> None:
        if action := self._actions.get(ticket):
            self.progressed.emit(action, update)

    def _on_success(self, ticket: Ticket, answer: object) -> None:
        if action := self._actions.pop(ticket, None):
            self.project = action.apply(self.project, answer)
            self._announce()
            step = action.destination(answer) if action.destination else action.step
            if step is not action.step:
                self.step_requested.emit(step)
            if action.path:
                remember(step, action.path)

    def _on_failure(self, ticket: Ticket, message: str) -> None:
        if action := self._actions.pop(ticket, None):
            self.messages[action.step] = message
            self._announce()
