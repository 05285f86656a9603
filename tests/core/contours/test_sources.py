"""Tiers, names and PitchTiers, as corpora really have them."""

import unicodedata

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from benchmarks.landmarks import VOICES, resynthesised, synthesised
from core.contours.corpus.naming import fields_of, propose_naming
from core.contours.corpus.opening import open_corpus
from core.contours.corpus.sounds import SoundFile
from core.contours.corpus.textgrids import read_tiers, write_marked
from core.contours.measurement import pitch
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.review import Review, reviewed
from core.contours.measurement.tokens import ToneSource
from core.contours.measurement.voices import Tracker
from core.progress import unreported
from tests.core.contours.test_measuring import measured
from tests.making import write_corpus, write_textgrid, write_utterance, write_voice

EDGES = [0, 0.1, 0.19, 0.4, 0.49, 0.7, 0.79, 1.0, 1.1]


def tier(labels):
    edges = EDGES if len(labels) == 6 else [0, 0.1, 0.4, 0.7, 1.0, 1.1]
    return list(zip(edges, edges[1:], ["", *labels, ""], strict=False))


@pytest.mark.parametrize(
    ("tiers", "tone"),
    [
        ({"phones": ["m", "a˥", "n", "a˧˥", "l", "a˨˩˦"], "words": ["妈", "拿", "啦"]}, "˧˥"),
        ({"syllables": ["mā", "ná", "lǎ"], "segments": ["m", "a", "n", "a", "l", "a"]}, "2"),
        ({"segments": ["m", "ɑ", "n", "y", "l", "ɑ"], "tones": ["t1", "t2", "t3"]}, "2"),
    ],
)
def test_each_way_of_labelling_gives_the_same_token(pool, tmp_path, tiers, tone):
    write_utterance(tmp_path / "a")
    (expected,) = measured(pool, tmp_path).tokens
    write_textgrid(tmp_path / "a.TextGrid", {name: tier(labels) for name, labels in tiers.items()})
    assert measured(pool, tmp_path, tone).tokens[0].numbers == expected.numbers


def test_without_phones_it_says_so_and_anchors_to_the_syllable(pool, tmp_path):
    write_utterance(tmp_path / "a")
    write_textgrid(tmp_path / "a.TextGrid", {"syllables": tier(["ma1", "ma2", "ma3"])})
    found = measured(pool, tmp_path)
    assert found.tokens[0].numbers[:3] == [300, 0, 300]
    assert "no tier of phones" in found.method()


def test_a_missing_tier_and_overlapping_intervals_are_listed(tmp_path):
    write_corpus(tmp_path, tokens=3)
    write_textgrid(tmp_path / "take01.TextGrid", {"other": tier(["x", "y", "z"])})
    write_textgrid(tmp_path / "take02.TextGrid", {"phones": [(0, 0.5, "m"), (0.4, 0.9, "a2")]})
    assert open_corpus(tmp_path).faults(["phones"]) == [
        "take01.wav has no tier “phones”.",
        "take02.TextGrid has overlapping intervals on “phones” at 0.40 s.",
    ]


def test_sandhi_rises_join_on_request_and_contexts_filter(pool, tmp_path):
    for name, tones in {"lexical": "123", "sandhi": "433", "third": "131"}.items():
        write_utterance(tmp_path / name)
        write_textgrid(
            tmp_path / f"{name}.TextGrid", {"syllables": tier([f"ma{t}" for t in tones])}
        )
    assert len(measured(pool, tmp_path).tokens) == 1
    found = measured(pool, tmp_path, with_sandhi=True)
    assert [token.context[1:] for token in found.tokens] == [
        ("1", "3", "sonorant or none", "lexical"),
        ("4", "3", "sonorant or none", "sandhi"),
    ]
    for review in (Review(source=ToneSource.SANDHI), Review(not_after=frozenset("1"))):
        statuses = [token.status for token in reviewed(found, review).tokens]
        assert statuses == [TokenStatus.OUT_OF_CONTEXT, TokenStatus.OK]


@pytest.mark.parametrize(
    ("pattern", "speaker", "condition"),
    [
        ("{who}_{rate}_{n}.wav", "name part 1", "name part 2"),
        ("{rate}/take{n}-{who}.wav", "name part 2", "folder 1"),
        ("{who}/focus{n}/a{rate}.wav", "folder 1", "folder 2"),
    ],
)
def test_speakers_and_conditions_are_proposed_from_folders_or_names(pattern, speaker, condition):
    names = [
        pattern.format(who=w, rate=r, n=n)
        for w in ("F01", "M02")
        for r in ("fast", "slow")
        for n in "12"
    ]
    naming = propose_naming(fields_of(names))
    assert (naming.speaker.text(), naming.condition.text()) == (speaker, condition)
    assert propose_naming(fields_of(["s1.wav", "s2.wav"])).speaker is None


def test_a_speakers_own_range_is_used(pool, tmp_path):
    write_utterance(tmp_path / "a")
    found = measured(pool, tmp_path, ranges_hz=frozenset({(tmp_path.name, (60, 150))}))
    assert found.tokens[0].landmarks.L_hz == pytest.approx(90, abs=2)


@pytest.mark.parametrize("command", ["Save as text file", "Save as headerless spreadsheet file"])
@pytest.mark.parametrize("step_s", [None, 0.01])
def test_a_pitch_tier_stands_in_for_tracking(pool, tmp_path, command, step_s):
    write_utterance(tmp_path / "a")
    knots = np.array([(0.1, 100), (0.5, 100), (0.75, 140), (1.0, 90)])
    times = np.arange(0.1, 1, step_s) if step_s else knots[:, 0]
    drawn = call("Create PitchTier", "drawn", 0, 1.1)
    for time_s in times:
        call(drawn, "Add point", float(time_s), float(np.interp(time_s, *knots.T)))
    call(drawn, command, str(tmp_path / "a.PitchTier"))
    assert measured(pool, tmp_path).tokens[0].numbers[3:] == pytest.approx([100, 350, 40])
    if step_s:
        call(drawn, "Remove points between", 0.55, 0.61)
        call(drawn, command, str(tmp_path / "a.PitchTier"))
        assert measured(pool, tmp_path).tokens[0].status is TokenStatus.UNVOICED


def test_a_long_recording_is_tracked_in_pieces_without_a_seam(tmp_path):
    write_voice(tmp_path / "long.wav", [(0, 100), (130, 230)], 130)
    file = SoundFile(tmp_path / "long.wav", "long.wav")
    time_s, f0_hz, _ = pitch.track(file, Tracker((75, 300)), 0.02, unreported)
    assert np.diff(time_s).max() < 0.04
    inside = (time_s > 0.05) & (time_s < 129.95)
    np.testing.assert_allclose(f0_hz[inside], 100 + time_s[inside], atol=0.1)


def test_marked_textgrids_go_to_a_new_folder_each_time(pool, tmp_path):
    write_utterance(tmp_path / "S1" / "a")
    own = (tmp_path / "S1" / "a.TextGrid").read_bytes()
    found = measured(pool, tmp_path)
    first, second = (
        write_marked(found.corpus.source, found.marks(), tmp_path, unreported) for _ in "12"
    )
    grid = parselmouth.read(str(second / "S1" / "a.TextGrid"))
    assert [call(grid, "Get label of point", 2, n) for n in (1, 2)] == ["L", "H"]
    assert call(grid, "Get time of point", 2, 2) == pytest.approx(0.73, abs=0.01)
    assert first != second
    assert (tmp_path / "S1" / "a.TextGrid").read_bytes() == own
    assert not open_corpus(tmp_path).problems


@pytest.mark.parametrize("name", ["85 Hz", "280 Hz"])
def test_landmarks_are_accurate_in_noisy_low_and_high_voices(pool, name):
    errors = np.abs(synthesised(*VOICES[name], pool, tokens_a_rate=10))
    assert np.isfinite(errors).mean() > 0.9
    assert (np.nanmedian(errors, axis=0) <= [10, 10, 4]).all()


def test_landmarks_are_accurate_in_real_speech_with_known_contours(pool, reference):
    errors = np.abs(resynthesised(reference / "speech" / "sentences", pool))
    assert np.isfinite(errors[:, 0]).sum() >= 40
    assert (np.nanmedian(errors, axis=0) <= [15, 15, 5]).all()


def test_a_fit_to_a_few_real_tokens_is_refused(run, reference, tmp_path):
    _, tokens, _ = run("measure", reference / "speech" / "citation", "--tone", 2)
    tokens.to_csv(tmp_path / "few.csv")
    status, _, notes = run("fit-contours", tmp_path / "few.csv")
    assert status == 2
    assert "3 usable tokens" in notes


def test_every_public_textgrid_has_the_labels_that_praat_gives(reference):
    paths = sorted((reference / "textgrids").rglob("*.TextGrid"))
    assert len(paths) > 50
    for path in (path for path in paths if "gbk" not in path.name):
        grid = parselmouth.read(str(path))
        numbers = range(1, 1 + call(grid, "Get number of tiers"))
        expected = [
            [
                unicodedata.normalize("NFC", call(grid, "Get label of interval", n, at + 1)).strip()
                for at in range(call(grid, "Get number of intervals", n))
            ]
            for n in numbers
            if call(grid, "Is interval tier", n)
        ]
        tiers = zip(numbers, read_tiers(path, path.name).values(), strict=True)
        read = [
            [one.label for one in tier] for n, tier in tiers if call(grid, "Is interval tier", n)
        ]
        assert read == expected
    resaved = reference / "textgrids" / "resaved"
    gbk = read_tiers(resaved / "biaobei_gbk.TextGrid", "", "gb18030")
    others = list(resaved.glob("biaobei_[bcsu]*"))
    assert len(others) > 2
    assert all(read_tiers(path, "") == gbk for path in others)
