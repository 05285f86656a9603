"""One token of a tone: where it lies, its context, and what was measured in it."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.contours.measurement.landmarks import (
    WITHOUT_SIZE,
    Contour,
    Landmarks,
    SearchWindow,
    TokenStatus,
)
from core.saving import UNSAVED

PAUSE = "pause"
TONELESS = "none"
UNLABELLED = "unlabelled"
"""These stand for a neighbour's tone."""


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
    marks_ms: tuple[float | None, float | None] | None = None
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
        if self.marks_ms:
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
    """Either is NaN where the labels do not give it, as before a pause."""
    window: SearchWindow
    status: TokenStatus
    contour: Contour | None = None
    landmarks: Landmarks | None = None
    own_marks_ms: tuple[float, float] | None = None
    """L and H on the user's point tier."""
    our_marks_ms: tuple[float, float] | None = None
    """L and H as we found them, whichever are used."""
    review: HandEdits = field(default=HandEdits(), metadata=UNSAVED)
    """A project keeps the tokens as they were measured, and the corrections beside them."""

    @cached_property
    def numbers(self) -> list[float]:
        """The three durations, then L, H and M or NaN, as exported and so as fitted."""
        found = self.landmarks
        marks = [found.L_ms, found.H_ms, found.M_hz] if found else [math.nan] * 3
        if self.status in WITHOUT_SIZE and self.own_marks_ms and not self.review.marks_ms:
            marks[:2] = self.own_marks_ms
        durations = [self.window.syllable_ms, self.vowel_onset_ms, self.interval_ms]
        return [round(number, 2) for number in durations + marks]

    @property
    def heights_hz(self) -> list[float]:
        """F0 at L and at H, as exported."""
        found = self.landmarks
        return [round(found.L_hz, 2), round(found.H_hz, 2)] if found else [math.nan] * 2

    def movement(self) -> Floats:
        """(2, frames): time and F0 from the window's start to H."""
        assert self.contour is not None
        assert self.landmarks is not None
        time_ms = self.contour.time_ms
        frames = (time_ms >= self.landmarks.first_ms) & (time_ms <= self.landmarks.H_ms)
        return np.array([time_ms[frames], self.contour.f0_hz[frames]])
