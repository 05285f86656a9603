"""What the user has decided about the tokens, laid over whatever is measured."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from core.arrays import Floats
from core.contours.measurement.landmarks import UNMENDABLE, Contour, Landmarks, TokenStatus
from core.contours.measurement.tokens import (
    HandEdits,
    Measurements,
    Onset,
    Selection,
    Token,
    ToneSource,
    with_landmarks,
)

_NEAREST_VOICING_MS = 12
_DOUBT = {TokenStatus.OCTAVE_JUMP: 3.0, TokenStatus.CREAKY: 2.0}
"""On the scale of a measured token's doubt, which is a robust z-score."""


@dataclass(frozen=True)
class Correction:
    """Its times are the recording's, so that it outlasts a moved boundary or a new pitch range."""

    file: str
    """The sound's name, or its checksum while it is not among the recordings."""
    at_s: float
    """The middle of the syllable."""
    marks_s: tuple[float, float] | None = None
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


def handles_ms(token: Token) -> tuple[float, float] | None:
    """Where L and H stand, or where to offer them in a token that has none. None if it cannot."""
    if token.landmarks:
        return token.landmarks.L_ms, token.landmarks.H_ms
    if token.status in UNMENDABLE or token.contour is None:
        return None
    window = token.window
    return (window.vowel_onset_ms + window.syllable_ms) / 2, window.syllable_ms


@lru_cache(maxsize=1)
def by_doubt(tokens: tuple[Token, ...]) -> list[int]:
    """Their places, with first those that are unlike the speaker's others, or worth mending."""
    doubt = np.array(
        [_DOUBT.get(t.status, -1.0 if t.status in UNMENDABLE else 0.0) for t in tokens]
    )
    by_speaker = defaultdict(list)
    for place, token in enumerate(tokens):
        if token.landmarks:
            by_speaker[token.speaker].append(place)
    for places in by_speaker.values():
        shapes = np.array([list(_shape(tokens[place])) for place in places])
        offsets = np.abs(shapes - np.median(shapes, axis=0))
        doubt[places] = (offsets / np.maximum(1.4826 * np.median(offsets, axis=0), 0.02)).max(
            axis=1
        )
    return np.argsort(-doubt, kind="stable").tolist()


def _shape(token: Token) -> Iterator[float]:
    assert token.landmarks is not None
    marks = token.landmarks
    syllable_ms = token.window.syllable_ms
    yield from (marks.L_ms / syllable_ms, marks.H_ms / syllable_ms)
    yield from np.log([marks.L_hz, marks.H_hz, 1 + marks.M_hz])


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
            found = _placed(
                contour, 1000 * (np.array(correction.marks_s) - token.start_s), selection.is_fall
            )
            status, marks = (
                (found, None) if isinstance(found, TokenStatus) else (TokenStatus.OK, found)
            )
            token = replace(token, status=status, landmarks=marks)
            edits = replace(edits, has_marks=True)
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


def _placed(contour: Contour, marks_ms: Floats, is_fall: bool) -> Landmarks | TokenStatus:
    voiced = ~np.isnan(contour.f0_hz)
    times = contour.time_ms[voiced]
    values = contour.f0_hz[voiced]
    if not len(times) or np.abs(times[:, None] - marks_ms).min(axis=0).max() > _NEAREST_VOICING_MS:
        return TokenStatus.MARK_UNVOICED
    low_ms, high_ms = marks_ms.tolist()
    low_hz, high_hz = np.interp(marks_ms, times, values).tolist()
    if high_ms <= low_ms or (high_hz >= low_hz if is_fall else high_hz <= low_hz):
        return TokenStatus.ABSENT
    return Landmarks(low_ms, high_ms, low_hz, high_hz, low_ms, (low_hz, low_hz, high_hz))
