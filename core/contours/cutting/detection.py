"""Cuts one recording at its pauses. Only child processes import this."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats, Mask
from core.contours.corpus.sounds import Sound, SoundFile
from core.contours.cutting.pieces import CutRecording, Piece
from core.contours.measurement import pitch
from core.contours.measurement.voices import Tracker
from core.progress import Progress

_STEP_S = 0.01
_LISTENING_S = 30
"""For the loudest channel."""
_BANDS_HZ = ((120, 1200), (1200, 7000))
"""Of the voice, above any mains hum, and of frication. Hiss hides the second sooner."""
_CLICK_FRAMES = 7
"""What lasts under half of these is passed over."""
_OVER_NOISE_DB = 4
_UNDER_SPEECH_DB = 38
"""A sound must pass both of these."""
_CLEAR_DB = 8
_FAINTEST_DB = 30
"""A word's loudest moment is so far over the noise, and no further under the speech."""
_LEAST_VOICED_FRAMES = 4
_PAUSE_FRAMES = (12, 25)
"""The least gap that parts two words is half the usual one, within these limits."""
_SYLLABLE_FRAMES = 8


def cut_recording(folder: Path, name: str, progress: Progress) -> CutRecording:
    file = SoundFile(folder / name, name)
    loudest = file.part(0, _LISTENING_S).samples.var(axis=1).argmax()
    tracker = Tracker(channel=1 + int(loudest), is_filtered=False)
    levels = []
    voicing = []
    for sound, start_s, end_s in pitch.pieces(file, progress):
        times_s = np.arange(round(start_s / _STEP_S), int(end_s / _STEP_S + 1e-6)) * _STEP_S
        frame_s, f0_hz, _ = pitch.frames(pitch.analyse(sound, tracker, _STEP_S))
        voicing.append(np.interp(times_s, frame_s, f0_hz > 0) > 0.5)
        levels.append(_levels_db(sound, tracker.channel, times_s))
    pieces = find_pieces(np.hstack(levels), np.concatenate(voicing))
    return CutRecording(name, file.duration_s, tuple(pieces), tracker.channel)


def find_pieces(bands_db: Floats, is_voiced: Mask) -> Iterator[Piece]:
    """`bands_db` is (bands, frames)."""
    if not is_voiced.any():
        return
    bands_db = np.array([_without_clicks(band) for band in bands_db])
    noises_db = np.quantile(bands_db, 0.05, axis=1)
    level_db = bands_db[0]
    noise_db = noises_db[0]
    speech_db = np.quantile(level_db[is_voiced], 0.9)
    least_db = np.maximum(noises_db + _OVER_NOISE_DB, speech_db - _UNDER_SPEECH_DB)
    for first, last in _joined_over_gaps(_runs(np.any(bands_db > least_db[:, None], axis=0))):
        own = level_db[first:last]
        voiced = [
            run for run in _runs(is_voiced[first:last]) if run[1] - run[0] >= _LEAST_VOICED_FRAMES
        ]
        if voiced and own.max() > max(noise_db + _CLEAR_DB, speech_db - _FAINTEST_DB):
            dip = _deepest_dip(own)
            yield Piece(
                round(first * _STEP_S, 3),
                round((first + voiced[0][0]) * _STEP_S, 3),
                round(last * _STEP_S, 3),
                None if dip is None else round((first + dip) * _STEP_S, 3),
            )


def _without_clicks(level_db: Floats) -> Floats:
    padded = np.pad(level_db, _CLICK_FRAMES // 2, "edge")
    return np.median(sliding_window_view(padded, _CLICK_FRAMES), axis=1)


def _levels_db(sound: Sound, channel: int, times_s: Floats) -> Floats:
    size = round(2 * _STEP_S * sound.rate)
    samples = np.pad(sound.channel(channel), size)
    starts = np.rint((times_s - sound.start_s) * sound.rate).astype(int) + size // 2
    frames = sliding_window_view(samples, size)[starts] * np.hanning(size).astype(np.float32)
    frequency_hz = np.fft.rfftfreq(size, 1 / sound.rate)
    power = np.abs(np.fft.rfft(frames)) ** 2
    bands = [(frequency_hz > low) & (frequency_hz <= high) for low, high in _BANDS_HZ]
    return 10 * np.log10(np.array([power[:, band].sum(axis=1) for band in bands]) + 1e-12)


def _runs(mask: Mask) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _joined_over_gaps(runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    gaps = np.diff(np.ravel(runs))[1::2]
    pauses = gaps[gaps >= _PAUSE_FRAMES[0]]
    least = np.clip(np.median(pauses) / 2 if len(pauses) else 0, *_PAUSE_FRAMES)
    joined = runs[:1]
    for (first, last), gap in zip(runs[1:], gaps, strict=True):
        if gap < least:
            joined[-1] = joined[-1][0], last
        else:
            joined.append((first, last))
    return joined


def _deepest_dip(level_db: Floats) -> int | None:
    peaks = np.minimum(np.maximum.accumulate(level_db), np.maximum.accumulate(level_db[::-1])[::-1])
    depth = (peaks - level_db)[_SYLLABLE_FRAMES:-_SYLLABLE_FRAMES]
    return _SYLLABLE_FRAMES + int(depth.argmax()) if depth.any() else None
