"""Any way of labelling the same speech gives the same landmarks."""

import shutil
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contours.corpus.opening import open_corpus
from core.contours.corpus.source import Source
from core.contours.corpus.syllables import Interval, find_syllables
from core.contours.corpus.textgrids import read_tiers, write_marked
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measuring import measure
from core.contours.measurement.own_marks import own_marks_s
from core.contours.measurement.selection import Selection, is_a_guess, proposed, settled
from core.errors import InputError
from core.progress import unreported
from tests.core.contours.test_measuring import measured
from tests.making import write_textgrid, write_utterance, write_voice

SYLLABLES = [(0, 0.1, ""), (0.1, 0.4, "ma"), (0.4, 0.7, "na"), (0.7, 1, "la"), (1, 1.1, "")]
VOWELS = [(0, 0.19, ""), (0.19, 0.4, "V"), (0.4, 0.49, ""), (0.49, 0.7, "V1")]
VOWELS += [(0.7, 0.79, ""), (0.79, 1, "V2"), (1, 1.1, "")]


def only(start_s, end_s, label):
    return [(0, start_s, ""), (start_s, end_s, label), (end_s, 1.1, "")]


@pytest.fixture
def relabel(tmp_path):
    write_utterance(tmp_path / "a")
    return lambda tiers: write_textgrid(tmp_path / "a.TextGrid", tiers)


@pytest.mark.parametrize(
    ("tiers", "tone"),
    [
        pytest.param({"t": only(0.4, 0.7, "ma2")}, "2", id="the target alone"),
        pytest.param({"t": only(0.4, 0.7, "Rising")}, "rising", id="a word"),
        pytest.param({"t": only(0.4, 0.7, "L*H"), "syl": SYLLABLES}, "L*H", id="an accent"),
        pytest.param({"t": only(0.49, 0.7, "L*H"), "syl": SYLLABLES}, "L*H", id="on the rime"),
        pytest.param({"t": [(0.55, "L*+H")], "words": SYLLABLES}, "L*+H", id="on a point"),
        pytest.param({"syllable": SYLLABLES, "v": VOWELS}, "V1", id="a numbered vowel"),
    ],
)
def test_any_label_gives_the_peak_that_lies_after_its_syllable(
    relabel, pool, tmp_path, tiers, tone
):
    relabel(tiers)
    (token,) = measured(pool, tmp_path, tone).tokens
    assert token.start_s == pytest.approx(0.4)
    assert token.numbers[3:] == pytest.approx([150, 330, 60], abs=10)


def test_accents_syllables_and_vowels_are_proposed_and_v2_is_no_tone(relabel, pool, tmp_path):
    relabel({"vowel": VOWELS, "syllable": SYLLABLES, "phono": only(0.4, 0.7, "L*H")})
    corpus = open_corpus(tmp_path)
    found = settled(corpus, proposed(corpus))
    assert (found.tones, found.tiers) == (("L*H",), ["phono", "syllable", "vowel"])
    assert measure(corpus, found, pool, unreported).tokens[0].numbers[:3] == [300, 90, 300]
    with pytest.raises(InputError, match=r"no label “2”\. Its labels are L\*H"):
        measured(pool, tmp_path, "2")


def test_labels_that_say_nothing_of_tone_are_known_to_be_a_guess(relabel, tmp_path):
    relabel({"vowel": VOWELS, "syllable": SYLLABLES})
    corpus = open_corpus(tmp_path)
    assert is_a_guess(corpus, proposed(corpus))


def test_a_blank_is_speech_or_a_pause_as_the_sound_says(relabel, pool, tmp_path):
    relabel({"t": only(0.4, 0.7, "ma2")})
    assert measured(pool, tmp_path).tokens[0].context[1:3] == ("unlabelled", "unlabelled")
    write_voice(tmp_path / "a.wav", [(0.4, 180), (0.55, 180), (0.7, 240)], 1.1)
    assert measured(pool, tmp_path).tokens[0].context[1:3] == ("pause", "pause")


def test_a_tier_under_another_name_in_another_file_is_the_same_tier(pool, tmp_path):
    for name in ("one", "other"):
        write_utterance(tmp_path / name)
        write_textgrid(tmp_path / f"{name}.TextGrid", {name: only(0.4, 0.7, "ma2")})
    found = measured(pool, tmp_path, tier="OTHER")
    assert [token.status for token in found.tokens] == [TokenStatus.OK] * 2
    assert "“one” is called “other”" in found.tiers_used()


@pytest.mark.parametrize("is_inside", [True, False])
def test_textgrids_may_lie_in_another_folder(tmp_path, is_inside):
    sounds = tmp_path / "study" / "wav"
    grids = (sounds.parent if is_inside else tmp_path) / "aligned"
    for who in ("S1", "S2"):
        write_utterance(sounds / who / "a")
        (grids / who).mkdir(parents=True)
        shutil.move(sounds / who / "a.TextGrid", grids / who)
    source = Source(sounds.parent) if is_inside else Source.of_paths([grids, sounds])
    recordings = open_corpus(source).recordings
    assert [one.textgrid[-13:] for one in recordings] == ["S1/a.TextGrid", "S2/a.TextGrid"]
    assert [one.speaker for one in recordings] == ["S1", "S2"]


def test_one_speakers_textgrid_is_not_lent_to_another(tmp_path):
    for name in ("S1/a", "S2/a", "S2/b"):
        write_utterance(tmp_path / name)
    (tmp_path / "S1/a.TextGrid").unlink()
    (tmp_path / "S2/a.wav").unlink()
    assert [one.name for one in open_corpus(tmp_path).recordings] == ["S2/b.wav"]


def test_a_name_pairs_however_its_accents_are_encoded(tmp_path):
    write_utterance(tmp_path / "má")
    (tmp_path / "má.wav").rename(tmp_path / unicodedata.normalize("NFD", "má.wav"))
    assert not open_corpus(tmp_path).problems


def test_own_points_are_compared_and_on_request_used_as_they_are(relabel, pool, tmp_path):
    relabel({"t": only(0.4, 0.7, "ma2"), "mine": [(0.2, "S"), (0.5123, "L1"), (0.7411, "H1")]})
    compared = measured(pool, tmp_path)
    assert compared.tokens[0].numbers[3] == pytest.approx(150, abs=10)
    assert "within 25 ms of that mark in 100% and its L in 0%" in compared.agreement()
    used = measured(pool, tmp_path, uses_points=True)
    assert used.tokens[0].numbers[3:5] == [112.3, 341.1]


def test_a_mark_where_there_is_no_f0_keeps_its_time_and_gives_no_size(relabel, pool, tmp_path):
    relabel({"t": only(0.4, 0.7, "ma2"), "mine": [(0.5, "L"), (1.09, "H")]})
    (token,) = measured(pool, tmp_path, uses_points=True).tokens
    assert token.status is TokenStatus.MARK_UNVOICED
    np.testing.assert_equal(token.numbers[3:], [100, 690, np.nan])


def test_our_exported_tier_is_used_once_it_has_been_edited(relabel, pool, tmp_path):
    found = measured(pool, tmp_path)
    folder = write_marked(found.corpus.source, found.marks(), tmp_path, unreported)
    tiers = read_tiers(folder / "a.TextGrid", "")
    low, _ = tiers["L/H"]
    phones = [(one.start_s, one.end_s, one.label) for one in tiers["phones"]]
    write_textgrid(
        folder / "a.TextGrid", {"phones": phones, "L/H": [(low.start_s, "L"), (0.7, "H")]}
    )
    corpus = open_corpus(Source(tmp_path, textgrid_folder=folder))
    edited = measure(corpus, Selection(("2",)), pool, unreported)
    assert edited.tokens[0].numbers[3:5] == [found.tokens[0].numbers[3], 300]
    again = write_marked(corpus.source, edited.marks(), tmp_path, unreported)
    assert list(read_tiers(again / "a.TextGrid", "")) == ["phones", "L/H"]


@given(st.lists(st.none() | st.tuples(st.floats(0, 0.29), st.floats(0.02, 0.25)), max_size=8))
def test_each_pair_of_points_goes_to_the_syllable_in_which_it_starts(movements):
    labels = [Interval(0.6 * n, 0.6 * n + 0.3, "ma2") for n in range(len(movements))]
    toned = [stretch[0] for stretch in find_syllables(labels, phones=False)]
    placed = {
        one: (one.start_s + movement[0], one.start_s + sum(movement))
        for one, movement in zip(toned, movements, strict=True)
        if movement
    }
    points = [
        Interval(s, s, name) for pair in placed.values() for s, name in zip(pair, "LH", strict=True)
    ]
    assert own_marks_s(toned, points) == placed
