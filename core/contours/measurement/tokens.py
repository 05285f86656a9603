"""The tokens of one tone: where they lie in their recordings, and what was measured in them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.contours.corpus.corpus import Corpus, Recording
from core.contours.corpus.syllables import SpokenSyllable, find_syllables, with_phones
from core.contours.measurement.landmarks import (
    USUAL_DEFINITION,
    Contour,
    Definition,
    Landmarks,
    SearchWindow,
    TokenStatus,
    find_landmarks,
)
from core.saving import UNSAVED
from core.tables.codes import Key
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, quoted

PAUSE = "pause"
TONELESS = "none"
"""These stand for a neighbour's tone."""
_THIRD = {"3", "214", "˨˩˦", "21", "˨˩"}
_SANDHI = {*_THIRD, "6"}
"""Some Mandarin corpora label a third tone that has become a rise 6."""
_LONGEST_SYLLABLE_MS = 3000
_PAST_PAUSE_MS = 50
"""A label often ends a little before the voice does."""


class Direction(StrEnum):
    RISE = "rise"
    FALL = "fall"


@dataclass(frozen=True)
class Selection:
    tone: str
    tier: str | None = None
    direction: Direction | None = None
    """None leaves it to the contours."""
    anchor_to_syllable: bool = False
    phone_tier: str | None = None
    """Where the vowel onsets are, if the tones' own tier has none. None takes the likeliest."""
    with_sandhi: bool = False
    """Whether a third tone before another is a token too."""
    definition: Definition = USUAL_DEFINITION
    ranges_hz: frozenset[tuple[str, tuple[float, float]]] = frozenset()
    """The speakers whose pitch range the user has set."""

    @property
    def is_fall(self) -> bool:
        return self.direction is Direction.FALL


class Onset(StrEnum):
    SONORANT = "sonorant or none"
    OBSTRUENT = "obstruent"


class ToneSource(StrEnum):
    LEXICAL = "lexical"
    SANDHI = "sandhi"


class Context(NamedTuple):
    condition: str
    previous_tone: str
    next_tone: str
    onset: Onset
    source: ToneSource


@dataclass(frozen=True)
class HandEdits:
    """What the user has done to a token."""

    has_f0: bool = False
    has_marks: bool = False
    is_accepted: bool = False
    exclusion: str = ""
    """The user's reason."""

    def __bool__(self) -> bool:
        return self != HandEdits()

    def text(self) -> str:
        if self.exclusion:
            return self.exclusion
        edited = []
        if self.has_f0:
            edited.append("F0")
        if self.has_marks:
            edited.append("L and H")
        said = [f"{', '.join(edited)} by hand"] if edited else []
        if self.is_accepted:
            said.append("accepted")
        return "; ".join(said)


@dataclass(frozen=True, eq=False)
class Token:
    file: str
    speaker: str
    context: Context
    label: str
    start_s: float
    vowel_onset_ms: float
    interval_ms: float
    window: SearchWindow
    status: TokenStatus
    contour: Contour | None = None
    landmarks: Landmarks | None = None
    review: HandEdits = field(default=HandEdits(), metadata=UNSAVED)
    """A project keeps the tokens as they were measured, and the corrections beside them."""

    @cached_property
    def numbers(self) -> list[float]:
        """The three durations, then L, H and M or NaN, as exported and so as fitted."""
        found = self.landmarks
        marks = [found.L_ms, found.H_ms, found.M_hz] if found else [math.nan] * 3
        durations = [self.window.syllable_ms, self.vowel_onset_ms, self.interval_ms]
        return [round(number, 2) for number in durations + marks]

    def movement(self) -> Floats:
        """(2, frames): time and F0 from the window's start to H."""
        assert self.contour is not None
        assert self.landmarks is not None
        time_ms = self.contour.time_ms
        frames = (time_ms >= self.landmarks.first_ms) & (time_ms <= self.landmarks.H_ms)
        return np.array([time_ms[frames], self.contour.f0_hz[frames]])


@dataclass(frozen=True, eq=False)
class Measurements:
    corpus: Corpus
    selection: Selection
    """With the tier, the direction and the anchoring as they were settled."""
    tokens: tuple[Token, ...]
    ranges_hz: dict[str, tuple[float, float]]
    medians_hz: dict[str, float]
    tracks: dict[str, Floats]
    """(2, frames) for each recording with tokens: time in s, and F0."""
    problems: tuple[str, ...]

    def summary(self) -> str:
        counts = Counter(token.status for token in self.tokens)
        measured = counts.pop(TokenStatus.OK, 0)
        reasons = ", ".join(f"{status} ({count:,})" for status, count in counts.most_common())
        return (
            f"{measured:,} of {counted(len(self.tokens), 'token')} of tone {self.selection.tone} "
            f"measured, as {self.selection.direction}s." + (reasons and f" Left out: {reasons}.")
        )

    def tiers_used(self) -> str:
        """Apart from `method`, since a tier may be named after its speaker."""
        tier = self.selection.tier
        phone_tier = self.selection.phone_tier
        said = f"Tones came from the tier {quoted(str(tier))}."
        if phone_tier not in (None, tier):
            said += f" Vowel onsets came from {quoted(str(phone_tier))}."
        return said

    def method(self, most_speakers: int = 4) -> str:
        ranges = []
        for who, (low, high) in self.ranges_hz.items():
            whose = f" for {who}" if len(self.ranges_hz) > 1 else ""
            ranges.append(f"{low:.0f}–{high:.0f} Hz{whose}")
        selection = self.selection
        corpus = self.corpus
        drawn = sum(bool(one.pitch_tier) for one in corpus.recordings if one.name in self.tracks)
        said = []
        if drawn < len(self.tracks):
            said.append(
                "F0 was tracked by Praat's autocorrelation method, in the range "
                f"{listed(ranges, most_speakers)}."
            )
        if drawn:
            said.append(f"F0 came from a PitchTier in {counted(drawn, 'recording')}.")
        if not corpus.phone_tiers:
            said.append("There is no tier of phones to give the vowel onsets.")
        if selection.anchor_to_syllable:
            said.append("Both ends are anchored to the syllable.")
        if selection.definition.low_is_minimum:
            said.append("L is the F0 minimum.")
        if selection.definition.high_is_elbow:
            said.append("H is the upper elbow.")
        if selection.is_fall:
            said.append("In a fall, L is its start and H its end.")
        return " ".join(said)

    def marks(self) -> dict[str, dict[float, str]]:
        """For each TextGrid with a measured token, the label at each landmark's time."""
        grids = {recording.name: recording.textgrid for recording in self.corpus.recordings}
        marks = defaultdict[str, dict[float, str]](dict)
        for token in self.tokens:
            if found := token.landmarks:
                for label, at_ms in (("L", found.L_ms), ("H", found.H_ms)):
                    own = marks[grids[token.file]]
                    at_s = round(token.start_s + at_ms / 1000, 6)
                    own[at_s] = own.get(at_s, "") + label
        return dict(marks)

    def sheet(self, file_key: Key | None = None) -> Sheet:
        header = ["file", "label", "start_s", "syllable_ms", "vowel_onset_ms", "interval_ms"]
        header += ["L_ms", "H_ms", "M_hz", "status", "speaker", *Context._fields, "review"]
        rows: list[list[Cell]] = [
            [
                file_key[t.file] if file_key else t.file,
                t.label,
                round(t.start_s, 4),
                *t.numbers,
                t.status,
                t.speaker,
                *t.context,
                t.review.text(),
            ]
            for t in self.tokens
        ]
        return Sheet(header, rows)


def find_tokens(recording: Recording, selection: Selection) -> Iterator[Token]:
    tier = str(selection.tier)
    phone_tier = selection.phone_tier
    phones = recording.tiers.get(phone_tier, ()) if phone_tier not in (None, tier) else None
    for stretch in find_syllables(recording.tiers.get(tier, ()), phone_tier == tier):
        own = stretch if phones is None else [with_phones(one, phones) for one in stretch]
        for before, syllable, after in zip([None, *own], own, [*own[1:], None], strict=False):
            is_sandhi = syllable.tone in _SANDHI and after is not None and after.tone in _THIRD
            if syllable.tone == selection.tone or (is_sandhi and selection.with_sandhi):
                context = Context(
                    recording.condition,
                    _neighbour(before),
                    _neighbour(after),
                    Onset.OBSTRUENT if syllable.has_obstruent else Onset.SONORANT,
                    ToneSource.LEXICAL if syllable.tone == selection.tone else ToneSource.SANDHI,
                )
                yield _token(recording, syllable, after, context, selection.anchor_to_syllable)


def with_landmarks(token: Token, selection: Selection) -> Token:
    if token.status is not TokenStatus.OK or token.contour is None:
        return token
    found = find_landmarks(token.contour, token.window, selection.is_fall, selection.definition)
    if isinstance(found, TokenStatus):
        return replace(token, status=found)
    return replace(token, landmarks=found)


def _neighbour(syllable: SpokenSyllable | None) -> str:
    return PAUSE if syllable is None else syllable.tone or TONELESS


def _token(
    recording: Recording,
    own: SpokenSyllable,
    following: SpokenSyllable | None,
    context: Context,
    to_syllable: bool,
) -> Token:
    def ms(time_s: float) -> float:
        return 1000 * (time_s - own.start_s)

    syllable_ms = ms(own.end_s)
    onset_ms = ms(own.vowel_onset_s)
    if following:
        end_ms = ms((following.start_s + following.end_s) / 2)
        interval_ms = ms(following.vowel_onset_s) - onset_ms
    else:
        end_ms = syllable_ms + _PAST_PAUSE_MS
        interval_ms = math.nan
    status = TokenStatus.OK
    if own.overlaps or (following and following.overlaps):
        status = TokenStatus.OVERLAP
    elif syllable_ms > _LONGEST_SYLLABLE_MS:
        status = TokenStatus.TOO_LONG
    elif not following and not to_syllable:
        status = TokenStatus.BEFORE_PAUSE
    elif not to_syllable and not (own.has_vowel and following and following.has_vowel):
        status = TokenStatus.NO_VOWEL
    window = SearchWindow(
        onset_ms,
        syllable_ms,
        min(end_ms, 2 * _LONGEST_SYLLABLE_MS),
        own.has_obstruent,
        not following,
    )
    anchors = (0.0, syllable_ms) if to_syllable else (onset_ms, interval_ms)
    return Token(
        recording.name, recording.speaker, context, own.label, own.start_s, *anchors, window, status
    )
