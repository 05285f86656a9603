"""Synthesised recordings of rises with known landmarks: the example study, and data for tests."""

import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call

from core.arrays import Floats

RATE = 16_000
_FORMANTS_HZ = {
    "m": (260, 1100, 2400),
    "n": (260, 1500, 2500),
    "l": (360, 1200, 2700),
    "a": (800, 1250, 2600),
    "i": (310, 2200, 2950),
    "u": (350, 800, 2400),
}
_PAUSE_S = 0.12
_BLOCK = 80
"""Samples that share one spectrum."""


@dataclass(frozen=True)
class Voice:
    floor_hz: float
    jitter: float = 0.005
    """The SD of a period, as a share of it."""
    noise_db: float = -25


def write_utterance(
    stem: Path,
    durations_ms: Sequence[float],
    rise: Sequence[float],
    voice: Voice,
    random: np.random.Generator,
) -> None:
    """Three syllables, the second with this rise: its L and H in ms, and its M in Hz.

    `durations_ms` are that syllable, its vowel onset and its interval.
    """
    syllable, onset, interval = np.divide(durations_ms, 1000)
    next_onset = max(onset + interval - syllable, 0.02)
    lengths = [
        _PAUSE_S,
        onset,
        syllable - onset,
        onset,
        syllable - onset,
        next_onset,
        max(syllable, 0.22),
        _PAUSE_S,
    ]
    edges = np.r_[0, np.cumsum(lengths)]
    before = random.choice([1, 3])
    consonants = random.choice(list("mnl"), 3)
    vowels = random.choice(list("aiu"), 3)
    phones = [
        label
        for c, v, t in zip(consonants, vowels, (before, 2, 3), strict=True)
        for label in (c, f"{v}{t}")
    ]
    low_s, high_s = edges[3] + np.divide(rise[:2], 1000)
    floor = voice.floor_hz
    size = rise[2]
    start_hz = floor * (1.3 if before == 1 else 1.04)
    knots = [
        (edges[1], start_hz),
        (min(edges[3], low_s) - 0.06, start_hz),
        (min(edges[3], low_s) - 0.01, 1.03 * floor),
        (low_s, floor),
        (high_s, floor + size),
        (max(edges[-2], high_s + 0.15), 0.9 * floor),
    ]
    samples = _speech(np.array(sorted(knots)).T, edges, phones, voice, random)
    stem.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(stem.with_suffix(".wav")), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * 20_000).astype("<i2").tobytes())
    grid = parselmouth.TextGrid(0, edges[-1], ["phones"], [])
    for place, label in enumerate([*phones, "sil"], start=1):
        call(grid, "Insert boundary", 1, edges[place])
        call(grid, "Set interval text", 1, place + 1, str(label))
    grid.save_as_text_file(str(stem.with_suffix(".TextGrid")))


def _speech(
    knots: Floats, edges: Floats, phones: Sequence[str], voice: Voice, random: np.random.Generator
) -> Floats:
    """Harmonics under each phone's formants, with jitter from period to period, in white noise."""
    time = np.arange(int(edges[-1] * RATE / _BLOCK + 1) * _BLOCK) / RATE
    f0 = np.interp(time, *knots)
    periods = (np.cumsum(f0) / RATE).astype(int)
    phase = (
        2 * np.pi * np.cumsum(f0 * random.normal(1, voice.jitter, periods[-1] + 1)[periods]) / RATE
    )
    corners = np.column_stack([edges[1:-2] + 0.008, edges[2:-1] - 0.008]).ravel()
    formants = np.repeat([_FORMANTS_HZ[phone[0]] for phone in phones], 2, axis=0).T
    harmonics = np.arange(1, int(4000 / voice.floor_hz))[:, None]
    frequencies = harmonics * f0[::_BLOCK]
    gains = (frequencies < RATE / 2.2) / harmonics
    for formant in (np.interp(time[::_BLOCK], corners, one) for one in formants):
        gains = gains / np.hypot(1 - (frequencies / formant) ** 2, 180 * frequencies / formant**2)
    gains /= np.linalg.norm(gains, axis=0)
    buzz = np.sum(np.repeat(gains, _BLOCK, axis=1) * np.sin(np.float32(harmonics * phase)), axis=0)
    loudness = np.interp(time, corners, np.tile([0.45, 0.45, 1, 1], 3), left=0, right=0)
    return buzz * loudness + random.normal(0, 0.7 * 10 ** (voice.noise_db / 20), len(time))
