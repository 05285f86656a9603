"""Saying what another lab's tiers hold, on the Recordings page."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.project.steps import Step
from tests.making import read_sound, write_sound, write_textgrid, write_utterance


@pytest.fixture
def folder(tmp_path):
    """One rise from 0.55 to 0.73 s, which its author marked from 0.5 to 0.72."""
    write_utterance(tmp_path / "lab" / "a")
    tiers = {
        "vowels": [(0.19, 0.4, "V1"), (0.49, 0.7, "V2"), (0.79, 1, "V3"), (1, 1.1, "")],
        "accents": [(0.1, 0.4, "flat"), (0.4, 0.7, "up")],
        "marks": [(0.5, "L"), (0.72, "H")],
    }
    write_textgrid(tmp_path / "lab" / "a.TextGrid", tiers)
    return tmp_path / "lab"


def ticked(tones):
    items = map(tones.item, range(tones.count()))
    return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


def measure_up(person, labels):
    person.pick(labels.tier, "accents")
    for text in {"up (1)"} ^ {*ticked(labels.tones)}:
        person.tick(labels.tones, labels.tones.findItems(text, Qt.MatchFlag.MatchExactly)[0])
    person.click("Measure")
    person.wait()
    (token,) = person.window.session.project.reviewed.tokens
    return token.landmarks.L_ms, token.landmarks.H_ms


def test_lexical_tones_are_proposed(person, window, tmp_path):
    write_utterance(tmp_path / "takes" / "a")
    person.drop(tmp_path / "takes")
    assert window.page.labels.tier.currentText() == "phones"
    assert ticked(window.page.labels.tones) == ["2 (1)"]
    assert "check the tier" not in person.reads()


def test_unknown_labels_are_asked_about_and_measured(person, window, folder):
    person.drop(folder)
    assert "check the tier and the labels" in person.reads()
    assert window.page.labels.tier.currentText() == "accents"
    assert measure_up(person, window.page.labels) == pytest.approx((150, 330), abs=10)


def test_our_marks_are_compared_with_the_users(person, window, folder):
    person.drop(folder)
    measure_up(person, window.page.labels)
    assert "H is within 25 ms of that mark in 100% and its L in 0%" in person.reads()


def test_the_users_own_marks_are_used_as_they_are(person, window, folder):
    person.drop(folder)
    person.pick(window.page.labels.use, "use them")
    assert measure_up(person, window.page.labels) == pytest.approx((100, 320))


def test_the_channel_can_be_changed(person, window, folder, tmp_path):
    write_utterance(tmp_path / "other", high_s=0.27)
    write_sound(folder / "a.wav", read_sound(folder / "a.wav"), read_sound(tmp_path / "other.wav"))
    person.drop(folder)
    labels = window.page.labels
    first_ms = measure_up(person, labels)[1]
    person.go_to(Step.RECORDINGS)
    person.pick(labels.channel, "2")
    assert person.state(Step.LANDMARKS) == "out of date"
    np.testing.assert_allclose([first_ms, measure_up(person, labels)[1]], [330, 270], atol=10)


def test_a_sound_dropped_with_its_textgrid_opens_as_a_recording(person, folder):
    person.drop(folder / "a.wav", folder / "a.TextGrid")
    assert person.state(Step.RATINGS) == "empty"
    assert person.button("Measure").isEnabled()


def test_textgrids_are_taken_from_another_folder(person, window, folder, tmp_path):
    (tmp_path / "aligned").mkdir()
    (folder / "a.TextGrid").move_into(tmp_path / "aligned")
    person.drop(folder)
    assert "use a forced aligner" in person.reads()
    person.choose_file("TextGrids elsewhere", tmp_path / "aligned")
    assert measure_up(person, window.page.labels) == pytest.approx((150, 330), abs=10)
