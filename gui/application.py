"""Starts Qt and shows the window."""

import logging
import os
import sys
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import resources
from core.errors import explain
from gui.failures import show_failure
from gui.responsiveness import keep_responsive
from gui.window import Window

_TITLE_BAR = 40


class _Application(QApplication):
    file_opened = Signal(Path)
    """By a double click on macOS, which passes no argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run(arguments: list[str]) -> int:
    application = _Application(arguments)
    is_test = "--self-test" in arguments
    application.setOrganizationName("Tonewright")
    application.setApplicationName("Tonewright self-test" if is_test else "Tonewright")
    application.setApplicationVersion(version("tonewright"))
    application.setDesktopFileName("tonewright")
    application.setWindowIcon(QIcon(str(resources.ICON)))
    _log_to_file()
    keep_responsive(application)
    window = Window()
    sys.excepthook = lambda _kind, error, _trace: show_failure(window, explain(error), error)
    application.file_opened.connect(lambda path: window.open_paths([path]))
    _show_within_screen(window)
    paths = [Path(path).absolute() for path in application.arguments()[1:]]
    if hasattr(sys, "frozen"):
        # In a bundle numba would leave an empty cache folder for each working folder.
        os.chdir(Path.home())
    try:
        if is_test:
            from gui.self_test import SelfTest  # which a usual start need not load

            return SelfTest(window).run()
        if not window.project_files.offer_recovery() and paths:
            window.open_paths(paths)
        return application.exec()
    finally:
        window.session.close()


def _show_within_screen(window: Window) -> None:
    room = window.screen().availableSize()
    if room.width() <= window.width() or room.height() <= window.height() + _TITLE_BAR:
        window.showMaximized()
    else:
        window.show()


def _log_to_file() -> None:
    path = user_log_path("Tonewright", appauthor=False, ensure_exists=True) / "errors.log"
    handler = RotatingFileHandler(path, maxBytes=10**6, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logger = logging.getLogger("tonewright")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
