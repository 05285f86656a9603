"""Recordings that change on the disk while their project is open."""

import copy
import os
from dataclasses import fields

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from core.project.steps import Step
from tests.making import write_corpus


@pytest.fixture
def folder(person, window, tmp_path):
    person.drop(made := write_corpus(tmp_path / "takes", tokens=3))
    window.project_files.path = tmp_path / "study.tonewright"
    assert window.project_files.save()
    return made


def come_back_to(window):
    QApplication.sendEvent(window, QEvent(QEvent.Type.ActivationChange))


def contents(project):
    """All that can be changed in place."""
    records = project.contours, project.contours.corpus
    held = [(one.name, getattr(record, one.name)) for record in records for one in fields(record)]
    return {name: copy.copy(value) for name, value in held if isinstance(value, list | dict)}


def test_new_dates_are_no_edit_and_leave_alone_what_autosave_may_be_reading(
    folder, person, window, qtbot
):
    being_saved = window.session.project
    before = contents(being_saved)
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))
    with qtbot.waitSignal(window.session.changed):
        come_back_to(window)
    person.wait()
    assert contents(being_saved) == before
    assert not window.isWindowModified()
    person.press("z", Qt.KeyboardModifier.ControlModifier, window)
    assert window.session.project.contours is None  # the last edit was the opening


def test_a_missing_sound_leaves_alone_what_autosave_may_be_reading(folder, person, window):
    being_saved = window.session.project
    before = contents(being_saved)
    (folder / "take01.wav").unlink()
    come_back_to(window)
    person.wait_to_read("1 recording, such as take01.wav")
    assert contents(being_saved) == before
    assert person.state(Step.RECORDINGS) == "needs attention"
    assert not window.isWindowModified()


def test_measuring_without_a_sound_offers_to_find_it(folder, person, window):
    person.go_to(Step.LANDMARKS)
    (folder / "take01.wav").unlink()
    person.click("Measure")
    person.wait_to_read("take01.wav is missing")
    person.go_to(Step.RECORDINGS)
    assert "Not found in" in person.reads()
    assert person.button("Find the recordings").isEnabled()
