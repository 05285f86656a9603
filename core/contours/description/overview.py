"""Many contours at once, on a common scale of time and of pitch."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.contours.measurement.labelled import labelled_syllables
from core.contours.measurement.landmarks import frames_between
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.tokens import Context
from core.tables.table import natural_order

TONE = "tone"
_MOST_CONTOURS = 600
_MEDIAN_POINTS = 17
_TIMES = {False: "Time from the start of the syllable (ms)", True: "Time (% of the syllable)"}
_PITCHES = {False: "F0 (Hz)", True: "F0 (semitones from median)"}


@dataclass(frozen=True, eq=False)
class Outline:
    points: Floats
    """(2, frames)"""
    token: int | None
    """Its place among the tokens. The other tones' syllables are none of them."""


@dataclass(frozen=True, eq=False)
class Overview:
    groups: dict[str, list[Outline]]
    title: str
    labels: tuple[str, str]


def groupings(measured: Measurements) -> list[str]:
    contexts = zip(
        Context._fields, zip(*(t.context for t in measured.tokens), strict=True), strict=False
    )
    return ["speaker", *(name for name, values in contexts if len({*values}) > 1), TONE]


def overview(measured: Measurements, by: str, is_normalised: bool, in_semitones: bool) -> Overview:
    """Time is in ms or % of the syllable. Semitones are from the speaker's median."""
    found = list(_syllables(measured) if by == TONE else _tokens(measured, by))
    groups = defaultdict(list)
    drawn = np.sort(np.random.default_rng(1).permutation(len(found))[:_MOST_CONTOURS])
    for group, speaker, syllable_ms, trace, token in map(found.__getitem__, drawn):
        points = trace()
        time = 100 * points[0] / syllable_ms if is_normalised else points[0]
        height = (
            12 * np.log2(points[1] / measured.medians_hz[speaker]) if in_semitones else points[1]
        )
        groups[group].append(Outline(np.array([time, height]), token))
    is_sample = len(drawn) < len(found) or (by == TONE and len(measured.tracks) >= _MOST_CONTOURS)
    what = "syllables of every tone, as tracked" if by == TONE else "measured contours, up to H"
    return Overview(
        {group: groups[group] for group in sorted(groups, key=natural_order)},
        f"A sample of {len(drawn):,} {what}" if is_sample else f"{len(drawn):,} {what}",
        (_TIMES[is_normalised], _PITCHES[in_semitones]),
    )


def median_of(outlines: list[Outline]) -> Floats:
    """(2, points): the median time and F0 at equal shares of each contour's voiced stretch.

    At equal times instead, the line would jump wherever a contour starts or ends.
    """
    voiced = (one.points[:, np.isfinite(one.points[1])] for one in outlines)
    alike = [
        [times := np.linspace(time[0], time[-1], _MEDIAN_POINTS), np.interp(times, time, height)]
        for time, height in voiced
        if len(time)
    ]
    return np.median(alike, axis=0) if alike else np.empty((2, 0))


def nearest_token(groups: dict[str, list[Outline]], point: Floats, pixel: Floats) -> int | None:
    """The token whose contour passes within a few pixels of the point."""
    best = 12.0
    found = None
    for outline in (one for group in groups.values() for one in group if one.token is not None):
        apart = np.hypot(*((outline.points.T - point) / pixel).T)
        if (least := np.nanmin(apart, initial=np.inf)) < best:
            best = least
            found = outline.token
    return found


type _Found = tuple[str, str, float, Callable[[], Floats], int | None]


def _tokens(measured: Measurements, by: str) -> Iterator[_Found]:
    for place, token in enumerate(measured.tokens):
        if token.landmarks:
            group = token.speaker if by == "speaker" else getattr(token.context, by)
            yield group, token.speaker, token.window.syllable_ms, token.movement, place


def _syllables(measured: Measurements) -> Iterator[_Found]:
    """Every tone's syllables in the recordings that were tracked, as the tracker left them."""
    places = {(token.file, token.start_s): place for place, token in enumerate(measured.tokens)}
    tracked = [one for one in measured.corpus.recordings if one.name in measured.tracks]
    for recording in tracked[:: 1 + len(tracked) // _MOST_CONTOURS]:
        track = measured.tracks[recording.name]
        syllables = labelled_syllables(recording, measured.selection, measured.corpus.tiers)
        for one in [one for one in syllables if one.tone][: 4 * _MOST_CONTOURS]:
            time_s, f0_hz = frames_between(track, one.start_s, one.end_s)
            points = np.array([1000 * (time_s - one.start_s), f0_hz])
            length_ms = 1000 * (one.end_s - one.start_s)
            place = places.get((recording.name, one.start_s))
            yield str(one.tone), recording.speaker, length_ms, points.copy, place
