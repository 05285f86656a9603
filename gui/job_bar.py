"""Progress, time left and Cancel, at the foot of the window while work runs."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QWidget

from core.progress import TimeLeft, Update
from core.project.action import Action
from gui.session import Session
from gui.widgets.controls import button
from gui.widgets.text import Text

_STEPS = 1000


class JobBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._action: Action | None = None
        self._time_left = TimeLeft()
        self.stage = Text()
        self.remaining = QLabel()
        self.bar = QProgressBar()
        self.bar.setFixedWidth(240)
        self.cancel_button = button("Cancel", session.cancel)
        self.cancel_button.setShortcut(Qt.Key.Key_Escape)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 0, 16, 4)
        layout.addWidget(self.stage, 1)
        for widget in (self.remaining, self.bar, self.cancel_button):
            layout.addWidget(widget)
        session.changed.connect(self._refresh)
        session.progressed.connect(self._show_progress)
        self.hide()

    def _refresh(self) -> None:
        running = next(iter(self._session.actions), None)
        self.setVisible(running is not None)
        if running is not None and running is not self._action:
            self._time_left = TimeLeft()
            self._show_progress(running, Update(0))
        self._action = running

    def _show_progress(self, action: Action, update: Update) -> None:
        stage = f"{action.title}: {update.stage}" if update.stage else action.title
        waiting = "".join(f"  Next: {later.title}." for later in self._session.actions[1:])
        self.stage.say(f"{stage}…{waiting}")
        self.bar.setMaximum(_STEPS if update.fraction else 0)
        self.bar.setValue(round(_STEPS * update.fraction))
        seconds = self._time_left.seconds(update, time.monotonic())
        if seconds is None:
            self.remaining.clear()
        else:
            amount = f"{seconds / 60:.0f} min" if seconds > 90 else f"{max(seconds, 1):.0f} s"
            self.remaining.setText(f"about {amount} left")
