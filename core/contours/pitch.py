"""F0, by Praat's autocorrelation method, in a range set for each speaker by a first pass."""

import warnings
from pathlib import Path

import numpy as np
import parselmouth

from core.arrays import Floats
from core.contours.textgrids import praat_says
from core.errors import InputError

MOST_BYTES = 2_000_000_000


def track(path: Path, name: str, range_hz: tuple[float, float], step_s: float) -> Floats:
    """(3, frames): time in s, F0 in Hz or NaN where voiceless, and the strength of voicing."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**9} GB.")
        with warnings.catch_warnings():
            # Praat only warns of a file that is cut short, and fills it with silence.
            warnings.simplefilter("error", parselmouth.PraatWarning)
            sound = parselmouth.Sound(str(path))
        pitch = sound.to_pitch_ac(step_s, pitch_floor=range_hz[0], pitch_ceiling=range_hz[1])
    except (OSError, parselmouth.PraatError, parselmouth.PraatWarning) as error:
        raise InputError(f"{name} cannot be read as a sound: {praat_says(error)}") from error
    f0_hz, strength = pitch.selected_array["frequency"], pitch.selected_array["strength"]
    return np.array([pitch.xs(), np.where(f0_hz > 0, f0_hz, np.nan), strength])
