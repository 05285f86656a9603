import numpy as np
import pytest

from core.contours.description.rises_table import rises_of_table
from core.contours.model.simulation import simulate_rises
from core.errors import InputError
from tests.making import frame_of, table_of

TIMES = ["syllable_ms", "vowel_onset_ms", "interval_ms", "L_ms", "H_ms"]


@pytest.fixture
def frame():
    return frame_of(simulate_rises([0.8, 1.25], 10))


def in_seconds(frame, suffix):
    scaled = frame.assign(**{name: frame[name] / 1000 for name in TIMES})
    return scaled.rename(columns={name: name.replace("_ms", suffix) for name in TIMES})


@pytest.mark.parametrize("suffix", ["_s", " (s)", ""])
def test_seconds_give_the_same_rises_as_milliseconds(frame, suffix):
    expected, found = (rises_of_table(table_of(f)) for f in (frame, in_seconds(frame, suffix)))
    np.testing.assert_allclose(found.durations_ms, expected.durations_ms)
    np.testing.assert_allclose(found.observed, expected.observed)


def test_only_rows_whose_status_is_ok_count(frame):
    frame = frame.astype(object).assign(status="OK")
    frame.loc[:4, ["status", "L_ms"]] = "creaky", "?"
    rises = rises_of_table(table_of(frame))
    assert len(rises) == len(frame) - 5
    assert "5 rows" in rises.notes[0].text()


def test_the_speakers_are_found_under_a_longer_header_or_said_to_be_missing(frame):
    assert rises_of_table(table_of(frame.rename(columns={"speaker": "Speaker name"}))).speakers == (
        "S1",
        "S2",
    )
    assert "one voice" in rises_of_table(table_of(frame.drop(columns="speaker"))).notes[0].text()


def test_anchoring_to_the_syllable_needs_no_vowel_onsets(frame):
    table = table_of(frame.drop(columns=["vowel_onset_ms", "interval_ms"]))
    syllable, onset, interval = rises_of_table(table, anchor_to_syllable=True).durations_ms
    assert not onset.any()
    np.testing.assert_array_equal(interval, syllable)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f[:19], "19 usable tokens.*at least 20"),
        (lambda f: f.drop(columns="H_ms"), "no column “H_ms”"),
        (lambda f: f.drop(columns="interval_ms"), "no column “interval_ms”.*anchor"),
        (lambda f: f.assign(M_hz=["big", *f.M_hz[1:]]), "row 2, column “M_hz”: “big” is not a"),
        (lambda f: f.assign(syllable_ms=[0, *f.syllable_ms[1:]]), "row 2.*not a duration above 0"),
        (lambda f: f.assign(H_ms=f.H_ms + 9000), "row 2, column “H_ms”.*far outside"),
        (lambda f: f.assign(M_hz=[572, *f.M_hz[1:]]), "row 2.*“572.0” is many times"),
        (lambda f: f.assign(M_hz=-f.M_hz), "M is not above 0"),
        (lambda f: in_seconds(f, "_ms"), "look like seconds, not ms"),
    ],
)
def test_unusable_measurements_are_refused_with_the_cause(frame, change, message):
    with pytest.raises(InputError, match=rf"study\.csv.*{message}"):
        rises_of_table(table_of(change(frame)))
