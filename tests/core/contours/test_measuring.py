import numpy as np
import pytest

from core.contours.corpus.opening import open_corpus
from core.contours.description.rises import rises_of_measurements, rises_of_table
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measuring import measure
from core.contours.measurement.tokens import Direction, Selection
from core.errors import InputError
from core.progress import unreported
from core.tables.reader import read_table
from tests.making import write_corpus, write_utterance, write_voice


def measured(pool, folder, tone="2", **options):
    return measure(open_corpus(folder), Selection(tone, **options), pool, unreported)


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
    assert {recording.speaker for recording in open_corpus(tmp_path).recordings} == {"S1", "S2"}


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


def test_a_token_before_a_pause_has_no_interval_unless_anchored_to_the_syllable(pool, tmp_path):
    write_utterance(tmp_path / "a")
    assert measured(pool, tmp_path, "3").tokens[0].status is TokenStatus.BEFORE_PAUSE
    (token,) = measured(pool, tmp_path, "3", anchor_to_syllable=True).tokens
    assert (token.vowel_onset_ms, token.interval_ms) == (0, pytest.approx(300))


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
        "cut.wav cannot be read as a sound",
        "garbled.wav cannot be read as a sound",
        "short.wav lasts 0.80 s but its TextGrid runs to 1.10 s, so they do not belong together.",
        "alone.wav has no TextGrid of the same name beside it.",
        "badgrid.TextGrid cannot be read as a TextGrid",
    ]


def test_what_leaves_nothing_to_measure_is_refused(pool, tmp_path):
    with pytest.raises(InputError, match="holds no sound"):
        open_corpus(tmp_path)
    write_utterance(tmp_path / "a")
    with pytest.raises(InputError, match=r"no tone “7”\. Its tones are 1, 2 and 3"):
        measured(pool, tmp_path, "7")
    with pytest.raises(InputError, match=r"tier “words”\. There are tones on “phones”"):
        measured(pool, tmp_path, tier="words")
    (tmp_path / "a.wav").write_text("not a sound")
    with pytest.raises(InputError, match=r"a\.wav cannot be read as a sound"):
        measured(pool, tmp_path)


@pytest.mark.parametrize(
    ("folder", "listed", "before_pause", "least"),
    [("sentences", 144, 11, 40), ("aligner", 4, 1, 1), ("citation", 3, 0, 3)],
)
def test_real_recordings_list_every_token(pool, reference, folder, listed, before_pause, least):
    statuses = [token.status for token in measured(pool, reference / "speech" / folder).tokens]
    assert len(statuses) == listed
    assert statuses.count(TokenStatus.BEFORE_PAUSE) == before_pause
    assert statuses.count(TokenStatus.OK) >= least
