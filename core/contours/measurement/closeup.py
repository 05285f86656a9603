"""The sound around a token, for looking at, listening to and mending its F0."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import parselmouth

from core.arrays import Floats, Indices
from core.contours.corpus.sounds import SoundFile
from core.contours.measurement.pitch import analyse, frames
from core.contours.measurement.voices import STEP_S, Tracker
from core.errors import InputError

LONGEST_VIEW_S = 10
_SHORTEST_VIEW_S = 0.02
_COLUMNS = 700
_CEILING_HZ = 5000
_DYNAMIC_RANGE_DB = 55
_MARGIN_S = 0.3
_WEAKEST = 0.35
_BEYOND = 1.25
_NEAR_ST = 1.5
_LONGEST_RUN = 60


@dataclass(frozen=True, eq=False)
class View:
    wave: Floats
    """(2, points): time in s and amplitude, with the extremes kept where it is thinned."""
    darkness: Floats
    """(times, frequencies), from 0 to 1."""
    box: tuple[float, float, float, float]
    """The spectrogram's first time, its lowest frequency, and its width and height."""


class Closeup:
    def __init__(self, file: SoundFile, tracker: Tracker) -> None:
        self._file = file
        self._tracker = tracker
        self.duration_s = file.duration_s
        self.channels = file.channels

    def view(self, start_s: float, end_s: float) -> View:
        sound = self._file.part(start_s, end_s)
        samples = sound.channel(self._tracker.channel)
        if len(samples) < _SHORTEST_VIEW_S * sound.rate:
            raise InputError("There is too little sound here to draw.")
        part = parselmouth.Sound(samples.astype(float), sound.rate, sound.start_s)
        step = max(part.n_samples // (2 * _COLUMNS), 1)
        blocks = samples[: len(samples) // step * step].reshape(-1, step)
        heights = np.column_stack([blocks.min(axis=1), blocks.max(axis=1)]).ravel()
        times = np.repeat(part.x1 + part.dx * step * np.arange(len(blocks)), 2)
        part.pre_emphasize()
        ceiling = min(_CEILING_HZ, part.sampling_frequency / 2)
        spectra = part.to_spectrogram(0.005, ceiling, part.duration / _COLUMNS, 40)
        decibels = 10 * np.log10(spectra.values.T + 1e-20)
        darkness = np.maximum(1 + (decibels - decibels.max()) / _DYNAMIC_RANGE_DB, 0)
        box = spectra.x1 - spectra.dx / 2, 0, spectra.dx * spectra.nx, ceiling
        return View(np.array([times, heights]), darkness, box)

    def samples(self, start_s: float, end_s: float) -> tuple[Floats, int]:
        """With their rate."""
        sound = self._file.part(start_s, end_s)
        return sound.channel(self._tracker.channel), sound.rate

    def tracked(self, times_s: Floats, range_hz: tuple[float, float]) -> Floats:
        """(2, times): F0 and its strength, tracked afresh in this range."""
        found = frames(self._analysed(times_s, range_hz))
        return found[1:, _nearest(found[0], times_s)]

    def candidates(self, times_s: Floats, range_hz: tuple[float, float]) -> Floats:
        """(candidates, times): what F0 could be, in a little more than the range. NaN pads."""
        floor = range_hz[0] / _BEYOND
        ceiling = range_hz[1] * _BEYOND
        pitch = self._analysed(times_s, (floor, ceiling))
        found = pitch.to_array()[:, _nearest(pitch.xs(), times_s)]
        f0_hz = found["frequency"]
        return np.where(
            (found["strength"] > _WEAKEST) & (f0_hz >= floor) & (f0_hz <= ceiling), f0_hz, np.nan
        )

    def _analysed(self, times_s: Floats, range_hz: tuple[float, float]) -> parselmouth.Pitch:
        sound = self._file.part(times_s[0] - _MARGIN_S, times_s[-1] + _MARGIN_S)
        return analyse(sound, self._tracker._replace(range_hz=range_hz), STEP_S)


@lru_cache(maxsize=2)
def closeup_of(path: Path, textgrid_s: float, tracker: Tracker, _stamp: object) -> Closeup:
    return Closeup(SoundFile(path, path.name, textgrid_s), tracker)


def run_through(
    candidates: Floats, f0_hz: Floats, frame: int, chosen_hz: float
) -> dict[int, float]:
    """The chosen candidate and those that continue it, until they rejoin the track."""
    run = {frame: chosen_hz}
    for way in (-1, 1):
        last = chosen_hz
        for at in range(frame + way, frame + way * _LONGEST_RUN, way):
            if not 0 <= at < len(f0_hz):
                break
            steps = np.nan_to_num(np.abs(12 * np.log2(candidates[:, at] / last)), nan=np.inf)
            last = float(candidates[steps.argmin(), at])
            if steps.min() > _NEAR_ST or abs(12 * np.log2(f0_hz[at] / last)) < _NEAR_ST:
                break
            run[at] = last
    return run


def _nearest(frames_s: Floats, times_s: Floats) -> Indices:
    return np.abs(frames_s[:, None] - times_s).argmin(axis=0)
