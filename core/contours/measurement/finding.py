"""Finds L and H in one token's F0. A fall is turned over, and found as a rise."""

import numpy as np

from core.arrays import Floats, Mask
from core.contours.measurement.elbow import find_elbow
from core.contours.measurement.landmarks import (
    USUAL_DEFINITION,
    Contour,
    Definition,
    Landmarks,
    SearchWindow,
    TokenStatus,
)
from core.contours.measurement.pauses import voice_end_ms
from core.contours.measurement.voices import STEP_S

_ONSET_MS = 15
_LATEST_VOICING = 0.4
"""Steady voicing must have begun by this share of the way through the final."""
_LATEST_VOICING_OF_SYLLABLE = 0.7
"""The same, where no label parts the final from a consonant that may take half the syllable."""
_LONGEST_TAIL = 0.3
"""More voicing than this share of the syllable is its own, and a gap after it is no consonant."""
_BODY = 0.75
"""Voicing that stops after this share of the syllable stops for what follows it."""
_ENDING_DIP_ST = 1.0
"""A lexical tone's rise goes on through a dip smaller than this."""
_EARLY_START_MS = 100
"""How long before its syllable a rise may start."""
_LEAST_RISE_ST = 0.5
_LEAST_RISE_MS = 20
"""Anything less than these is within the wobble of level pitch."""
_FRAMES_PAST_PEAK = 2
_OCTAVE_JUMP_ST = 7.0
_CREAK_JUMP_ST = 2.5
"""Both are from one frame to the next."""
_SPIKE_ST = 1.2
"""A peak reached or left by so large a step is a disturbance, as at a consonant's edge."""
_CREAK_STRENGTH = 0.5
_BUMP_FRAMES = 5
_BUMP_DIP_ST = 0.2
_CLOSING_MS = 45
_RELEASE_FRAMES = 3
_PLATEAU_ST = 0.1
_PLATEAU_SHARE = 0.02
_PLATEAU_FRAMES = 8
"""A top is level if F0 stays within both of those, the second of its rise, for so long."""


def find_landmarks(
    contour: Contour, window: SearchWindow, falling: bool, definition: Definition = USUAL_DEFINITION
) -> Landmarks | TokenStatus:
    start_ms = _voiced_start(contour, window)
    if start_ms is None:
        return TokenStatus.UNVOICED
    sign = -1 if falling else 1
    last_ms = voice_end_ms(contour, _BODY * window.syllable_ms)
    inside = contour.between(start_ms, min(window.end_ms, last_ms))
    height = sign * 12 * np.log2(inside.f0_hz)
    find_peak = _accents_peak if window.spans_syllables else _lexical_peak
    peak = find_peak(inside, height, window)
    if isinstance(peak, TokenStatus):
        return peak
    if fault := _doubt_at_peak(contour, inside.time_ms[peak], last_ms, sign):
        return fault
    high_ms = inside.time_ms[_plateau_start(height, peak)]
    found = _with_start(contour.between(start_ms, high_ms), sign, definition)
    if found is TokenStatus.NO_ELBOW:
        further_ms = _ONSET_MS if window.after_obstruent else _EARLY_START_MS
        earlier_ms = _unbroken_since(contour, start_ms, start_ms - further_ms)
        found = _with_start(contour.between(earlier_ms, high_ms), sign, definition)
    return found


def _lexical_peak(inside: Contour, height: Floats, window: SearchWindow) -> int | TokenStatus:
    """The syllable's body, and all up to the peak, must be voiced."""
    steady = np.where(_falls_from_release(height), np.nan, height)
    trough, peak = _largest_rise(steady, int(np.searchsorted(inside.time_ms, window.syllable_ms)))
    peak = _before_any_bump(height, trough, peak)
    body_ms = _BODY * window.syllable_ms
    body = int(np.searchsorted(inside.time_ms, body_ms))
    is_absent = peak == trough or height[peak] - height[trough] < _LEAST_RISE_ST
    fault = _fault(height[: max(body, peak + 1) if is_absent else peak + 1], inside.strength)
    if not body or np.isnan(height[:body]).any() or inside.time_ms[-1] < body_ms:
        return fault or TokenStatus.UNVOICED
    if fault:
        return TokenStatus.HIDDEN_PEAK if fault is TokenStatus.UNVOICED else fault
    return TokenStatus.ABSENT if is_absent else peak


def _accents_peak(inside: Contour, height: Floats, window: SearchWindow) -> int | TokenStatus:
    """As `_lexical_peak`, but through the dips and gaps that later consonants make."""
    steady = np.flatnonzero(~np.isnan(height) & ~_falls_from_release(height))
    if not len(steady):
        return TokenStatus.UNVOICED
    may_start = inside.time_ms[steady] < window.syllable_ms
    lowest = np.minimum.accumulate(np.where(may_start, height[steady], np.inf))
    peak = int(steady[np.argmax(height[steady] - lowest)])
    trough = int(np.nanargmin(height[: peak + 1]))
    if height[peak] - height[trough] < _LEAST_RISE_ST:
        return TokenStatus.ABSENT
    fault = _fault(height[: peak + 1], inside.strength)
    if fault is TokenStatus.UNVOICED and np.isnan(height[trough:peak]).mean() < 0.5:
        fault = None
    return fault or peak


def _falls_from_release(height: Floats) -> Mask:
    """F0 starts high after a voiceless consonant. Those frames are no peak, until it levels off."""
    falls = np.zeros(len(height), dtype=bool)
    is_voiced = ~np.isnan(height)
    for start in np.flatnonzero(is_voiced[1:] & ~is_voiced[:-1]) + 1:
        end = start + _RELEASE_FRAMES
        while end < len(height) and height[end] < height[end - 1]:
            end += 1
        falls[start:end] = True
    return falls


def _doubt_at_peak(
    contour: Contour, peak_ms: float, last_ms: float, sign: int
) -> TokenStatus | None:
    """At a pause the movement ends with the voice. Elsewhere F0 must be seen to turn."""
    peak = int(np.searchsorted(contour.time_ms, peak_ms))
    height = sign * 12 * np.log2(contour.f0_hz)
    if height[peak] - height[peak - 1] > _SPIKE_ST:
        return TokenStatus.CREAKY
    past = height[peak + 1 :][:_FRAMES_PAST_PEAK]
    if last_ms - peak_ms <= _CLOSING_MS:
        return None
    if len(past) and height[peak] - past[0] > _SPIKE_ST:
        return TokenStatus.CREAKY
    if len(past) < _FRAMES_PAST_PEAK or np.isnan(past).any() or np.isnan(height[peak - 1]):
        return TokenStatus.HIDDEN_PEAK
    if _resumes_beyond(contour, peak_ms, contour.f0_hz[peak], sign):
        return TokenStatus.HIDDEN_PEAK
    return TokenStatus.NO_PEAK if past.max() > height[peak] else None


def _plateau_start(height: Floats, peak: int) -> int:
    """On a level top the highest frame is a matter of chance, and the rise ends where it begins."""
    wobble = min(_PLATEAU_ST, _PLATEAU_SHARE * (height[peak] - np.nanmin(height[: peak + 1])))
    is_level = height >= height[peak] - wobble
    edges = np.flatnonzero(~np.r_[False, is_level, False]) - 1
    first = edges[edges < peak].max() + 1
    last = edges[edges > peak].min() - 1
    if last - first + 1 < _PLATEAU_FRAMES:
        return peak
    return int(first + np.argmax(height[first:] >= height[peak] - wobble / 3))


def _with_start(rise: Contour, sign: int, definition: Definition) -> Landmarks | TokenStatus:
    """`rise` ends at its peak."""
    voiced = ~np.isnan(rise.f0_hz)
    time = rise.time_ms[voiced]
    f0 = rise.f0_hz[voiced]
    peak = len(time) - 1
    elbow = find_elbow(time, sign * f0)
    # An elbow just before the peak is a consonant's dip.
    if elbow is None or time[peak] - time[elbow[0]] < _LEAST_RISE_MS:
        elbow = _elbow_of_lower_half(time, sign * f0) or elbow
    if definition.low_is_minimum:
        # A minimum at the first frame is only where the voicing starts.
        trough = int(np.argmin(sign * f0))
        elbow = (trough, sign * f0) if trough else None
    if elbow is None:
        return TokenStatus.NO_ELBOW
    knot, line = elbow
    if definition.high_is_elbow and peak - knot > 3:
        # Turned about, the upper elbow is a lower one. A rise with none runs straight to its peak.
        upper = find_elbow(-time[knot:][::-1], -sign * f0[knot:][::-1])
        peak -= upper[0] if upper else 0
    size_st = sign * 12 * np.log2(f0[peak] / f0[knot])
    if time[peak] - time[knot] < _LEAST_RISE_MS or size_st < _LEAST_RISE_ST:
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


def _elbow_of_lower_half(time: Floats, value: Floats) -> tuple[int, Floats] | None:
    """A rise that rounds off at the top can hide a short level start from the two-piece line."""
    below = np.flatnonzero(value < (value.min() + value[-1]) / 2)
    end = below[-1] + 2 if len(below) else 0
    if end < 4 or (elbow := find_elbow(time[:end], value[:end])) is None:
        return None
    knot, line = elbow
    return knot, np.r_[line[: knot + 1], value[knot + 1 :]]


def _unbroken_since(contour: Contour, from_ms: float, earliest_ms: float) -> float:
    before = contour.between(earliest_ms, from_ms)
    breaks = before.time_ms[np.isnan(before.f0_hz)]
    return float(breaks[-1]) + 1 if len(breaks) else earliest_ms


def _voiced_start(contour: Contour, window: SearchWindow) -> float | None:
    """The start of the voicing that runs on into the final: not the last syllable's tail."""
    earliest = window.vowel_onset_ms if window.after_obstruent else 0.0
    latest = window.vowel_onset_ms + _LATEST_VOICING * (window.syllable_ms - window.vowel_onset_ms)
    is_undivided = window.after_obstruent and window.vowel_onset_ms == 0
    if is_undivided:
        latest = _LATEST_VOICING_OF_SYLLABLE * window.syllable_ms
    early = (contour.time_ms >= earliest) & (contour.time_ms <= latest)
    time = contour.time_ms[early]
    voiceless = np.isnan(contour.f0_hz[early])
    if not len(time) or voiceless[-1]:
        return None
    start_ms = float(time[np.flatnonzero(voiceless)[-1] + 1] if voiceless.any() else time[0])
    skipped_ms = STEP_S * 1000 * np.sum(~voiceless & (time < start_ms))
    if is_undivided and skipped_ms > _LONGEST_TAIL * window.syllable_ms:
        return None
    # The first few frames of any voicing are unsteady.
    just_before = contour.between(start_ms - _ONSET_MS, start_ms)
    if window.after_obstruent:
        return start_ms + _ONSET_MS
    breaks = just_before.time_ms[np.isnan(just_before.f0_hz)]
    return float(breaks[-1]) + _ONSET_MS + 1 if len(breaks) else start_ms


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
    resumes_ms = time[voiced & (time > gap[0])].min(initial=np.inf)
    settled = contour.between(resumes_ms + _ONSET_MS, resumes_ms + 3 * _ONSET_MS).f0_hz
    settled = settled[~np.isnan(settled)]
    return bool(len(settled) and sign * np.median(settled) > sign * peak_hz)


def _fault(height: Floats, strength: Floats) -> TokenStatus | None:
    jump = np.nan_to_num(np.abs(np.diff(height))).max(initial=0)
    if jump > _OCTAVE_JUMP_ST:
        return TokenStatus.OCTAVE_JUMP
    if np.isnan(height).any() or not len(height):
        return TokenStatus.UNVOICED
    if jump > _CREAK_JUMP_ST or np.mean(strength[: len(height)] < _CREAK_STRENGTH) > 0.2:
        return TokenStatus.CREAKY
    return None
