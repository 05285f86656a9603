"""The main window: menus, the side bar, and a page for each step."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPalette
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QMainWindow,
    QStackedWidget,
    QWidget,
)

from core.project.steps import Step
from gui.failures import show_failure
from gui.job_bar import JobBar
from gui.menus import add_menus
from gui.opening import Opener
from gui.page_list import PAGES
from gui.project_files import ProjectFiles
from gui.recording_watcher import Watcher
from gui.session import Session
from gui.side_bar import SideBar
from gui.start_page import StartPage
from gui.widgets.text import Banner, Tint


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.resize(1280, 720)
        self.setMinimumSize(1120, 620)
        self.setAcceptDrops(True)
        self.session = session = Session()
        self.project_files = ProjectFiles(session, self)
        self._autosave = Banner()
        self._opener = opener = Opener(session, self, self.project_files)
        self.side_bar = SideBar(session)
        self.job_bar = JobBar(session)
        self._stack = QStackedWidget()
        # The pages are loaded and built one by one, once the start page is up.
        self._chores: list[Callable[[], object]] = [
            partial(resolve_name, entry.widget) for entry in PAGES.values()
        ]
        self._chores += [partial(self._page_of, step) for step in PAGES]
        self._loading = QTimer(self, interval=50)
        self._loading.timeout.connect(self._do_a_chore)
        self._loading.start()
        self._pages: dict[Step | None, QWidget] = {}

        self.setCentralWidget(QWidget())
        layout = QGridLayout(self.centralWidget())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.side_bar, 0, 0, 3, 1)
        layout.addWidget(self._stack, 0, 1)
        # The tip holds the bar's place, so that no page is laid out afresh as work starts and ends.
        self._tip = QLabel(
            "Point at a heading or a plot for its meaning, and right-click to save it. F1 helps."
        )
        self._tip.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._tip.setContentsMargins(16, 0, 16, 6)
        for widget in (self._tip, self.job_bar):
            layout.addWidget(widget, 1, 1)
        layout.setRowMinimumHeight(1, self.job_bar.sizeHint().height())
        layout.addWidget(self._autosave, 2, 1)
        layout.setRowStretch(0, 1)
        add_menus(self, session, self.project_files, opener, self.side_bar)
        session.crashed.connect(partial(show_failure, self))
        self._watcher = Watcher(session, self)
        self.project_files.adopted.connect(self._watcher.look)
        self.project_files.changed.connect(self._show_name)
        self._show_name()
        self.side_bar.currentRowChanged.connect(self._show_page)
        session.step_requested.connect(self.side_bar.go_to)
        self.side_bar.go_to(None)

    @property
    def page(self) -> QWidget:
        return self._pages[self.side_bar.current_step()]

    def open_paths(self, paths: Sequence[Path]) -> None:
        current = self.side_bar.current_step()
        self._opener.open_all(PAGES[current].opens if current else None, paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.project_files.may_close():
            event.ignore()
            return
        self.project_files.close()
        self.session.close()
        super().closeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        """The user may be coming back from editing a TextGrid in Praat."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._watcher.look()

    def _show_name(self) -> None:
        self.setWindowTitle(f"{self.project_files.name}[*] — Tonewright")
        self.setWindowModified(self.project_files.is_modified)
        self._tip.setVisible(not self.session.actions and not self.session.project.is_empty)
        self._autosave.announce(self.project_files.autosave_failure, Tint.BAD)

    def _do_a_chore(self) -> None:
        self._chores.pop(0)()
        if not self._chores:
            self._loading.stop()

    def _page_of(self, step: Step | None) -> QWidget:
        if step not in self._pages:
            if step is None:
                page: QWidget = StartPage(self._opener)
            else:
                entry = PAGES[step]
                page = resolve_name(entry.widget)(entry, self.session, self._opener)
            self._pages[step] = page
            self._stack.addWidget(page)
        return self._pages[step]

    def _show_page(self) -> None:
        self._stack.setCurrentWidget(self._page_of(self.side_bar.current_step()))
