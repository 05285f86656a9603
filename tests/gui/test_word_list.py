"""Cutting and naming a recording that has no TextGrid."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.project.steps import Step
from tests.gui.person import column
from tests.making import RATE, write_word_list

WORDS = ["ma2", "na2", "la2", "wa2"]


@pytest.fixture
def cut(person, window, tmp_path):
    (tmp_path / "takes").mkdir()
    write_word_list(tmp_path / "takes" / "list.wav", 4)
    person.drop(tmp_path / "takes" / "list.wav")
    person.click("Cut at the pauses")
    person.wait()
    return window.page.word_list


@pytest.fixture
def named(cut, person, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    person.choose_file("Names from a list", tmp_path / "words.txt")
    person.select(cut.pieces, 1)
    return cut


def pieces(window):
    return window.session.project.word_list.recordings[0].pieces


def test_a_named_list_is_measured_from_copies_of_its_textgrids(named, person, window, tmp_path):
    assert "There is a piece for every word" in person.reads()
    person.choose_file("Write TextGrids", tmp_path)
    assert [path.name for path in (tmp_path / "takes").iterdir()] == ["list.wav"]
    person.click("Measure")
    person.wait()
    tokens = window.session.project.reviewed.tokens
    assert [token.label for token in tokens] == WORDS
    assert [token.landmarks.M_hz for token in tokens] == pytest.approx([60] * 4, abs=8)


def test_names_come_from_the_stimuli_with_repetitions(cut, person):
    person.go_to(Step.STIMULI)
    person.window.page.sheet.setFocus()
    person.write("maa4\nnaa4\n")
    person.go_to(Step.RECORDINGS)
    person.click("Names from the Stimuli")
    assert "Some names must be wrong" in person.reads()
    person.press(Qt.Key.Key_Up, widget=cut.repetitions)
    first, _, second, _ = column(cut.pieces, 0)
    assert column(cut.pieces, 0) == [first, first, second, second]
    person.pick(cut.order, "the whole list")
    assert column(cut.pieces, 0) == [first, second, first, second]
    assert first != second


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("x", ["ma2", "(skipped)", "na2", "la2"]),
        ("j", ["ma2", "na2", "la2"]),
        ("s", [*WORDS, "?"]),
    ],
)
def test_later_names_follow_a_change_that_can_be_undone(named, person, key, names):
    person.press(key)
    assert column(named.pieces, 0) == names
    assert "Some names must be wrong" in person.reads()
    person.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert column(named.pieces, 0) == WORDS


def test_later_names_follow_a_renamed_piece(named, person):
    def answer():
        QApplication.activeModalWidget().setTextValue("ma2")
        QApplication.activeModalWidget().accept()

    QTimer.singleShot(0, answer)
    person.click("Rename")
    assert column(named.pieces, 0) == ["ma2", "ma2", "na2", "la2"]


def test_a_piece_is_heard(named, person, played):
    person.press(Qt.Key.Key_Space)
    assert len(played[0]) / RATE == pytest.approx(0.3, abs=0.04)


def test_an_edge_is_dragged(named, person, window):
    end_s = pieces(window)[1].end_s
    person.drag(named.plot, named.plot.axes, (end_s, 2), (end_s + 0.1, 2))
    assert pieces(window)[1].end_s == pytest.approx(end_s + 0.1, abs=0.01)
