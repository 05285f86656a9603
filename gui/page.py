"""What every step's page has: a title, one main action, its messages, and a hint while empty."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from core.project.action import Action
from core.project.state import Project
from core.project.steps import StepState
from gui.page_list import PageEntry
from gui.session import Session
from gui.widgets.controls import Fold, button
from gui.widgets.text import CAVEAT, Banner, Text, Tint


class Page(QWidget):
    def __init__(
        self,
        entry: PageEntry,
        session: Session,
        verb: str,
        action: Callable[[Project], Action | None] = lambda _: None,
    ) -> None:
        """`action` gives what the main button does, or None while it cannot be done."""
        super().__init__()
        self.step = entry.step
        self.session = session
        self._action = action
        self._drawn: dict[str, object] = {}
        self.main_button = button(verb, self.press)
        self.main_button.setDefault(True)
        self.rename_main_button(verb)
        self.main_button.setMinimumWidth(130)
        self.main_button.setFont(Text(bold=True).font())
        self.message = Banner()
        self.stale = Banner()
        self.hint = Text(size=1.15)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(60)

        self._tools = QHBoxLayout()
        self._tools.addWidget(Text(entry.title, size=1.5, bold=True), 1)
        self._tools.addWidget(self.main_button)
        self._content = QWidget()
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.hint)
        self._stack.addWidget(self._content)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(16, 12, 16, 4)
        self._layout.addLayout(self._tools)
        self._layout.addWidget(self.message)
        self._layout.addWidget(self.stale)
        self._layout.addWidget(self._stack, 1)
        session.changed.connect(self._refresh)

    def add_tool(self, tool: QWidget) -> None:
        self._tools.insertWidget(self._tools.count() - 1, tool)

    def add_button(self, text: str, pressed: Callable[[], object]) -> QPushButton:
        made = button(text, pressed)
        self.add_tool(made)
        return made

    def add_settings(self, settings: QWidget) -> None:
        self._layout.insertWidget(1, settings)
        self.add_tool(Fold(settings))

    def rename_main_button(self, verb: str) -> None:
        self.main_button.setText(verb)
        self.main_button.setShortcut("Ctrl+Return")  # setting the text clears it

    def press(self) -> None:
        self.session.start(self._action(self.session.project))

    def display(self, project: Project) -> str | None:
        """Show the project. If there is nothing to show, return what the user should do next."""
        raise NotImplementedError

    def why_out_of_date(self, project: Project) -> str:
        return "Out of date: the data or the settings have changed since this was computed."

    def caveat(self, project: Project) -> str:
        """What must go with any figure or table that is taken from this page."""
        return "" if self.stale.isHidden() else "Out of date."

    def is_new(self, name: str, value: object) -> bool:
        """Whether `value` has changed since it was last drawn under this name."""
        before = self._drawn.get(name)
        self._drawn[name] = value
        return value is not before

    @property
    def is_running(self) -> bool:
        return self.session.state(self.step) is StepState.RUNNING

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        project = self.session.project
        action = self._action(project)
        busy = {self.step, action and action.step} & {one.step for one in self.session.actions}
        self.main_button.setEnabled(action is not None and not busy)
        self.message.announce(self.session.messages.get(self.step, ""), Tint.BAD)
        stale = self.why_out_of_date(project)
        if action is None:
            stale += " An earlier step needs doing first: see the side bar."
        self.stale.announce(stale if project.is_out_of_date(self.step) else "", Tint.CAUTION)
        hint = self.display(project)
        self.setProperty(CAVEAT, self.caveat(project))
        first = next(iter(self.session.actions), None)
        if first and self.is_running:
            waits = first.step is not self.step
            self.hint.setText(f"Waiting for this to end: {first.title}." if waits else "Working…")
        else:
            self.hint.setText(hint or "")
        self._stack.setCurrentWidget(self._content if hint is None else self.hint)
