import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contours.corpus.syllables import Interval, find_syllables, tone_of
from core.contours.corpus.textgrids import read_tiers
from core.contours.corpus.tiers import TierKind, summarise
from tests.making import write_textgrid


def tier(labels):
    return [Interval(index, index + 1, label) for index, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("label", "tone"),
    {
        "ia2": "2",
        "t2": "2",
        "2": "2",
        "má": "2",
        "lǜ": "4",
        "a˧˥": "˧˥",
        "ma³⁵": "35",
        "sp1": None,
        "[SIL]": None,
        "普2": None,
        "zh": None,
    }.items(),
)
def test_tones_are_read_from_labels(label, tone):
    assert tone_of(label) == tone


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("sil k a2 er2 l ai2 sp1", [("ka2", 2, True), ("er2", 3, False), ("lai2", 5, False)]),
        ("y ou2 j ia1", [("you2", 0, False), ("jia1", 3, True)]),
        ("m a˧˥ n tɕ j a˥ ŋ a˨˩ n", [("ma˧˥n", 1, False), ("tɕja˥ŋ", 4, True), ("a˨˩n", 7, False)]),
        ("ma2 de pa2", [("ma2", 0, False), ("de", 1, True), ("pa2", 2, True)]),
    ],
)
def test_syllables_and_vowel_onsets_are_found(labels, expected):
    intervals = tier(labels.split())
    (stretch,) = find_syllables(intervals, summarise("", intervals).kind is TierKind.PHONES)
    assert [(s.label, s.vowel_onset_s, s.has_obstruent) for s in stretch] == expected


def test_overlapping_intervals_are_marked():
    intervals = [Interval(0, 1, "ma1"), Interval(1, 2.5, "ma2"), Interval(2, 3, "ma3")]
    assert [s.overlaps for s in find_syllables(intervals, False)[0]] == [False, True, True]


@given(
    st.lists(
        st.sampled_from(["", "sil", "m", "n", "j", "a2", "a˧˥", "e", "字"]) | st.text(max_size=3)
    ),
    st.booleans(),
)
def test_any_tier_gives_ordered_syllables_and_loses_no_tone(labels, phones):
    syllables = [one for stretch in find_syllables(tier(labels), phones) for one in stretch]
    times = [t for s in syllables for t in (s.start_s, s.vowel_onset_s, s.end_s)]
    assert times == sorted(times)
    assert [s.tone for s in syllables if s.tone] == list(filter(None, map(tone_of, labels)))


@pytest.mark.parametrize(
    ("saved_as", "chosen"), [("utf-8", None), ("utf-16", None), ("gbk", "gbk")]
)
def test_a_textgrid_keeps_its_labels(tmp_path, saved_as, chosen):
    labels = ["", '说 "好"\n了', "a2"]
    intervals = [(i, i + 1, label) for i, label in enumerate(labels)]
    path = write_textgrid(
        tmp_path / "a.TextGrid", {"words": intervals, "words ": intervals}, saved_as
    )
    tiers = read_tiers(path, "a.TextGrid", chosen)
    assert tiers == {"words": tuple(tier(labels)), "words (tier 2)": tuple(tier(labels))}


def test_every_form_of_one_real_textgrid_reads_alike(reference):
    expected = read_tiers(reference / "speech" / "sentences" / "000001.TextGrid", "")
    paths = list((reference / "textgrids" / "resaved").glob("biaobei*"))
    assert len(paths) > 3
    for path in paths:
        tiers = read_tiers(path, path.name, "gbk" if "gbk" in path.name else None)
        for name, intervals in expected.items():
            assert [i.label for i in tiers[name]] == [i.label for i in intervals], path.name
