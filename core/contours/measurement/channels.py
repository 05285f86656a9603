"""How well each channel of a recording fits its labels."""

import numpy as np

from core.arrays import Floats
from core.contours.corpus.sounds import Sound

_BLOCK_S = 0.02
_DEPTH_DB = 45
"""Below a recording's loudest channel, all counts as silence."""


def loudness(sound: Sound, start_s: float, end_s: float) -> Floats:
    """(1 + channels, blocks): the time, and each channel's power."""
    size = round(_BLOCK_S * sound.rate)
    count = sound.samples.shape[1] // size
    power = sound.samples[:, : count * size].reshape(len(sound.samples), count, size).var(axis=2)
    time_s = sound.start_s + (np.arange(count) + 0.5) * size / sound.rate
    return np.vstack([time_s, power])[:, (time_s >= start_s) & (time_s < end_s)]


def contrasts_db(blocks: Floats, spans_s: Floats) -> Floats:
    """How much louder each channel is within the labelled spans than outside them."""
    time_s = blocks[0]
    power = blocks[1:]
    inside = np.searchsorted(np.sort(spans_s.ravel()), time_s) % 2 == 1
    if not inside.any() or not power.any():
        return np.zeros(len(power))
    levels = 10 * np.log10(np.maximum(power / power.max(), 10 ** (-_DEPTH_DB / 10)))
    outside = levels[:, ~inside].mean(axis=1) if not inside.all() else -_DEPTH_DB
    return levels[:, inside].mean(axis=1) - outside
