"""L, H and M in one token's F0, or the reason that they cannot be had."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats
from core.contours.measurement.elbow import find_elbow

_AFTER_OBSTRUENT_MS = 15
_LATEST_VOICING = 0.4
"""Steady voicing must have begun by this share of the way through the final."""
_BODY = 0.75
"""Voicing that stops after this share of the syllable stops for what follows it."""
_ENDING_DIP_ST = 1.0
"""A rise goes on through a dip smaller than this."""
_LEAST_RISE_ST = 0.5
_LEAST_RISE_MS = 20
"""Anything less is within the wobble of level pitch."""
_FRAMES_PAST_PEAK = 2
_OCTAVE_JUMP_ST = 7.0
_CREAK_JUMP_ST = 2.5
"""Both are from one frame to the next."""
_SPIKE_ST = 1.2
"""A peak reached by so large a step is a disturbance at a consonant's edge."""
_CREAK_STRENGTH = 0.5
_BUMP_FRAMES = 5
_BUMP_DIP_ST = 0.2
_CLOSING_MS = 35


class TokenStatus(StrEnum):
    OK = "ok"
    BEFORE_PAUSE = "before a pause"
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
    EXCLUDED = "excluded by hand"


UNMENDABLE = {
    *(TokenStatus.BEFORE_PAUSE, TokenStatus.OVERLAP, TokenStatus.TOO_LONG, TokenStatus.UNREADABLE),
    *(TokenStatus.NO_VOWEL, TokenStatus.OUT_OF_CONTEXT, TokenStatus.EXCLUDED),
}
"""Where neither another F0 nor landmarks placed by hand would help."""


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


@dataclass(frozen=True)
class SearchWindow:
    vowel_onset_ms: float
    syllable_ms: float
    end_ms: float
    after_obstruent: bool
    before_pause: bool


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


def find_landmarks(
    contour: Contour, window: SearchWindow, falling: bool, definition: Definition = USUAL_DEFINITION
) -> Landmarks | TokenStatus:
    start_ms = _voiced_start(contour, window)
    if start_ms is None:
        return TokenStatus.UNVOICED
    inside = (contour.time_ms >= start_ms) & (contour.time_ms <= window.end_ms)
    time = contour.time_ms[inside]
    f0 = contour.f0_hz[inside]
    sign = -1 if falling else 1
    height = sign * 12 * np.log2(f0)
    if window.before_pause:
        # What follows the last of the voicing is breath or noise.
        silent = np.flatnonzero(np.isnan(f0) & (time > _BODY * window.syllable_ms))
        height = height[: silent[0] if len(silent) else None]

    trough, peak = _largest_rise(height, int(np.searchsorted(time, window.syllable_ms)))
    peak = _before_any_bump(height, trough, peak)
    body = int(np.searchsorted(time, _BODY * window.syllable_ms))
    absent = peak == trough or height[peak] - height[trough] < _LEAST_RISE_ST
    if fault := _fault(
        height[: max(body, peak + 1) if absent else peak + 1], contour.strength[inside]
    ):
        at_the_end = fault is TokenStatus.UNVOICED and body and not np.isnan(height[:body]).any()
        return TokenStatus.HIDDEN_PEAK if at_the_end else fault
    if absent:
        return TokenStatus.ABSENT
    if height[peak] - height[peak - 1] > _SPIKE_ST:
        return TokenStatus.CREAKY
    # At a pause the movement ends with the voice. Elsewhere F0 must be seen to turn.
    if not window.before_pause:
        past = sign * contour.f0_hz[contour.time_ms > time[peak]][:_FRAMES_PAST_PEAK]
        if len(past) < _FRAMES_PAST_PEAK or np.isnan(past).any():
            return TokenStatus.HIDDEN_PEAK
        if _resumes_beyond(contour, time[peak], f0[peak], sign):
            return TokenStatus.HIDDEN_PEAK
        if past.max() > sign * f0[peak]:
            return TokenStatus.NO_PEAK

    elbow = find_elbow(time[: peak + 1], sign * f0[: peak + 1])
    if definition.low_is_minimum:
        # A minimum at the first frame is only where the voicing starts.
        elbow = (trough, sign * f0) if trough else None
    if elbow is None:
        return TokenStatus.NO_ELBOW
    knot, line = elbow
    if definition.high_is_elbow and peak - knot > 3:
        # Turned about, the upper elbow is a lower one. A rise with none runs straight to its peak.
        upper = find_elbow(-time[knot : peak + 1][::-1], -sign * f0[knot : peak + 1][::-1])
        peak -= upper[0] if upper else 0
    if time[peak] - time[knot] < _LEAST_RISE_MS:
        return TokenStatus.ABSENT
    first_hz, knot_hz, last_hz = (float(sign * line[index]) for index in (0, knot, peak))
    return Landmarks(
        float(time[knot]),
        float(time[peak]),
        float(f0[knot]),
        float(f0[peak]),
        float(time[0]),
        (first_hz, knot_hz, last_hz),
    )


def _voiced_start(contour: Contour, window: SearchWindow) -> float | None:
    """The start of the voicing that runs on into the final: not the last syllable's tail."""
    earliest = window.vowel_onset_ms if window.after_obstruent else 0.0
    latest = window.vowel_onset_ms + _LATEST_VOICING * (window.syllable_ms - window.vowel_onset_ms)
    if window.after_obstruent and window.vowel_onset_ms == 0:
        latest = 0.6 * window.syllable_ms  # with no phone tier, the consonant lies in this span too
    early = (contour.time_ms >= earliest) & (contour.time_ms <= latest)
    time = contour.time_ms[early]
    voiceless = np.isnan(contour.f0_hz[early])
    if not len(time) or voiceless[-1]:
        return None
    start = time[np.flatnonzero(voiceless)[-1] + 1] if voiceless.any() else time[0]
    if window.after_obstruent:
        return float(start) + _AFTER_OBSTRUENT_MS
    return float(start)


def _largest_rise(height: Floats, starts_before: int) -> tuple[int, int]:
    """The trough and peak of the largest rise that starts within the syllable.

    It may span a voiceless gap, so that a peak hidden there is noticed and not replaced by the last
    point before it.
    """
    best = (0, 0)
    size = 0.0
    trough = peak = None
    for frame in np.flatnonzero(~np.isnan(height)).tolist():
        if (
            trough is None
            or peak is None
            or height[frame] < max(height[trough], height[peak] - _ENDING_DIP_ST)
        ):
            if frame >= starts_before:
                break
            trough = peak = frame
        elif height[frame] > height[peak]:
            peak = frame
            if height[peak] - height[trough] > size:
                best = (trough, peak)
                size = height[peak] - height[trough]
    return best


def _before_any_bump(height: Floats, trough: int, peak: int) -> int:
    """A nasal's or a lateral's release can jolt F0 just above the peak that it had reached."""
    dip = max(peak - _BUMP_FRAMES, trough)
    dip += int(np.argmin(height[dip : peak + 1])) if peak > trough else 0
    if dip - trough < _BUMP_FRAMES or np.isnan(height[trough : peak + 1]).any():
        return peak
    earlier = trough + int(height[trough:dip].argmax())
    is_bump = height[earlier] - height[dip] > _BUMP_DIP_ST and dip - earlier >= _BUMP_FRAMES
    return earlier if is_bump and height[peak] - height[earlier] < _ENDING_DIP_ST else peak


def _resumes_beyond(contour: Contour, peak_ms: float, peak_hz: float, sign: int) -> bool:
    """F0 drops as a consonant closes. If it comes back beyond the peak, the rise went on."""
    time = contour.time_ms
    voiced = ~np.isnan(contour.f0_hz)
    gap = time[~voiced & (time > peak_ms)][:1]
    if not len(gap) or gap[0] > peak_ms + _CLOSING_MS:
        return False
    later = voiced & (time > gap[0])
    settled = contour.f0_hz[later & (time >= time[later].min(initial=np.inf) + _AFTER_OBSTRUENT_MS)]
    return bool(len(settled) and sign * settled[0] > sign * peak_hz)


def _fault(height: Floats, strength: Floats) -> TokenStatus | None:
    jump = np.nan_to_num(np.abs(np.diff(height))).max(initial=0)
    if jump > _OCTAVE_JUMP_ST:
        return TokenStatus.OCTAVE_JUMP
    if np.isnan(height).any() or not len(height):
        return TokenStatus.UNVOICED
    if jump > _CREAK_JUMP_ST or np.mean(strength[: len(height)] < _CREAK_STRENGTH) > 0.2:
        return TokenStatus.CREAKY
    return None
