import os

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from core.contours.corpus.textgrids import read_tiers
from core.contours.model.simulation import simulate_rises
from core.project.steps import Step
from tests.gui.person import LEFT, PATIENCE_MS, PLAIN, column, on_screen, titles
from tests.making import write_corpus, write_csv, write_textgrid, write_utterance

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def folder(tmp_path):
    return write_corpus(tmp_path / "takes", tokens=25)


@pytest.fixture
def landmarks(person, window, folder):
    person.drop(folder)
    person.click("Measure")
    person.wait()
    person.pick(window.page.tokens.order, "in the order")
    person.select(window.page.tokens.tokens, 0)
    return window.page


def first_token(window):
    return window.session.project.reviewed.tokens[0]


def test_a_folder_is_measured_but_for_a_broken_sound(person, window, folder, tmp_path):
    (folder / "take24.wav").write_text("not a sound")
    person.choose_file("New study from a folder", folder)
    person.click("Measure")
    person.wait()
    assert "24 of 25 tokens of tone 2 measured, as rises" in person.reads()
    person.open_tab("Method and problems")
    problem = window.page.method.problems.item(0).text()
    assert problem.startswith("take24.wav cannot be read as a sound")
    person.choose_file("Save table", tmp_path / "tokens.csv")
    assert len(pd.read_csv(tmp_path / "tokens.csv")) == 25


def test_measured_tokens_are_fitted_until_their_context_changes(landmarks, person, window):
    person.go_to(Step.CONTOUR_MODEL)
    model = window.page
    person.click("Settings")
    person.pick(model.intervals, "none")
    person.click("Fit")
    person.wait()
    assert "25 tokens from 1 speaker" in person.reads()
    assert titles(model.estimates.plot) == ["Start, L", "End, H", "Size, M", "Slope"]
    keep_only_obstruent_onsets(person, window)
    assert person.state(Step.CONTOUR_MODEL) == "out of date"


def keep_only_obstruent_onsets(person, window):
    person.go_to(Step.RECORDINGS)
    person.open_tab("Context")
    person.pick(window.page.context.onset, "obstruent")


def test_a_context_that_no_token_has_leaves_nothing_to_fit(landmarks, person, window):
    keep_only_obstruent_onsets(person, window)
    person.go_to(Step.LANDMARKS)
    assert "outside the chosen context (25)" in person.reads()
    assert ": 0 usable tokens" in person.reads()
    assert not person.button("Fit").isEnabled()


def test_a_dragged_landmark_is_marked_as_such(landmarks, person, window):
    plot = landmarks.tokens.plot
    before = first_token(window).landmarks
    person.drag(plot, plot.f0_axes, (before.L_ms, before.H_hz), (before.L_ms + 30, before.H_hz))
    moved = first_token(window).landmarks
    assert moved.L_ms == pytest.approx(before.L_ms + 30, abs=3)
    assert moved.M_hz < before.M_hz - 5
    assert column(landmarks.tokens.tokens, 1)[0] == "L and H by hand"


@pytest.mark.parametrize(("modifier", "steps_ms"), [(PLAIN, (0, -5)), (SHIFT, (-5, 0))])
def test_an_arrow_moves_a_landmark_and_can_be_undone(landmarks, person, window, modifier, steps_ms):
    before = first_token(window).landmarks
    person.press(Qt.Key.Key_Left, modifier)
    moved = first_token(window).landmarks
    assert (moved.L_ms - before.L_ms, moved.H_ms - before.H_ms) == pytest.approx(steps_ms)
    person.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert first_token(window).landmarks == before
    assert landmarks.tokens.tokens.selected_rows() == [0]


def test_a_moved_landmark_outlasts_an_edit_in_praat(landmarks, person, window, qtbot, folder):
    person.press(Qt.Key.Key_Left, SHIFT)
    moved = first_token(window).landmarks
    grid = folder / "take00.TextGrid"
    phones = [[one.start_s, one.end_s, one.label] for one in read_tiers(grid, "")["phones"]]
    phones[2][1] = phones[3][0] = phones[3][0] - 0.02
    write_textgrid(grid, {"phones": phones})
    os.utime(grid, (1, 1))
    QApplication.sendEvent(window, QEvent(QEvent.Type.ActivationChange))
    qtbot.waitUntil(lambda: first_token(window).landmarks != moved, timeout=PATIENCE_MS)
    person.wait()
    assert first_token(window).landmarks.L_ms == pytest.approx(moved.L_ms + 20)
    assert person.state(Step.LANDMARKS) == "ready"


@pytest.fixture
def with_a_level_token(person, window, tmp_path):
    """Its fourth token, of a second speaker, does not rise."""
    write_corpus(tmp_path / "takes" / "S1", tokens=3)
    write_utterance(tmp_path / "takes" / "S2" / "level", size_hz=0)
    person.drop(tmp_path / "takes")
    person.click("Measure")
    person.wait()
    return window.page.tokens


def test_tokens_are_filtered_by_speaker_and_status(with_a_level_token, person):
    tab = with_a_level_token
    person.pick(tab.filter.choices["status"], "no rise")
    assert column(tab.tokens, 2) == ["S2/level.wav"]
    assert "F0 moves by less than half a semitone" in person.reads()
    person.pick(tab.filter.choices["speaker"], "S1")
    assert "No token is of all these kinds" in person.reads()
    person.pick(tab.filter.choices["status"], "any")
    assert len(column(tab.tokens, 2)) == 3


def test_moving_h_on_a_rejected_token_makes_no_data_of_its_l(with_a_level_token, person, window):
    person.pick(with_a_level_token.filter.choices["status"], "no rise")
    person.press(Qt.Key.Key_Left, widget=with_a_level_token.tokens)
    assert window.session.project.reviewed.tokens[3].landmarks is None
    assert "Drag the other one too" in person.reads()


def test_tokens_are_played_accepted_and_excluded_by_key_and_exported(
    landmarks, person, window, tmp_path, played
):
    for key in (Qt.Key.Key_Space, Qt.Key.Key_A, Qt.Key.Key_X):
        person.press(key)
    assert len(played[0]) == pytest.approx(16 * (130 + 320 + 130), abs=20)
    assert column(landmarks.tokens.tokens, 1)[:3] == ["accepted", "excluded by hand", "ok"]
    assert "in take02.wav" in person.reads()
    person.choose_file("Save table", tmp_path / "tokens.csv")
    assert list(pd.read_csv(tmp_path / "tokens.csv").review[:2]) == ["accepted", "bad tracking"]
    person.choose_file("Save TextGrids", tmp_path)
    assert len(list((tmp_path / "TextGrids with L and H").iterdir())) == 25


def test_an_octave_error_is_mended_by_a_candidate_or_by_a_range(landmarks, person, window, qtbot):
    tab = landmarks.tokens
    right = first_token(window).landmarks
    tab.range.show_range((60, 150))
    person.press(Qt.Key.Key_T)
    assert first_token(window).landmarks.L_hz == pytest.approx(right.L_hz / 2, rel=0.03)
    person.press(Qt.Key.Key_C)
    for _ in range(3):
        contour = first_token(window).contour
        wrong = np.flatnonzero(
            (contour.f0_hz < 150) & (contour.time_ms >= 0) & (contour.time_ms < 310)
        )
        if len(wrong):
            frame = wrong[len(wrong) // 2]
            place = on_screen(
                tab.plot, tab.plot.f0_axes, contour.time_ms[frame], 2 * contour.f0_hz[frame]
            )
            qtbot.mouseClick(tab.plot.viewport(), LEFT, pos=place)
    assert first_token(window).landmarks.M_hz == pytest.approx(right.M_hz, abs=2)
    assert first_token(window).review.text() == "F0 by hand"
    person.press(Qt.Key.Key_R)
    assert first_token(window).landmarks == right


def test_a_click_in_the_overview_opens_that_token(landmarks, person, window, qtbot):
    person.open_tab("Overview")
    plot = landmarks.overview.plot
    last = window.session.project.reviewed.tokens[-1].landmarks
    for choice, text in {"by": "tone", "time": "normalised", "pitch": "semitones"}.items():
        person.pick(getattr(landmarks.overview, choice), text)
    assert titles(plot)[0].startswith("75 syllables of every tone")
    for choice, text in {"by": "speaker", "time": "real", "pitch": "Hz"}.items():
        person.pick(getattr(landmarks.overview, choice), text)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=on_screen(plot, plot.axes, last.H_ms, last.H_hz))
    assert "in take24.wav" in person.reads()


@pytest.fixture
def fitted_table(person, window, tmp_path):
    person.drop(write_csv(tmp_path / "rises.csv", simulate_rises([0.8, 1.25], 40)))
    assert "240 tokens from 2 speakers" in person.reads()
    person.click("Fit")
    person.wait()
    return window.page


def test_a_dropped_table_is_fitted_and_remembered(fitted_table, person, window):
    assert "In these 2 speakers, the contour aims to start at" in person.reads()
    assert column(fitted_table.estimates.estimates, 1)[-3:] == ["w_L", "range_S1", "range_S2"]
    assert " to " in column(fitted_table.estimates.estimates, 3)[0]
    person.open_tab("Residuals")
    assert column(fitted_table.agreement.sigma, 0) == ["L (ms)", "H (ms)", "M (Hz)"]
    person.go_to(None)
    assert window.page.recent.item(0).text().startswith("rises.csv")


def test_the_targets_are_tested(fitted_table, person):
    person.click("Which targets")
    person.wait()
    assert "These data need a target for the slope, the size" in person.reads()


def test_speakers_are_fitted_apart_and_compared(fitted_table, person):
    person.open_tab("Speakers and conditions")
    person.pick(fitted_table.by, "speaker")
    person.click("Fit")
    person.wait()
    groups = fitted_table.groups
    assert column(groups.table, 0) == ["S1 (120 tokens)", "S2 (120 tokens)", "S2 − S1"]
    person.pick(groups.sets, "weights")
    assert [title.partition(",")[0] for title in titles(groups.plot)] == ["Slope", "End", "Start"]
    assert all("How costly" in axes.toolTip() for axes in groups.plot.all_axes())


def test_sliders_redraw_the_rise_with_no_data(person, window):
    person.go_to(Step.EXPLORE)
    page = window.page
    person.press(Qt.Key.Key_End, widget=page.sliders[7])
    slow = page.plot.contour.yData[-1]
    person.press(Qt.Key.Key_Home, widget=page.sliders[7])
    assert page.plot.contour.yData[-1] < slow - 15
    assert sum(page.plot.bars.opts["width"]) == pytest.approx(100)
    person.press(Qt.Key.Key_Home, widget=page.sliders[4])
    assert "spans 75 Hz" in person.reads()


def test_the_example_is_synthesised_with_its_speakers_and_rates(person, window):
    person.click("Example: synthesised")
    person.wait()
    assert "In the synthesised example: 300 recordings, of 4 speakers" in person.reads()
    person.open_tab("Files and speakers")
    assert set(column(window.page.files.files, 2)) == {"fast", "normal", "slow"}
