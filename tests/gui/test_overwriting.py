"""No save puts older work over newer work, unless the user says so."""

import os
from contextlib import contextmanager

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from core.phonology.stimuli.stimulus_list import Stimuli
from core.project.file import recovery
from core.project.file.archive import open_project, save_project
from core.project.state import Project
from core.project.steps import Step
from gui.window import Window
from tests.gui.person import Person
from tests.making import write_csv

CTRL = Qt.KeyboardModifier.ControlModifier
FIRST = "ma˥˥"
MINE = "pa˥˥"
THEIRS = "ta˥˥"


@contextmanager
def answering(*buttons, path=None):
    """Presses whichever of these buttons is offered, or else the default. Gives what was read."""
    read = []

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            read.append(dialog.text())
            named = (b for b in dialog.buttons() if b.text().replace("&", "") in buttons)
            (next(named, None) or dialog.defaultButton() or dialog.escapeButton()).click()
        elif isinstance(dialog, QFileDialog) and dialog.property("is_answered"):
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            dialog.setProperty("is_answered", True)
            if path:
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            QTimer.singleShot(0, dialog.accept)

    timer = QTimer(interval=50)
    timer.timeout.connect(answer)
    timer.start()
    try:
        yield read
    finally:
        timer.stop()


def items_in(path):
    return {row[0] for row in open_project(path).stimuli.rows}


def turn_to(person):
    with person.qtbot.waitActive(person.window):
        person.window.activateWindow()


def add_item(person, text):
    turn_to(person)
    person.go_to(Step.STIMULI)
    sheet = person.window.page.sheet
    person.select(sheet, len(person.window.session.project.stimuli.rows))
    sheet.setFocus()
    person.write(f"{text}\n")


def save(person):
    turn_to(person)
    person.press("s", CTRL, person.window)


def crash(person):
    """Leaves the autosaved copy as a killed program would."""
    project_files = person.window.project_files
    person.qtbot.waitUntil(project_files._copy.path.exists, timeout=20_000)
    project_files._copy.release()
    project_files._copy = recovery.Copy()
    person.window.session.reset(Project())
    project_files._adopt(Project(), None)


@pytest.fixture
def other(window, qtbot):
    """Someone at a second window."""
    made = Window()
    qtbot.addWidget(made, before_close_func=lambda _: made.project_files._adopt(Project(), None))
    with qtbot.waitActive(made):
        made.show()
    return Person(made, qtbot)


@pytest.fixture
def path(person, tmp_path):
    """Open in the first window, with an item that is not saved yet."""
    save_project(Project(Stimuli(((FIRST,),))), made := tmp_path / "study.tonewright")
    person.drop(made)
    add_item(person, "pa55")
    return made


def save_an_item(other, path):
    other.drop(path)
    add_item(other, "ta55")
    save(other)
    assert items_in(path) == {FIRST, THEIRS}


@pytest.mark.parametrize("way", [save, lambda person: person.window.close()], ids=["save", "close"])
def test_the_default_buttons_keep_the_work_of_both_windows(path, person, other, way):
    save_an_item(other, path)
    with answering():
        way(person)
    assert items_in(path) == {FIRST, THEIRS}
    assert items_in(path.with_stem("study 2")) == {FIRST, MINE}


def test_save_as_onto_the_same_file_asks_too(path, person, other):
    save_an_item(other, path)
    with answering("Yes", "Cancel", path=path.parent / ".." / path.parent.name / path.name) as read:
        assert not person.window.project_files.save_as()
    assert "has been changed since this window opened" in read[-1]
    assert items_in(path) == {FIRST, THEIRS}
    assert person.window.isWindowModified()


def test_the_other_windows_work_is_replaced_on_request(path, person, other):
    save_an_item(other, path)
    with answering("Replace it") as read:
        save(person)
        add_item(person, "ka55")
        save(person)
    assert len(read) == 1
    assert items_in(path) == {FIRST, MINE, "ka˥˥"}


def test_a_new_date_alone_raises_no_question(path, person):
    os.utime(path, (1e9, 1e9))
    with answering("Cancel"):
        save(person)
    assert items_in(path) == {FIRST, MINE}


def test_a_copy_that_was_put_off_does_not_replace_later_work(path, person, window, other):
    crash(person)
    with answering("Ask next time"):
        other.window.project_files.offer_recovery()
    save_an_item(other, path)
    with answering(path=path.with_stem("recovered")) as read:
        assert window.project_files.offer_recovery()
        window.close()
    assert items_in(path) == {FIRST, THEIRS}
    assert items_in(path.with_stem("recovered")) == {FIRST, MINE}
    assert "may hold newer work" in read[0]


def test_recovered_work_does_not_replace_what_is_saved_afterwards(path, person, window, other):
    crash(person)
    with answering():
        assert window.project_files.offer_recovery()
    save_an_item(other, path)
    with answering():
        save(person)
    assert items_in(path) == {FIRST, THEIRS}
    assert items_in(path.with_stem("study 2")) == {FIRST, MINE}


def test_recovered_work_goes_back_to_a_file_that_is_unchanged(path, person, window):
    crash(person)
    with answering():
        assert window.project_files.offer_recovery()
        save(person)
    assert items_in(path) == {FIRST, MINE}


def test_an_untitled_project_is_offered_a_name_that_is_free(person, other, tmp_path):
    add_item(other, "ta55")
    with answering(path=tmp_path / "Untitled"):
        save(other)
    add_item(person, "pa55")
    with answering("Yes"):  # some systems' dialogs have Replace as the default
        save(person)
    assert items_in(tmp_path / "Untitled.tonewright") == {THEIRS}
    assert items_in(tmp_path / "Untitled 2.tonewright") == {MINE}


@pytest.mark.parametrize(
    ("step", "opened"),
    [(Step.STIMULI, "data/mine.csv"), (Step.RATINGS, "data/mine.csv"), (Step.RATINGS, "data")],
)
def test_an_export_does_not_replace_a_file_that_was_read(person, window, tmp_path, step, opened):
    (tmp_path / "data").mkdir()
    rows = [["participant", "item", "rating"], ["P1", "ma55", 3], ["P2", "pa55", 4]]
    before = (source := write_csv(tmp_path / "data/mine.csv", rows)).read_bytes()
    person.go_to(step)
    person.drop(tmp_path / opened)
    add_item(person, "ta55")
    with answering("Yes", "Cancel", path=source):
        person.click("Export")
    assert source.read_bytes() == before
    with answering("Yes", "Replace it", path=source):
        person.click("Export")
    assert source.read_bytes() != before
