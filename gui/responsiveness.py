"""Keeps Python's own housekeeping from stalling the window."""

import gc
import sys

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication


def keep_responsive(application: QApplication) -> None:
    # Each call into Qt gives up the interpreter's lock, and by default a busy thread keeps it 5 ms.
    sys.setswitchinterval(0.0002)
    # Left alone, the collector walks a whole corpus at any moment, and on any thread, where it must
    # not destroy Qt's objects. Here the young are collected often, and all once the user leaves.
    gc.disable()
    timer = QTimer(application, interval=100)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()
    application.applicationStateChanged.connect(
        lambda state: state == Qt.ApplicationState.ApplicationActive or gc.collect()
    )
