import pandas as pd
from PySide6.QtCore import Qt

from core.contours.model.simulation import simulate_rises
from core.project.state import Step
from tests.gui.person import column, titles
from tests.making import write_corpus, write_csv


def test_from_recordings_to_a_fit(person, window, qtbot, tmp_path):
    folder = write_corpus(tmp_path / "takes", tokens=25)
    (folder / "take24.wav").write_text("not a sound")
    person.choose_file("New study from a folder", folder)
    recordings = window.page
    assert (recordings.tier.currentText(), recordings.tone.currentText()) == (
        "phones",
        "2 (25 tokens)",
    )
    person.click("Measure")
    person.wait()
    landmarks = window.page
    assert "24 of 25 tokens of tone 2 measured, as rises" in person.reads()
    assert landmarks.problems.item(0).text().startswith("take24.wav cannot be read as a sound")
    qtbot.keyClick(landmarks.tokens, Qt.Key.Key_Down)
    assert "ma2 in take01.wav" in titles(landmarks.token)[0]
    assert titles(landmarks.overview) == ["All 24 measured contours, up to H"]
    person.choose_file("Save table", tmp_path / "tokens.csv")
    assert len(pd.read_csv(tmp_path / "tokens.csv")) == 25

    person.go_to(Step.CONTOUR_MODEL)
    model = window.page
    person.click("Settings")
    person.pick(model.intervals, "none")
    person.click("Fit")
    person.wait()
    assert "24 tokens from 1 speaker" in person.reads()
    assert [title.split(":")[0] for title in titles(model.agreement)] == [
        "Start, L",
        "End, H",
        "Size, M",
    ]
    assert titles(model.search) == ["The search (simulated annealing)"]

    person.go_to(Step.RECORDINGS)
    person.pick(recordings.tone, "3")
    assert person.state(Step.LANDMARKS) == person.state(Step.CONTOUR_MODEL) == "out of date"
    person.click("Measure")
    person.wait()
    assert "has 0 usable tokens" in person.reads()
    assert not person.button("Fit").isEnabled()


def test_a_dropped_table_of_measurements_is_recognised_fitted_and_remembered(
    person, window, qtbot, tmp_path
):
    person.drop(write_csv(tmp_path / "rises.csv", simulate_rises([0.8, 1.25], 40)))
    assert "240 tokens from 2 speakers" in person.reads()
    person.click("Fit")
    person.wait_to_read("Resampling")
    qtbot.waitUntil(lambda: bool(titles(window.page.search)))
    assert person.state(Step.CONTOUR_MODEL) == "running"
    person.wait()
    assert "The contour aims to start at" in person.reads()
    assert column(window.page.estimates, 1)[-3:] == ["w_L", "range_S1", "range_S2"]
    assert " to " in column(window.page.estimates, 3)[0]
    person.go_to(None)
    assert window.page.recent.item(0).text().startswith("rises.csv")
