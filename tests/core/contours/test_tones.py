import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.contours.tones.chart import CurveName, chao_value, chart_of
from core.contours.tones.comparison import difference
from core.contours.tones.from_table import guessed, tracks_of_table
from core.contours.tones.tracks import Scale, f0_at
from core.errors import InputError
from tests.making import f0_frame, simulate_f0, table_of, write_csv, write_utterance

SHAPES = {"1": "55", "2": "35", "3": "214", "4": "51", "5": "33", "6": "242"}


@pytest.fixture(scope="module")
def frame():
    """Its speakers have unequal numbers of tokens."""
    rows = f0_frame(SHAPES, 4)
    return rows[(rows.speaker != "S1") | (rows.token.astype(int) % 3 > 0)]


def tracks_of(frame):
    return tracks_of_table(guessed(table_of(frame)), 10)


def by_hand(frame):
    rows = []
    for (speaker, tone, _), own in frame.groupby(["speaker", "tone", "token"]):
        times = np.linspace(own.time.min(), own.time.max(), 10)
        rows += [(speaker, tone, *one) for one in enumerate(np.interp(times, own.time, own.f0), 1)]
    steps = pd.DataFrame(rows, columns=["speaker", "tone", "step", "hz"])
    steps["log"] = np.log(steps.hz)
    logs = steps.groupby("speaker").log
    steps["z"] = (steps.log - logs.transform("mean")) / logs.transform("std")
    curves = steps.groupby(["speaker", "tone", "step"]).log.mean().groupby("speaker")
    low, high = (steps.speaker.map(one) for one in (curves.min(), curves.max()))
    steps["T"] = 5 * (steps.log - low) / (high - low)
    return steps.groupby(["tone", "step", "speaker"]).mean()


def test_the_chart_equals_one_worked_out_separately(frame, run, tmp_path):
    frame.to_csv(tmp_path / "f0.csv", index=False)
    found = run("tones", tmp_path / "f0.csv")[1]
    expected = by_hand(frame).groupby(["tone", "step"])
    half = stats.t.ppf(0.975, 3) * expected.z.sem()
    np.testing.assert_allclose(found.z, expected.z.mean(), atol=1e-6)
    np.testing.assert_allclose(found.z_high, expected.z.mean() + half, atol=1e-5)
    np.testing.assert_allclose(found.z_low, expected.z.mean() - half, atol=1e-5)
    np.testing.assert_allclose(found["T"], expected["T"].mean(), atol=1e-6)


def test_level_dipping_and_peaking_tones_get_their_chao_values():
    chart = chart_of(tracks_of(f0_frame(SHAPES, 12)), Scale.CHAO, False, None)
    assert {name.tone: chart.chao(curve) for name, curve in chart.curves.items()} == SHAPES


@pytest.mark.parametrize(
    ("levels", "value"),
    [
        ([2.9, 3.1, 2.9, 3.1, 2.95], "33"),
        ([0, 5], "15"),
        ([4.1, 4.8, 0.5], "51"),
        ([np.nan, 1], ""),
    ],
)
def test_a_wobble_is_no_turning_point(levels, value):
    assert chao_value(np.array(levels)) == value


def test_tracks_of_recordings_equal_the_synthesised_f0(run, tmp_path):
    write_utterance(tmp_path / "a")
    found = run("tracks", tmp_path, "--steps", "5")[1]
    rise = found[found.tone == 2]
    np.testing.assert_allclose(rise.time_s, np.linspace(0.49, 0.7, 5))
    np.testing.assert_allclose(
        rise.f0_hz, np.interp(rise.time_s, [0.55, 0.73], [180, 240]), atol=1.5
    )
    logs = np.log2(found.f0_hz)
    np.testing.assert_allclose(found.semitones, 12 * (logs - logs.mean()), atol=1e-6)
    np.testing.assert_allclose(found.z, (logs - logs.mean()) / logs.std(), atol=1e-6)
    assert list(found.tone.unique()) == [1, 2, 3]


def test_a_recording_without_the_measured_tone_is_in_the_tracks(run, tmp_path):
    for name in "ab":
        write_utterance(tmp_path / name)
    grid = tmp_path / "b.TextGrid"
    grid.write_text(grid.read_text().replace("a2", "a4"))
    assert list(run("tracks", tmp_path, "--wide")[1].tone) == [1, 2, 3, 1, 4, 3]


@given(st.lists(st.floats(80, 400) | st.just(np.nan), min_size=2, max_size=30), st.floats(0, 1))
def test_a_step_lies_between_its_frames_and_is_empty_where_the_nearer_is(values, share):
    values = np.array(values)
    at = share * (len(values) - 1)
    (found,) = f0_at(np.array([at]), np.arange(len(values), dtype=float), values, 1.0)
    assert np.isnan(found) == np.isnan(values[int(at + 0.5)]) or abs(at % 1 - 0.5) < 1e-9
    if not np.isnan(found):
        around = values[int(at) : int(at) + 2]
        assert np.nanmin(around) - 1e-9 <= found <= np.nanmax(around) + 1e-9


@pytest.mark.parametrize("blank", ["undefined", "--undefined--", "0", "", None])
def test_no_f0_is_made_up_across_a_gap(frame, blank):
    is_gap = frame.time.between(0.05, 0.15)
    gapped = (
        frame[~is_gap]
        if blank is None
        else frame.assign(f0=frame.f0.astype(str).mask(is_gap, blank))
    )
    tracks = tracks_of(gapped)
    assert np.isnan(tracks.f0_hz[(tracks.times_s > 0.05) & (tracks.times_s < 0.15)]).all()
    assert not np.isnan(tracks.f0_hz[tracks.times_s > 0.16]).any()


@pytest.mark.parametrize(
    "change",
    [
        lambda f: f.assign(time=1000 * f.time),
        lambda f: f.sample(frac=1, random_state=1),
        lambda f: f.assign(word=np.where(f.token.astype(int) % 2, "ma", "lai") + f.tone).drop(
            columns="tone"
        ),
    ],
    ids=["in ms", "shuffled", "tones within words"],
)
def test_a_table_in_another_form_gives_the_same_chart(frame, change):
    usual, other = (chart_of(tracks_of(f), Scale.Z, True, None) for f in (frame, change(frame)))
    assert list(other.curves) == list(usual.curves)
    for one, two in zip(usual.curves.values(), other.curves.values(), strict=True):
        np.testing.assert_allclose(two.band, one.band, atol=1e-9)
        assert two.duration_ms == pytest.approx(one.duration_ms)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.assign(token="x"), "occurs twice in one token"),
        (
            lambda f: f.assign(token="x", time=f.time + f.token.astype(int)),
            "lies far from the rest",
        ),
        (lambda f: f.assign(token=range(len(f))), "most tokens have only one row"),
        (lambda f: f.assign(f0=np.log2(f.f0)), "is no F0 in Hz"),
        (lambda f: f.drop(columns="tone"), "holds the tone"),
    ],
)
def test_a_table_that_cannot_be_of_tokens_is_refused(frame, change, cause):
    with pytest.raises(InputError, match=cause):
        tracks_of(change(frame))


def test_a_difference_is_found_only_where_the_tones_part(run, tmp_path):
    path = write_csv(tmp_path / "f0.csv", simulate_f0({"1": "555", "2": "551"}, 12))
    _, found, notes = run("tones", path, "--compare", "1", "2")
    assert list((found.high < 0) | (found.low > 0)) == [False] * 5 + [True] * 5
    assert "tone 2 is lower" in notes
    assert "from 56% to 100%" in notes


@pytest.mark.parametrize("speakers", [1, 3, 10])
def test_a_simultaneous_band_is_wider_than_one_for_a_single_step(speakers):
    frame = f0_frame({"1": "35", "2": "35"}, speakers)
    chart = chart_of(tracks_of(frame), Scale.Z, False, None)
    gap, _, high = difference(chart, CurveName("1"), CurveName("2")).band
    means = by_hand(frame).z
    gaps = (means["2"] - means["1"]).groupby("step")
    np.testing.assert_allclose(gap, gaps.mean(), atol=1e-9)
    if speakers > 1:
        assert np.all(high - gap > 1.15 * stats.t.ppf(0.975, speakers - 1) * gaps.sem())
    else:
        assert np.all(high > gap)
