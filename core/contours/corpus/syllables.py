"""Syllables and their tones, from a tier of phones, of initials and finals, or of syllables."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

_PAUSE = re.compile(r"[\[<(]?(|sil\w?|sp\d?|spn|pau|pause|silence|eps|p:|#|_)[\])>]?", re.I)
_TONE_DIGITS = re.compile(r"(?:[^\W\d\u2e80-\U0010ffff]|[:\u0300-\u036f _-])*?(\d{1,3})")
"""After Latin or IPA letters only: a digit after a Chinese character marks a prosodic break."""
_TONE_LETTERS = re.compile("[˥˦˧˨˩]+")
_PINYIN_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_VOWELS = set("aeiouyæɐɑɒɔəɚɛɜɤɨɪɯɵɿʅʉʊʌʏøœ\u0329")
_SONORANTS = _VOWELS | set("mnŋɲlɻɹwɥ")
"""Not `r`: Mandarin's is close to a fricative, and F0 dips in it."""
_CODAS = {"m", "n", "ŋ", "ng", "ɻ", "p", "t", "k", "p̚", "t̚", "k̚"}
_NEVER_ONSETS = {"ŋ", "ng", "p̚", "t̚", "k̚"}
_TOUCHING_S = 0.001


@dataclass(frozen=True, slots=True)
class Interval:
    """A point is an interval of no length."""

    start_s: float
    end_s: float
    label: str


type Tiers = dict[str, tuple[Interval, ...]]


@dataclass(frozen=True, slots=True)
class SpokenSyllable:
    label: str
    tone: str | None
    start_s: float
    vowel_onset_s: float
    end_s: float
    has_obstruent: bool
    overlaps: bool = False
    """Whether its intervals run into one another or into a neighbour's."""
    has_vowel: bool = True
    tone_label: str = ""
    """The whole label that bears the tone."""


@cache
def tone_of(label: str) -> str | None:
    if is_pause(label):
        return None
    if letters := _TONE_LETTERS.search(label):
        return letters.group()
    if digits := _TONE_DIGITS.fullmatch(label.translate(_SUPERSCRIPTS)):
        return digits.group(1)
    marks = [_PINYIN_MARKS[c] for c in unicodedata.normalize("NFD", label) if c in _PINYIN_MARKS]
    return marks[0] if len(marks) == 1 else None


@cache
def is_pause(label: str) -> bool:
    return bool(_PAUSE.fullmatch(label))


def find_syllables(intervals: Sequence[Interval], phones: bool) -> list[list[SpokenSyllable]]:
    """The syllables of each stretch of speech between pauses."""
    stretches: list[list[Interval]] = [[]]
    overlapping: set[Interval] = set()
    for before, interval in zip([None, *intervals], intervals, strict=False):
        if before and interval.start_s < before.end_s - _TOUCHING_S:
            overlapping |= {before, interval}
        if is_pause(interval.label) or (before and interval.start_s > before.end_s + _TOUCHING_S):
            stretches.append([])
        if not is_pause(interval.label):
            stretches[-1].append(interval)
    return [
        [
            replace(_syllable(group, phones), overlaps=not overlapping.isdisjoint(group))
            for group in (_group_phones(stretch) if phones else [[one] for one in stretch])
        ]
        for stretch in stretches
        if stretch
    ]


def with_phones(syllable: SpokenSyllable, phones: Sequence[Interval]) -> SpokenSyllable:
    """A syllable from a tier of syllables or tones, with its vowel onset from a tier of phones."""
    own = within(phones, syllable.start_s, syllable.end_s)

    def is_final(phone: Interval) -> bool:
        # `j` is a glide, unless it opens a syllable that is spelt with it, as in Pinyin.
        is_initial = phone is own[0] and syllable.label.lower().startswith("j")
        return (
            not is_consonant(phone.label)
            or _is_glide(phone.label, "")
            or (phone.label == "j" and not is_initial)
        )

    syllabic = own[-1:] if own and _letters(own[-1].label)[0] in _SONORANTS else []
    final = next(iter([*filter(is_final, own), *syllabic]), None)
    if final is None:
        return replace(syllable, has_vowel=False)
    return replace(
        syllable,
        vowel_onset_s=syllable.start_s if final is own[0] else final.start_s,
        has_obstruent=final is not own[0] and _letters(own[0].label)[:1] not in _SONORANTS,
    )


def with_vowels(syllable: SpokenSyllable, vowels: Sequence[Interval]) -> SpokenSyllable:
    """As `with_phones`, from a tier of vowels or rimes, or of Cs and Vs."""
    own = [one for one in within(vowels, syllable.start_s, syllable.end_s) if is_vowel_mark(one)]
    if not own:
        return replace(syllable, has_vowel=False)
    return replace(syllable, vowel_onset_s=max(own[0].start_s, syllable.start_s))


def is_vowel_mark(interval: Interval) -> bool:
    return not re.fullmatch(r"C\d*", interval.label)


def within(intervals: Sequence[Interval], start_s: float, end_s: float) -> list[Interval]:
    """Those that are labelled, and whose middles lie in this stretch."""
    first, last = (
        bisect_left(intervals, edge_s, key=lambda one: (one.start_s + one.end_s) / 2)
        for edge_s in (start_s, end_s)
    )
    return [one for one in intervals[first:last] if not is_pause(one.label)]


def first_overlap_s(intervals: Sequence[Interval]) -> float | None:
    clashes = (b for a, b in pairwise(intervals) if b.start_s < a.end_s - _TOUCHING_S)
    return next((interval.start_s for interval in clashes), None)


def _group_phones(stretch: Sequence[Interval]) -> list[list[Interval]]:
    """Consonants open the next syllable, but for a coda before another consonant or a pause."""
    groups: list[list[Interval]] = []
    waiting: list[Interval] = []
    for phone in stretch:
        waiting.append(phone)
        if not is_consonant(phone.label):
            first = waiting[0].label
            consonants = waiting[:-1]
            crowded = sum(not _is_glide(c.label, phone.label) for c in consonants) > 1
            # Only IPA phones leave the coda out of the interval that bears the tone.
            split_rime = groups and _TONE_LETTERS.search(groups[-1][-1].label)
            if groups and first in _CODAS and (crowded or (split_rime and first in _NEVER_ONSETS)):
                groups[-1].append(waiting.pop(0))
            groups.append(waiting)
            waiting = []
    return [*groups[:-1], [*(groups[-1] if groups else []), *waiting]]


def _syllable(group: Sequence[Interval], phones: bool) -> SpokenSyllable:
    nucleus = next((phone for phone in group if not is_consonant(phone.label)), group[0])
    final = next(p for p in group if p is nucleus or _is_glide(p.label, nucleus.label))
    first = group[0].label
    sonorant = _letters(first)[:1] in _SONORANTS or _is_glide(first[:1], nucleus.label)
    # `t2` names a tone. It is no syllable that starts with t.
    spelt = phones or not _VOWELS.isdisjoint(_letters(first))
    return SpokenSyllable(
        label="".join(phone.label for phone in group),
        tone=tone_of(nucleus.label),
        tone_label=nucleus.label,
        start_s=group[0].start_s,
        vowel_onset_s=final.start_s,
        end_s=group[-1].end_s,
        has_obstruent=(final is not group[0] if phones else spelt) and not sonorant,
    )


def _is_glide(label: str, nucleus: str) -> bool:
    """`j` is a glide in IPA, but an affricate in Pinyin."""
    return label.lower() in {"w", "y", "ɥ"} or (
        label == "j" and bool(_TONE_LETTERS.search(nucleus))
    )


@cache
def is_consonant(label: str) -> bool:
    letters = _letters(label)
    spelt = letters == "y" or (len(letters) <= 4 and _VOWELS.isdisjoint(letters))
    return tone_of(label) is None and spelt and letters < "\u2e80"


def _letters(label: str) -> str:
    return unicodedata.normalize("NFD", label).lower()
