"""F0, by Praat's autocorrelation method or from the user's PitchTier."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call

from core.arrays import Floats
from core.contours.corpus.sounds import SoundFile
from core.contours.corpus.textgrids import praat_says
from core.errors import InputError
from core.progress import Progress, Update

_PIECE_S = 60.0
_OVERLAP_S = 1.0
_DENSE_S = 0.02
"""A PitchTier with points this close is a track, whose gaps are voiceless. Others are stylised."""


def track(
    path: Path, name: str, range_hz: tuple[float, float], step_s: float, progress: Progress
) -> Floats:
    """(3, frames): time in s, F0 in Hz or NaN where voiceless, and the strength of voicing.

    A long recording is tracked in pieces, since an hour of it would take gigabytes.
    """
    sound = SoundFile(path, name)
    pieces = []
    cuts = np.linspace(0, sound.duration_s, 2 + int(sound.duration_s / _PIECE_S))
    for start_s, end_s in pairwise(cuts):
        progress(Update(start_s / sound.duration_s))
        piece = frames(analyse(sound, start_s - _OVERLAP_S, end_s + _OVERLAP_S, range_hz, step_s))
        pieces.append(piece[:, (piece[0] >= start_s) & (piece[0] < end_s)])
    return np.hstack(pieces)


def duration_s(path: Path, name: str) -> float:
    return SoundFile(path, name).duration_s


def analyse(
    sound: SoundFile, start_s: float, end_s: float, range_hz: tuple[float, float], step_s: float
) -> parselmouth.Pitch:
    part = sound.part(start_s, end_s)
    with sound.reading():
        return part.to_pitch_ac(step_s, pitch_floor=range_hz[0], pitch_ceiling=range_hz[1])


def frames(pitch: parselmouth.Pitch) -> Floats:
    chosen = pitch.selected_array
    f0_hz = np.where(chosen["frequency"] > 0, chosen["frequency"], np.nan)
    return np.array([pitch.xs(), f0_hz, chosen["strength"]])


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
