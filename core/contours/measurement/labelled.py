"""Finds the tokens in a recording's tiers, with the window in which each is to be measured."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from core.contours.corpus.corpus import Recording
from core.contours.corpus.syllables import (
    Interval,
    SpokenSyllable,
    find_syllables,
    is_consonant,
    is_pause,
    is_vowel_mark,
    tone_of,
    with_phones,
    with_vowels,
    within,
)
from core.contours.corpus.tiers import TierKind, TierSummary
from core.contours.measurement.landmarks import SearchWindow, TokenStatus
from core.contours.measurement.own_marks import own_marks_s
from core.contours.measurement.selection import Reach, Selection
from core.contours.measurement.tokens import (
    PAUSE,
    TONELESS,
    UNLABELLED,
    Context,
    Onset,
    Token,
    ToneSource,
)

_THIRD = {"3", "214", "˨˩˦", "21", "˨˩"}
_SANDHI = {*_THIRD, "6"}
"""Some Mandarin corpora label a third tone that has become a rise 6."""
_LONGEST_SYLLABLE_MS = 3000
_LEAST_REACH_MS = 120
"""Past the syllable's end. The next one's own label is not used: it may have none."""
_FURTHEST_REACH_MS = 700
_LONGEST_ONSET_S = 0.3
_TOUCHING_S = 0.002


def labelled_syllables(
    recording: Recording, selection: Selection, tiers: Mapping[str, TierSummary]
) -> list[SpokenSyllable]:
    """Each with any tone and vowel onset that the other tiers give it. `selection` is settled."""
    tone_tier = str(selection.tier)
    own_tier = selection.syllable_tier or tone_tier
    is_phones = tiers[own_tier].kind is TierKind.PHONES
    has_tones = tiers[tone_tier].has_tones
    labels = [one for one in recording.tiers.get(tone_tier, ()) if not is_pause(one.label)]
    # Labels such as `n` and `aa` on a tier of phones are measured in the syllables that they make.
    is_own = own_tier == tone_tier and (has_tones or not is_phones)
    stretches = find_syllables(recording.tiers.get(own_tier, ()), is_phones)
    syllables = [one for stretch in stretches for one in stretch]
    if not is_own:
        syllables = _with_tones(syllables, labels, has_tones, selection)
    elif not has_tones:
        syllables = [replace(one, tone=one.tone_label) for one in syllables]
    if not selection.phone_tier or selection.phone_tier == own_tier:
        return syllables
    phones = recording.tiers.get(selection.phone_tier, ())
    add_onset = with_phones if tiers[selection.phone_tier].kind is TierKind.PHONES else with_vowels
    return [add_onset(one, phones) for one in syllables]


def find_tokens(
    recording: Recording, selection: Selection, tiers: Mapping[str, TierSummary]
) -> Iterator[Token]:
    syllables = labelled_syllables(recording, selection, tiers)
    intervals = recording.tiers.get(selection.syllable_tier or str(selection.tier), ())
    toned = [one for one in syllables if one.tone]
    next_toned = dict(pairwise(toned))
    marks = own_marks_s(toned, recording.tiers.get(selection.point_tier or "", ()))
    for place, own in enumerate(syllables):
        before = _touching(syllables[place - 1] if place else None, own)
        after = _touching(syllables[place + 1] if place + 1 < len(syllables) else None, own)
        is_wanted = selection.wants(own.tone, own.tone_label)
        is_sandhi = own.tone in _SANDHI and after is not None and after.tone in _THIRD
        if not (is_wanted or (is_sandhi and selection.with_sandhi)):
            continue
        context = Context(
            recording.condition,
            _neighbour(before, intervals, own.start_s - _TOUCHING_S),
            _neighbour(after, intervals, own.end_s + _TOUCHING_S),
            Onset.OBSTRUENT if own.has_obstruent else Onset.SONORANT,
            ToneSource.LEXICAL if is_wanted else ToneSource.SANDHI,
        )
        window = _window(own, next_toned.get(own), selection.reach)
        onset_ms = 0.0
        interval_ms = window.syllable_ms
        if not selection.anchor_to_syllable:
            onset_ms = window.vowel_onset_ms if own.has_vowel else math.nan
            next_onset_s = math.nan
            if after and after.has_vowel:
                next_onset_s = after.vowel_onset_s
            elif context.next_tone == UNLABELLED and selection.phone_tier:
                phones = recording.tiers.get(selection.phone_tier, ())
                next_onset_s = _next_vowel_s(phones, tiers[selection.phone_tier].kind, own.end_s)
            interval_ms = 1000 * (next_onset_s - own.start_s) - onset_ms
        status = TokenStatus.OK
        if own.overlaps or (after and after.overlaps):
            status = TokenStatus.OVERLAP
        elif window.syllable_ms > _LONGEST_SYLLABLE_MS:
            status = TokenStatus.TOO_LONG
        own_marks_ms = None
        if own in marks:
            low_s, high_s = marks[own]
            own_marks_ms = 1000 * (low_s - own.start_s), 1000 * (high_s - own.start_s)
        yield Token(
            recording.name,
            recording.speaker,
            context,
            own.label,
            own.start_s,
            onset_ms,
            interval_ms,
            window,
            status,
            own_marks_ms=own_marks_ms,
        )


def _with_tones(
    syllables: list[SpokenSyllable], labels: list[Interval], has_tones: bool, selection: Selection
) -> list[SpokenSyllable]:
    """Each label goes to the syllable that it overlaps most, or that lies nearest."""
    found = [replace(one, tone=None, tone_label="") for one in syllables]
    starts = [one.start_s for one in syllables]
    strays = []
    for label in labels:
        tone = tone_of(label.label) if has_tones else label.label
        near = range(max(bisect_right(starts, label.start_s) - 1, 0), len(found))
        near = near[: bisect_right(starts, label.end_s) - near.start + 1]
        overlaps = {
            at: min(found[at].end_s, label.end_s) - max(found[at].start_s, label.start_s)
            for at in near
        }
        best = max(overlaps, key=overlaps.__getitem__, default=None)
        if label.end_s > label.start_s and (best is None or overlaps[best] <= 0):
            ((alone,),) = find_syllables([label], phones=False)
            strays.append(replace(alone, tone=tone))
        elif best is not None and not selection.wants(found[best].tone, found[best].tone_label):
            found[best] = replace(found[best], tone=tone, tone_label=label.label)
    return sorted([*found, *strays], key=lambda one: one.start_s)


def _touching(other: SpokenSyllable | None, own: SpokenSyllable) -> SpokenSyllable | None:
    if other is None:
        return None
    gap_s = max(other.start_s - own.end_s, own.start_s - other.end_s)
    return other if gap_s < _TOUCHING_S else None


def _neighbour(syllable: SpokenSyllable | None, intervals: Sequence[Interval], at_s: float) -> str:
    if syllable:
        return syllable.tone or TONELESS
    place = bisect_right(intervals, at_s, key=lambda one: one.end_s)
    is_blank = place < len(intervals) and not intervals[place].label
    return UNLABELLED if is_blank else PAUSE


def _next_vowel_s(phones: Sequence[Interval], kind: TierKind, from_s: float) -> float:
    for phone in within(phones, from_s, from_s + 2 * _LONGEST_ONSET_S):
        is_vowel = (
            not is_consonant(phone.label) if kind is TierKind.PHONES else is_vowel_mark(phone)
        )
        if is_vowel and phone.start_s < from_s + _LONGEST_ONSET_S:
            return phone.start_s
    return math.nan


def _window(
    own: SpokenSyllable, next_toned: SpokenSyllable | None, reach: Reach | None
) -> SearchWindow:
    def ms(time_s: float) -> float:
        return 1000 * (time_s - own.start_s)

    syllable_ms = ms(own.end_s)
    end_ms = syllable_ms + max(syllable_ms / 2, _LEAST_REACH_MS)
    if reach is Reach.NEXT_LABEL:
        end_ms = syllable_ms + _FURTHEST_REACH_MS
        if next_toned:
            end_ms = min(end_ms, ms((next_toned.start_s + next_toned.end_s) / 2))
    end_ms = min(end_ms, 2 * _LONGEST_SYLLABLE_MS)
    return SearchWindow(
        ms(own.vowel_onset_s), syllable_ms, end_ms, own.has_obstruent, reach is Reach.NEXT_LABEL
    )
