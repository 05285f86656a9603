"""A token's F0, its L, H and M, and the reasons for which these cannot be had."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats


class TokenStatus(StrEnum):
    OK = "ok"
    BEFORE_PAUSE = "before a pause"
    """Only in a project of format 1, as is `NO_VOWEL`."""
    UNVOICED = "partly unvoiced"
    HIDDEN_PEAK = "peak may be in a voiceless gap"
    CREAKY = "creaky"
    OCTAVE_JUMP = "octave jump"
    ABSENT = "no rise or fall"
    NO_PEAK = "no peak within the window"
    NO_ELBOW = "under way when voicing starts"
    OVERLAP = "overlapping intervals"
    TOO_LONG = "longer than a syllable"
    UNREADABLE = "unreadable or mismatched sound"
    NO_VOWEL = "no vowel on the phone tier"
    OUT_OF_CONTEXT = "outside the chosen context"
    MARK_UNVOICED = "L or H placed where there is no F0"
    MARKS_REVERSED = "no rise or fall from the L to the H placed"
    NO_POINTS = "no L and H on the point tier"
    ONE_MARK = "only one of L and H is placed"
    EXCLUDED = "excluded by hand"


UNMENDABLE = {
    *(TokenStatus.BEFORE_PAUSE, TokenStatus.OVERLAP, TokenStatus.TOO_LONG, TokenStatus.UNREADABLE),
    *(TokenStatus.NO_VOWEL, TokenStatus.OUT_OF_CONTEXT, TokenStatus.EXCLUDED),
}
"""Where neither another F0 nor landmarks placed by hand would help."""


WITHOUT_SIZE = {TokenStatus.MARK_UNVOICED, TokenStatus.MARKS_REVERSED}
"""Where L and H have their times, but give no M."""


@dataclass(frozen=True)
class Definition:
    """By default L is the lower elbow and H is the peak."""

    low_is_minimum: bool = False
    high_is_elbow: bool = False


USUAL_DEFINITION = Definition()


@dataclass(frozen=True, eq=False)
class Contour:
    """Times are in ms from the start of the syllable. F0 is NaN where there is no voicing."""

    time_ms: Floats
    f0_hz: Floats
    strength: Floats

    def between(self, start_ms: float, end_ms: float) -> Contour:
        inside = (self.time_ms >= start_ms) & (self.time_ms <= end_ms)
        return Contour(self.time_ms[inside], self.f0_hz[inside], self.strength[inside])


@dataclass(frozen=True)
class SearchWindow:
    vowel_onset_ms: float
    syllable_ms: float
    end_ms: float
    after_obstruent: bool
    spans_syllables: bool = False
    """Whether the movement may run on through later syllables, as a pitch accent's does."""


@dataclass(frozen=True)
class Landmarks:
    """In a fall, L is still where the movement starts, H where it ends and M its size."""

    L_ms: float
    H_ms: float
    L_hz: float
    H_hz: float
    first_ms: float
    """Where the two-piece line starts."""
    line_hz: tuple[float, float, float]
    """The line at its start, at L and at H."""

    @property
    def M_hz(self) -> float:
        return abs(self.H_hz - self.L_hz)


def frames_between(track: Floats, start_s: float, end_s: float) -> Floats:
    """Of a track whose first row is the time."""
    first, last = np.searchsorted(track[0], np.array([start_s, end_s], track.dtype))
    return track[:, first:last]
