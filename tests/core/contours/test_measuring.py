import numpy as np
import pytest

from core.contours.corpus.opening import open_corpus
from core.contours.description.notes import NoInterval
from core.contours.description.rises import rises_of_measurements
from core.contours.description.rises_table import rises_of_table
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measuring import measure
from core.contours.measurement.selection import Direction, Selection
from core.errors import InputError
from core.progress import unreported
from core.tables.reader import read_table
from tests.making import write_corpus, write_textgrid, write_utterance, write_voice


def measured(pool, folder, tone="2", **options):
    return measure(open_corpus(folder), Selection((tone,), **options), pool, unreported)


def test_known_rises_are_measured_in_a_low_and_a_high_voice(pool, tmp_path):
    write_utterance(tmp_path / "低 voice" / "a", floor_hz=95, size_hz=35)
    write_utterance(tmp_path / "high" / "a", floor_hz=280, size_hz=110)
    found = measured(pool, tmp_path)
    assert [token.speaker for token in found.tokens] == ["high", "低 voice"]
    assert found.ranges_hz["低 voice"][1] < 280 < found.ranges_hz["high"][1]
    for token, size in zip(found.tokens, [110, 35], strict=True):
        marks = token.landmarks
        assert (token.label, token.start_s) == ("ma2", pytest.approx(0.4))
        assert (token.vowel_onset_ms, token.interval_ms) == pytest.approx((90, 300))
        assert (marks.L_ms, marks.H_ms) == pytest.approx((150, 330), abs=10)
        assert marks.M_hz == pytest.approx(size, rel=0.06)


@pytest.mark.parametrize("layout", ["{who}/{rate}", "{rate}/{who}", "audio/{who}/{rate}"])
def test_speakers_are_told_from_rates_among_the_folders(tmp_path, layout):
    for who in ("S1", "S2"):
        for rate in ("fast", "slow"):
            write_utterance(tmp_path / layout.format(who=who, rate=rate) / "a")
    recordings = open_corpus(tmp_path).recordings
    assert len(recordings) == 4
    assert all(one.speaker in ("S1", "S2") and one.speaker in one.name for one in recordings)


def test_measurements_and_their_exported_table_give_the_same_rises(pool, tmp_path):
    for seed, speaker in enumerate(["S10", "S2"]):
        write_corpus(tmp_path / speaker, tokens=11, seed=seed)
    found = measured(pool, tmp_path)
    found.sheet().save(tmp_path / "tokens.csv")
    direct = rises_of_measurements(found)
    exported = rises_of_table(read_table(tmp_path / "tokens.csv"))
    assert direct.speakers == exported.speakers == ("S2", "S10")
    for name in ("durations_ms", "observed", "speaker"):
        np.testing.assert_array_equal(getattr(direct, name), getattr(exported, name))


def test_a_falling_tone_is_measured_as_a_fall(pool, tmp_path):
    write_utterance(tmp_path / "a", floor_hz=250, size_hz=-70)
    found = measured(pool, tmp_path)
    assert found.selection.direction is Direction.FALL
    assert found.tokens[0].landmarks.M_hz == pytest.approx(70, rel=0.06)


def test_a_rise_before_a_pause_is_measured_and_left_out_only_of_a_fit_that_needs_its_interval(
    pool, tmp_path
):
    write_corpus(tmp_path, tokens=21)
    write_voice(tmp_path / "final.wav", [(0.1, 180), (0.25, 180), (0.4, 240)], 0.8)
    phones = [(0, 0.1, ""), (0.1, 0.19, "m"), (0.19, 0.4, "a2"), (0.4, 0.8, "")]
    write_textgrid(tmp_path / "final.TextGrid", {"phones": phones})
    found = measured(pool, tmp_path)
    final = found.tokens[0]
    assert (final.status, final.context.next_tone) == (TokenStatus.OK, "pause")
    assert final.landmarks.H_ms == pytest.approx(300, abs=15)
    rises = rises_of_measurements(found)
    assert (len(rises), rises.notes) == (21, (NoInterval(1),))
    assert len(rises_of_measurements(measured(pool, tmp_path, anchor_to_syllable=True))) == 22


def test_bad_files_are_named_and_stop_nothing_else(pool, tmp_path):
    for name in ("good", "garbled", "cut", "badgrid", "alone", "short"):
        write_utterance(tmp_path / name)
    write_voice(tmp_path / "short.wav", [(0, 200), (0.8, 200)], 0.8)
    (tmp_path / "garbled.wav").write_text("not a sound")
    (tmp_path / "cut.wav").write_bytes((tmp_path / "cut.wav").read_bytes()[:9000])
    (tmp_path / "badgrid.TextGrid").write_text("not a grid")
    (tmp_path / "alone.TextGrid").unlink()
    (tmp_path / "._good.wav").write_text("what macOS leaves on a USB stick")
    found = measured(pool, tmp_path)
    assert {token.file: token.status for token in found.tokens} == {
        "cut.wav": TokenStatus.UNREADABLE,
        "garbled.wav": TokenStatus.UNREADABLE,
        "good.wav": TokenStatus.OK,
        "short.wav": TokenStatus.UNREADABLE,
    }
    assert [problem.split(":")[0] for problem in found.problems] == [
        "cut.wav lasts 0.28 s but its TextGrid runs to 1.10 s, so they do not belong together.",
        "garbled.wav cannot be read as a sound",
        "short.wav lasts 0.80 s but its TextGrid runs to 1.10 s, so they do not belong together.",
        "alone.wav has no TextGrid of the same name.",
        "badgrid.TextGrid cannot be read as a TextGrid",
    ]


def test_what_leaves_nothing_to_measure_is_refused(pool, tmp_path):
    with pytest.raises(InputError, match="holds no sound"):
        open_corpus(tmp_path)
    write_utterance(tmp_path / "a")
    with pytest.raises(InputError, match=r"no tone “7”\. Its tones are 1, 2 and 3"):
        measured(pool, tmp_path, "7")
    with pytest.raises(InputError, match=r"tier “words”\. Their tiers are “phones”"):
        measured(pool, tmp_path, tier="words")
    (tmp_path / "a.wav").write_text("not a sound")
    with pytest.raises(InputError, match=r"a\.wav cannot be read as a sound"):
        measured(pool, tmp_path)


@pytest.mark.parametrize(
    ("folder", "listed", "before_pause", "least"),
    [("sentences", 144, 11, 80), ("aligner", 4, 1, 1), ("citation", 3, 3, 3), ("chao", 17, 12, 5)],
)
def test_real_recordings_list_every_token(pool, reference, folder, listed, before_pause, least):
    tokens = measured(pool, reference / "speech" / folder).tokens
    assert len(tokens) == listed
    assert sum(token.context.next_tone == "pause" for token in tokens) == before_pause
    assert sum(token.status is TokenStatus.OK for token in tokens) >= least
