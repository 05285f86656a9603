"""Waiting for a short piece of work, while the window goes on drawing but takes no input."""

from concurrent.futures import Future

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QGuiApplication


def waiting_for[Answer](work: Future[Answer]) -> Answer:
    loop = QEventLoop()
    poll = QTimer(interval=10)
    poll.timeout.connect(lambda: loop.quit() if work.done() else None)
    poll.start()
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    QGuiApplication.restoreOverrideCursor()
    poll.stop()
    return work.result()
