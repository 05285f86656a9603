"""The Tones and Alignment pages."""

import zipfile

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from core.contours.model.simulation import simulate_rises
from core.contours.model.variants import Variant
from core.project.file.archive import open_project, save_project
from core.project.steps import Step
from tests.gui.person import column, titles
from tests.making import f0_frame, simulate_f0, write_corpus, write_csv

NAMES = {"S1": "Chan Tai", "S2": "Wong Mei", "S3": "Lee Ho"}


@pytest.fixture
def tones(person, window, tmp_path):
    frame = f0_frame({"1": "55", "2": "15", "3": "11"}, 3)
    frame["speaker"] = frame.speaker.map(NAMES)
    frame["token"] = frame.speaker + frame.token + ".wav"
    frame["remark"] = frame.speaker
    frame.to_csv(tmp_path / "Chan's.csv", index=False)
    person.drop(tmp_path / "Chan's.csv")
    return window.page


def test_a_dropped_table_of_f0_is_charted(tones, person):
    assert "55 for tone 1, 15 for tone 2 and 11 for tone 3" in person.reads()
    person.pick(tones.by, "speaker")
    assert titles(tones.chart.plot) == ["speaker S1", "speaker S2", "speaker S3"]


def test_columns_under_other_headers_are_asked_for(person, window, tmp_path):
    rows = simulate_f0({"1": "55", "2": "11"}, 1)
    rows[0] = ["who", "take", "kind", "when", "height"]
    person.choose_file("New study from a table of F0", write_csv(tmp_path / "f0.csv", rows))
    assert person.state(Step.TONES) == "needs attention"
    for role, header in zip(["speaker", "token", "tone", "time", "f0"], rows[0], strict=True):
        person.pick(window.page.roles[role], header)
    assert "12 tokens of 2 tones from 1 speaker" in person.reads()


def test_f0_is_saved_long_and_wide(tones, person, tmp_path):
    person.pick(tones.scale, "Hz")
    person.choose_file("Save F0, long", tmp_path / "long.csv")
    person.choose_file("Save F0, wide", tmp_path / "wide.csv")
    wide = pd.read_csv(tmp_path / "wide.csv").filter(like="Hz_")
    assert wide.shape == (54, 10)
    assert list(wide.to_numpy().ravel()) == list(pd.read_csv(tmp_path / "long.csv").f0_hz)


def test_a_comparison_reaches_a_report_and_a_project_that_name_no_one(
    tones, person, window, tmp_path
):
    person.open_tab("Compare two")
    person.pick(tones.compare.curves[0], "tone 3")
    person.pick(tones.compare.curves[1], "tone 1")
    said = window.session.project.tone_difference.sentence()
    assert "tone 1 is higher" in said in person.reads()
    save_project(window.session.project, tmp_path / "p.tonewright")
    assert open_project(tmp_path / "p.tonewright").tone_difference.sentence() == said
    person.go_to(Step.REPORT)
    (tmp_path / "out").mkdir()
    person.choose_file("Write report", tmp_path / "out")
    written = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*.[ch]*"))
    assert b"tone 1 is higher" in written
    with zipfile.ZipFile(tmp_path / "p.tonewright") as archive:
        written += b"".join(map(archive.read, archive.namelist()))
    assert [name for name in ("Chan", "Wong", "Lee Ho") if name.encode() in written] == []


def test_recordings_give_tones_and_alignment_less_what_is_excluded(person, window, tmp_path):
    person.drop(write_corpus(tmp_path / "takes", tokens=6))
    person.click("Measure")
    person.wait()
    person.press(Qt.Key.Key_X, widget=window.page.tokens.tokens)
    person.go_to(Step.TONES)
    assert column(window.page.chart.table, 2) == ["6", "5", "6"]
    person.go_to(Step.ALIGNMENT)
    person.pick(window.page.unit, "semitones")
    assert column(window.page.regressions.table, 3) == ["ms", "ms", "st", "st/s"]
    assert "5 tokens from 1 speaker" in person.reads()


def test_a_table_is_mapped_divided_and_led_by_its_best_model(person, window, tmp_path):
    rows = simulate_rises([0.8, 1, 1.25], 15, variant=Variant.FIXED_OFFSETS)
    rows[0][1] = "tempo"
    rows[0][-2] = "peak"
    person.choose_file("New study from a table of meas", write_csv(tmp_path / "r.csv", rows))
    assert not person.button("Fit").isEnabled()
    person.pick(window.page.roles.roles["H"], "peak")
    person.go_to(Step.ALIGNMENT)
    person.pick(window.page.by, "tempo")
    assert set(column(window.page.regressions.table, 0)) == {"fast", "normal", "slow"}
    person.click("Fit")
    person.wait()
    assert "best described by fixed offsets" in person.reads()
    assert column(window.page.estimates.estimates, 1) == ["L_offset", "H_offset", "M"]
