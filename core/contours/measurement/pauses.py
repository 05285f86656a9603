"""Where the sound has a pause, whatever its labels say."""

import math

import numpy as np

from core.contours.measurement.landmarks import Contour, SearchWindow

PAUSE_MS = 250
"""No consonant is voiceless for as long. A contour runs this far past either end of its window."""
_PAST_LABEL_MS = 60
"""A label often ends a little before the voice does."""


def voice_end_ms(contour: Contour, from_ms: float) -> float:
    """The last voiced frame before the first pause after `from_ms`, or infinity if there is none.

    The end of the recording counts as a pause.
    """
    voiced = contour.time_ms[~np.isnan(contour.f0_hz)]
    ends = voiced[np.diff(voiced, append=math.inf) >= PAUSE_MS]
    ends = ends[ends > from_ms - PAUSE_MS]
    return float(ends[0]) if len(ends) else math.inf


def is_before_pause(contour: Contour, window: SearchWindow) -> bool:
    return voice_end_ms(contour, window.syllable_ms) <= window.syllable_ms + _PAST_LABEL_MS


def is_after_pause(contour: Contour) -> bool:
    return bool(np.isnan(contour.between(-PAUSE_MS, -_PAST_LABEL_MS).f0_hz).all())
