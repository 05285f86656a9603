"""F0, by Praat's autocorrelation, filtered or raw, or from the user's PitchTier."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth
from numpy.lib.stride_tricks import sliding_window_view
from parselmouth.praat import call

from core.arrays import Floats
from core.contours.corpus.sounds import Sound, SoundFile
from core.contours.corpus.textgrids import praat_says
from core.contours.measurement.voices import Tracker
from core.errors import InputError
from core.progress import Progress, Update

_PIECE_S = 60.0
_OVERLAP_S = 1.0
_LEAST_TOP_HZ = 800
_TOP_OVER_CEILING = 1.3
_GAIN_AT_TOP = 0.03
_FILTERED = {"silence_threshold": 0.09, "voicing_threshold": 0.5, "octave_cost": 0.055}
_RAW = {"silence_threshold": 0.03, "voicing_threshold": 0.45, "octave_cost": 0.01}
"""Praat's own settings for each."""
_RAW_RATE = 8000
_RUMBLE = (0.6, 0.85)
"""As shares of the pitch floor: all below the first is removed, and nothing above the second."""
_RATE_OVER_TOP = 5
"""Nothing above half of this rate passes the filter, and a low rate is quick to track."""
_MARGIN_S = 0.1
"""Of silence either side, which keeps the filter from joining the sound's two ends."""
_CLICK_OVER_SPEECH = 2
_CLICK_BLOCKS = 9
"""Of 10 ms. What lasts under half of these does not count as the sound's peak."""
_DENSE_S = 0.02
"""A PitchTier with points this close is a track, whose gaps are voiceless. Others are stylised."""


def pieces(
    file: SoundFile, progress: Progress, stride: int = 1
) -> Iterator[tuple[Sound, float, float]]:
    """Each with a margin around its own start and end, since a whole hour would take gigabytes."""
    edges = [*np.arange(0, max(file.duration_s - _PIECE_S / 4, 1e-9), _PIECE_S), file.duration_s]
    for start_s, end_s in list(pairwise(edges))[::stride]:
        progress(Update(start_s / file.duration_s))
        yield file.part(start_s - _OVERLAP_S, end_s + _OVERLAP_S), start_s, end_s


def track(file: SoundFile, tracker: Tracker, step_s: float, progress: Progress) -> Floats:
    """(3, frames): time in s, F0 in Hz or NaN where voiceless, and the strength of voicing."""
    found = []
    for sound, start_s, end_s in pieces(file, progress):
        own = frames(analyse(sound, tracker, step_s))
        found.append(own[:, (own[0] > start_s - 1e-6) & (own[0] < end_s - 1e-6)])
    return np.hstack(found)


def analyse(sound: Sound, tracker: Tracker, step_s: float) -> parselmouth.Pitch:
    prepared = _prepared(sound, tracker)
    settings = dict(_FILTERED if tracker.is_filtered else _RAW)
    # Praat takes silence as a share of the highest sample, which may be a click's.
    if peak := _speech_peak(prepared.values[0], prepared.sampling_frequency):
        settings["silence_threshold"] *= peak / np.abs(prepared.values).max()
    floor_hz, ceiling_hz = tracker.range_hz
    return prepared.to_pitch_ac(step_s, pitch_floor=floor_hz, pitch_ceiling=ceiling_hz, **settings)


def frames(pitch: parselmouth.Pitch) -> Floats:
    chosen = pitch.selected_array
    f0_hz = np.where(chosen["frequency"] > 0, chosen["frequency"], np.nan)
    return np.array([pitch.xs(), f0_hz, chosen["strength"]])


def _prepared(sound: Sound, tracker: Tracker) -> parselmouth.Sound:
    """Rid of rumble, low-passed by any Gaussian, and brought to a low rate, in one transform."""
    floor_hz, ceiling_hz = tracker.range_hz
    top_hz = max(_LEAST_TOP_HZ, 200 * math.ceil(_TOP_OVER_CEILING * ceiling_hz / 200))
    rate = _RATE_OVER_TOP * top_hz if tracker.is_filtered else _RAW_RATE
    margin = round(_MARGIN_S * sound.rate)
    samples = sound.channel(tracker.channel)
    samples = samples - samples.mean()
    # A loud click would ring in the filter.
    limit = _CLICK_OVER_SPEECH * _speech_peak(samples, sound.rate)
    samples = np.clip(samples, -limit, limit)
    # Whole seconds keep the rate exact and the transforms quick. They also put the frames at the
    # same times in two copies of a sound, whose lengths may differ a little.
    seconds = _smooth_number((len(samples) + 2 * margin) / sound.rate)
    spectrum = np.fft.rfft(np.pad(samples, (margin, 0)), seconds * sound.rate)
    spectrum = spectrum[: seconds * rate // 2 + 1]
    frequency_hz = np.arange(len(spectrum)) / seconds
    gain = np.interp(frequency_hz / floor_hz, _RUMBLE, (0, 1))
    if tracker.is_filtered:
        gain *= _GAIN_AT_TOP ** ((frequency_hz / top_hz) ** 2)
    values = np.fft.irfft(spectrum * gain, seconds * rate) * (rate / sound.rate)
    used = math.ceil((len(samples) + 2 * margin) / sound.rate * 10) * rate // 10
    first_s = sound.start_s + (0.5 - margin) / sound.rate
    return parselmouth.Sound(values[:used], rate, first_s - 0.5 / rate)


def _smooth_number(least: float) -> int:
    """The first whole number from here on with no prime factor above 5."""
    number = math.ceil(least)
    while 30**8 % number:
        number += 1
    return number


def _speech_peak(samples: Floats, rate: float) -> float:
    """The greatest amplitude that lasts longer than a click does."""
    peaks = np.maximum.reduceat(np.abs(samples), np.arange(0, len(samples), round(rate / 100)))
    padded = np.pad(peaks, _CLICK_BLOCKS // 2, "edge")
    return float(np.median(sliding_window_view(padded, _CLICK_BLOCKS), axis=1).max())


def read_pitch_tier(path: Path, name: str, end_s: float, step_s: float) -> Floats:
    """As `track` gives."""
    try:
        tier = parselmouth.read(str(path))
        if (
            tier.class_name == "Table"
        ):  # Praat takes a headerless spreadsheet's first point as a header
            times, values = np.loadtxt(path, ndmin=2).T
        else:
            times, values = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values.T
    except (OSError, ValueError, parselmouth.PraatError) as error:
        raise InputError(f"{name} cannot be read as a PitchTier: {praat_says(error)}") from error
    if len(times) < 2 or not ((values > 0).all() and (np.diff(times) > 0).all()):
        raise InputError(f"{name} needs two or more points, in order of time and above 0 Hz.")
    grid = np.arange(times[0] % step_s, end_s, step_s)
    gaps = np.r_[np.inf, np.diff(times), np.inf]
    usual = np.median(np.diff(times))
    within = np.minimum(*(gaps[np.searchsorted(times, grid + side)] for side in (-1e-6, 1e-6)))
    is_voiced = within <= (max(2.5 * usual, _DENSE_S) if usual <= _DENSE_S else times[-1])
    return np.array(
        [grid, np.where(is_voiced, np.interp(grid, times, values), np.nan), 1 + 0 * grid]
    )
