"""Each speaker's channel, pitch range and tracker, from a first pass over their recordings."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.contours.measurement.selection import Selection
from core.errors import InputError

STEP_S = 0.005
WIDEST_RANGE_HZ = (60.0, 700.0)
_CLEARLY_DB = 2
_MOST_HARMONICS = 0.06
"""The share of frames in which the filtered track may lie far above the raw one."""


@dataclass(frozen=True, eq=False)
class RecordingFile:
    """A recording without its tiers, which the child processes have no need of."""

    folder: Path
    name: str
    speaker: str
    pitch_tier: str | None
    end_s: float
    labelled_s: Floats
    """(spans, 2)"""


class Tracker(NamedTuple):
    """How one speaker's F0 is tracked."""

    range_hz: tuple[float, float] = WIDEST_RANGE_HZ
    channel: int = 1
    is_filtered: bool = True


class FirstPass(NamedTuple):
    """One channel of one recording."""

    filtered_hz: Floats
    raw_hz: Floats
    """Frame by frame, with NaN where voicing is in doubt. Only some recordings are tracked raw."""
    contrast_db: float = 0.0
    """How much louder it is where there are labels."""


class Voice(NamedTuple):
    tracker: Tracker
    median_hz: float
    has_channels: bool


def voices_of(
    passes: Mapping[RecordingFile, Sequence[FirstPass]], selection: Selection
) -> dict[str, Voice]:
    """`passes` has each recording's channels."""
    by_speaker = defaultdict(list)
    for file, channels in passes.items():
        by_speaker[file.speaker].append(channels)
    if selection.channel and selection.channel > max(map(len, passes.values()), default=math.inf):
        raise InputError(f"No recording has a channel {selection.channel}.")
    voices = {}
    for speaker, files in by_speaker.items():
        most = max(map(len, files))
        channel = min(selection.channel or _best_channel(files), most)
        own = [channels[:channel][-1] for channels in files]
        is_filtered = not _lacks_fundamental(own)
        f0_hz = np.concatenate([one.filtered_hz if is_filtered else one.raw_hz for one in own])
        f0_hz = f0_hz[~np.isnan(f0_hz)]
        range_hz = dict(selection.ranges_hz).get(speaker) or _range(f0_hz)
        median_hz = float(np.median(f0_hz)) if len(f0_hz) else math.nan
        voices[speaker] = Voice(Tracker(range_hz, channel, is_filtered), median_hz, most > 1)
    return voices


def _lacks_fundamental(passes: Sequence[FirstPass]) -> bool:
    """On a telephone or an old disc the filter leaves one higher harmonic, which passes for F0."""
    ratios = np.concatenate([one.filtered_hz[: len(one.raw_hz)] / one.raw_hz for one in passes])
    ratios = ratios[~np.isnan(ratios)]
    return bool(len(ratios) and np.mean(ratios > 1.4) > _MOST_HARMONICS)


def _range(f0_hz: Floats) -> tuple[float, float]:
    """Wide enough for the low and high ends of a tone language's contours."""
    if not len(f0_hz):
        return WIDEST_RANGE_HZ
    lower, upper = np.quantile(f0_hz, [0.25, 0.75])
    return max(5 * round(0.6 * lower / 5), WIDEST_RANGE_HZ[0]), 10 * round(1.8 * upper / 10)


def _best_channel(files: Sequence[Sequence[FirstPass]]) -> int:
    """The first, unless another clearly fits the labels better."""
    count = max(map(len, files))
    means = np.mean([[one.contrast_db for one in own] for own in files if len(own) == count], 0)
    return 1 + int(means.argmax()) if means.max() > means[0] + _CLEARLY_DB else 1
