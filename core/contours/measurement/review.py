"""What the user has decided about the tokens, laid over whatever is measured."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from core.arrays import Floats
from core.contours.measurement.landmarks import (
    UNMENDABLE,
    WITHOUT_SIZE,
    Contour,
    Landmarks,
    TokenStatus,
)
from core.contours.measurement.marking import placed, with_landmarks, with_outcome
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.selection import Selection
from core.contours.measurement.tokens import HandEdits, Onset, Token, ToneSource

_HANDLES_APART_MS = 40


@dataclass(frozen=True)
class Correction:
    """Its times are the recording's, so that it outlasts a moved boundary or a new pitch range."""

    file: str
    """The sound's name, or its checksum while it is not among the recordings."""
    at_s: float
    """The middle of the syllable."""
    marks_s: tuple[float | None, float | None] | None = None
    """L and H. One is None where only the other has been placed in a token that had neither."""
    frames: tuple[tuple[float, float, float], ...] = ()
    """Time, F0 and strength, in place of the nearest that were tracked."""
    is_accepted: bool = False
    excluded: str = ""
    """The reason."""


@dataclass(frozen=True)
class Review:
    corrections: tuple[Correction, ...] = ()
    not_after: frozenset[str] = frozenset()
    not_before: frozenset[str] = frozenset()
    """Neighbouring tones whose tokens are left out."""
    onset: Onset | None = None
    source: ToneSource | None = None
    """If given, only tokens with this in their context are kept."""

    def of(self, token: Token) -> Correction:
        own = (one for one in reversed(self.corrections) if _is_for(one, token))
        return next(own, Correction(token.file, token.start_s + token.window.syllable_ms / 2000))

    def with_correction(self, token: Token, correction: Correction | None) -> Self:
        others = tuple(one for one in self.corrections if not _is_for(one, token))
        return replace(self, corrections=(*others, correction) if correction else others)

    def carried_over(
        self, before: Mapping[str, str], after: Mapping[str, str], is_same_study: bool
    ) -> Self:
        """No correction is dropped. Each follows its sound to a new name, or waits for it.

        `before` and `after` are the checksums of two corpora's files.
        """
        names = {checksum: name for name, checksum in after.items()}

        def renamed(file: str) -> str:
            if is_same_study and file in after:
                return file
            checksum = before.get(file, file)
            return names.get(checksum, checksum)

        corrections = tuple(replace(one, file=renamed(one.file)) for one in self.corrections)
        return replace(self if is_same_study else type(self)(), corrections=corrections)

    def admits(self, token: Token) -> bool:
        context = token.context
        return (
            context.previous_tone not in self.not_after
            and context.next_tone not in self.not_before
            and self.onset in (None, context.onset)
            and self.source in (None, context.source)
        )


@lru_cache(maxsize=2)
def reviewed(measured: Measurements, review: Review) -> Measurements:
    by_file = defaultdict(list)
    for correction in review.corrections:
        by_file[correction.file].append(correction)

    def decided(token: Token) -> Token:
        if not review.admits(token):
            return replace(token, status=TokenStatus.OUT_OF_CONTEXT, landmarks=None)
        own = [one for one in by_file.get(token.file, ()) if _is_for(one, token)]
        return _corrected(token, own[-1], measured.selection) if own else token

    return replace(measured, tokens=tuple(map(decided, measured.tokens)))


def unplaced(measured: Measurements, review: Review) -> int:
    """How many corrections lie in no token, as after a change of label or the loss of a sound."""
    by_file = defaultdict(list)
    for token in measured.tokens:
        by_file[token.file].append(token)
    return sum(not any(_is_for(one, t) for t in by_file[one.file]) for one in review.corrections)


def with_frames(
    correction: Correction, times_s: Floats, f0_hz: Floats, strength: Floats
) -> Correction:
    """Landmarks that were placed by hand are found again in the new F0."""
    kept = {frame[0]: frame for frame in correction.frames}
    kept |= {
        frame[0]: frame
        for frame in zip(times_s.tolist(), f0_hz.tolist(), strength.tolist(), strict=True)
    }
    return replace(correction, frames=tuple(kept.values()), marks_s=None, is_accepted=False)


def with_mark(correction: Correction, token: Token, landmark: int, at_ms: float) -> Correction:
    """L (0) or H (1) is placed, and the other stays where it is, if it has a place."""
    marks_ms = list(_marks_ms(token))
    marks_ms[landmark] = at_ms
    low_s, high_s = (None if ms is None else token.start_s + ms / 1000 for ms in marks_ms)
    return replace(correction, marks_s=(low_s, high_s))


def handles_ms(token: Token) -> tuple[float, float] | None:
    """Where L and H stand, or where to offer them in a token that has none. None if it cannot."""
    if token.status in UNMENDABLE or token.contour is None:
        return None
    low_ms, high_ms = _marks_ms(token)
    if low_ms is None:
        low_ms = (token.window.vowel_onset_ms + token.window.syllable_ms) / 2
        if high_ms is not None:
            low_ms = min(low_ms, high_ms - _HANDLES_APART_MS)
    if high_ms is None:
        high_ms = max(token.window.syllable_ms, low_ms + _HANDLES_APART_MS)
    return low_ms, high_ms


def _marks_ms(token: Token) -> tuple[float | None, float | None]:
    if token.landmarks:
        return token.landmarks.L_ms, token.landmarks.H_ms
    if token.review.marks_ms:
        return token.review.marks_ms
    return (
        token.own_marks_ms if token.status in WITHOUT_SIZE and token.own_marks_ms else (None, None)
    )


def _is_for(correction: Correction, token: Token) -> bool:
    elapsed_ms = 1000 * (correction.at_s - token.start_s)
    return correction.file == token.file and 0 <= elapsed_ms < token.window.syllable_ms


def _corrected(token: Token, correction: Correction, selection: Selection) -> Token:
    edits = HandEdits(is_accepted=correction.is_accepted)
    if token.status not in UNMENDABLE and (contour := token.contour) and len(contour.time_ms):
        if correction.frames:
            contour = _patched(contour, np.array(correction.frames).T, token.start_s)
            token = with_landmarks(
                replace(token, contour=contour, status=TokenStatus.OK, landmarks=None), selection
            )
            edits = replace(edits, has_f0=True)
        if correction.marks_s:
            low_ms, high_ms = (
                None if at_s is None else 1000 * (at_s - token.start_s)
                for at_s in correction.marks_s
            )
            found: Landmarks | TokenStatus = TokenStatus.ONE_MARK
            if low_ms is not None and high_ms is not None:
                found = placed(contour, (low_ms, high_ms), selection.is_fall)
            token = with_outcome(token, found)
            edits = replace(edits, marks_ms=(low_ms, high_ms))
    if correction.excluded:
        edits = HandEdits(exclusion=correction.excluded)
        token = replace(token, status=TokenStatus.EXCLUDED, landmarks=None)
    return replace(token, review=edits)


def _patched(contour: Contour, frames: Floats, start_s: float) -> Contour:
    apart_ms = np.abs(contour.time_ms[:, None] - 1000 * (frames[0] - start_s))
    nearest = apart_ms.argmin(axis=1)
    is_patched = apart_ms.min(axis=1) < 3
    f0_hz, strength = np.where(is_patched, frames[1:, nearest], [contour.f0_hz, contour.strength])
    return Contour(contour.time_ms, f0_hz, strength)
