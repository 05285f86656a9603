import miniaudio
import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QSettings
from PySide6.QtGui import QGuiApplication

from core.project.anonymity import anonymised
from core.project.file import recovery
from core.project.file.archive import open_project, save_project
from core.project.state import Project
from gui.window import Window
from tests.gui.person import Person
from tests.projects import assert_alike


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / ".unsaved")
    QCoreApplication.setOrganizationName("Tonewright tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / ".qt"))
    made = Window()

    def leave(_):
        """Whatever a test has done in the window must also survive a save."""
        project = made.session.project
        path = tmp_path / ".left.tonewright"
        made.project_files._adopt(Project(), None)
        save_project(project, path)
        assert_alike(anonymised(project), open_project(path))

    qtbot.addWidget(made, before_close_func=leave)
    with qtbot.waitActive(made):
        made.show()
    yield made
    # Without a display, Qt frees what was copied only after Python has ended, and crashes.
    QGuiApplication.clipboard().clear()


@pytest.fixture
def person(window, qtbot):
    return Person(window, qtbot)


@pytest.fixture
def played(monkeypatch):
    """The samples of each sound that is played."""
    sounds = []

    class Loudspeaker:
        def __init__(self, *_):
            self.close = lambda: None

        def start(self, stream):
            sounds.append(np.frombuffer(stream.send(10**6), np.float32))

    monkeypatch.setattr(miniaudio, "PlaybackDevice", Loudspeaker)
    return sounds
