"""The tokens of one tone: where they lie in their recordings, and what was measured in them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats
from core.contours.corpus import Recording
from core.contours.landmarks import Contour, Landmarks, Status, Window
from core.contours.syllables import Syllable, find_syllables
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, quoted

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


@dataclass(frozen=True, eq=False)
class Token:
    file: str
    speaker: str
    label: str
    start_s: float
    vowel_onset_ms: float
    interval_ms: float
    window: Window
    status: Status
    contour: Contour | None = None
    landmarks: Landmarks | None = None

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
    source: str
    selection: Selection
    """With the tier, the direction and the anchoring as they were settled."""
    tokens: tuple[Token, ...]
    ranges_hz: dict[str, tuple[float, float]]
    problems: tuple[str, ...]

    def summary(self) -> str:
        counts = Counter(token.status for token in self.tokens)
        measured = counts.pop(Status.OK, 0)
        reasons = ", ".join(f"{status} ({count})" for status, count in counts.most_common())
        return (
            f"{measured} of {counted(len(self.tokens), 'token')} of tone {self.selection.tone} "
            f"measured, as {self.selection.direction}s." + (reasons and f" Left out: {reasons}.")
        )

    def method(self) -> str:
        ranges = [
            f"{low:.0f}–{high:.0f} Hz for {who}" for who, (low, high) in self.ranges_hz.items()
        ]
        falls = self.selection.direction is Direction.FALL
        mirror = " In a fall, L is its start and H its end." * falls
        anchors = " Both ends are anchored to the syllable." * self.selection.anchor_to_syllable
        return (
            f"Tones from the tier {quoted(str(self.selection.tier))}. F0 by Praat's "
            f"autocorrelation method, in the range {listed(ranges, most=4)}.{anchors}{mirror}"
        )

    def sheet(self) -> Sheet:
        header = ["file", "label", "start_s", "syllable_ms", "vowel_onset_ms", "interval_ms"]
        header += ["L_ms", "H_ms", "M_hz", "status", "speaker"]
        rows: list[list[Cell]] = [
            [t.file, t.label, round(t.start_s, 4), *t.numbers(), t.status, t.speaker]
            for t in self.tokens
        ]
        return Sheet(header, rows)


def find_tokens(recording: Recording, selection: Selection, phones: bool) -> Iterator[Token]:
    for stretch in find_syllables(recording.tiers.get(str(selection.tier), ()), phones):
        for syllable, following in zip(stretch, [*stretch[1:], None], strict=True):
            if syllable.tone == selection.tone:
                yield _token(recording, syllable, following, selection.anchor_to_syllable)


def _token(
    recording: Recording, own: Syllable, following: Syllable | None, to_syllable: bool
) -> Token:
    def ms(time_s: float) -> float:
        return 1000 * (time_s - own.start_s)

    syllable_ms, onset_ms = ms(own.end_s), ms(own.vowel_onset_s)
    if following:
        end_ms = ms((following.start_s + following.end_s) / 2)
        interval_ms = ms(following.vowel_onset_s) - onset_ms
    else:
        end_ms, interval_ms = syllable_ms + _PAST_PAUSE_MS, math.nan
    status = Status.OK
    if own.overlaps or (following and following.overlaps):
        status = Status.OVERLAP
    elif syllable_ms > _LONGEST_SYLLABLE_MS:
        status = Status.TOO_LONG
    elif not following and not to_syllable:
        status = Status.BEFORE_PAUSE
    window = Window(
        onset_ms,
        syllable_ms,
        min(end_ms, 2 * _LONGEST_SYLLABLE_MS),
        own.has_obstruent,
        not following,
    )
    anchors = (0.0, syllable_ms) if to_syllable else (onset_ms, interval_ms)
    return Token(
        recording.name, recording.speaker, own.label, own.start_s, *anchors, window, status
    )
