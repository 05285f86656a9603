"""The errors in L, H and M, on synthesised voices and on real speech with a contour put in."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parselmouth
from parselmouth.praat import call

from core.arrays import Floats
from core.contours.corpus.opening import open_corpus
from core.contours.measurement.labelled import find_tokens
from core.contours.measurement.measuring import measure
from core.contours.measurement.selection import Selection, settled
from core.contours.measurement.tokens import Token
from core.contours.model.simulation import simulate_rises
from core.contours.synthesis import Voice, write_utterance
from core.pool import Pool
from core.progress import unreported

VOICES = {
    "85 Hz": (Voice(85, jitter=0.01, noise_db=-20), 0.6),
    "120 Hz": (Voice(120, jitter=0.01, noise_db=-20), 0.8),
    "200 Hz": (Voice(200, jitter=0.01, noise_db=-20), 1.2),
    "280 Hz": (Voice(280, jitter=0.01, noise_db=-20), 1.6),
}
"""With each one's pitch-range factor."""


def compare(sentences: Path | None = None) -> None:
    with Pool() as pool:
        found = {name: synthesised(*voice, pool, 120) for name, voice in VOICES.items()}
        if sentences:
            found["resynthesised"] = resynthesised(sentences, pool)
    for name, errors in found.items():
        medians = np.nanmedian(np.abs(errors), axis=0)
        print(f"{name}: {np.isfinite(errors[:, 0]).sum()} of {len(errors)} measured.", end=" ")
        print("Median errors: L {:.1f} ms, H {:.1f} ms, M {:.1f} Hz.".format(*medians))


def synthesised(voice: Voice, factor: float, pool: Pool, tokens_a_rate: int = 30) -> Floats:
    """(tokens, 3): measured less true, or NaN."""
    random = np.random.default_rng(2)
    truths = {}
    with TemporaryDirectory() as folder:
        for place, (_, _, *cells) in enumerate(simulate_rises([factor], tokens_a_rate, seed=2)[1:]):
            numbers = [float(cell) for cell in cells]
            write_utterance(Path(folder) / f"{place}", numbers[:3], numbers[3:], voice, random)
            truths[f"{place}.wav"] = np.array(numbers[3:])
        tokens = measure(open_corpus(Path(folder)), Selection(("2",)), pool, unreported).tokens
    return np.array([token.numbers[3:] - truths[token.file] for token in tokens])


def resynthesised(sentences: Path, pool: Pool) -> Floats:
    """The speech keeps its voicing and timing, and each tone 2 gets a known rise by PSOLA."""
    corpus = open_corpus(sentences)
    random = np.random.default_rng(3)
    truths = {}
    selection = settled(corpus, Selection(("2",)))
    with TemporaryDirectory() as folder:
        for recording in corpus.recordings:
            sound = parselmouth.Sound(str(sentences / recording.name))
            knots = [(0.0, 210.0)]
            for token in find_tokens(recording, selection, corpus.tiers):
                if token.start_s > knots[-1][0] - 0.02:
                    truths[token.file, token.start_s] = rise = _rise(token, random)
                    low_s, high_s = token.start_s + rise[:2] / 1000
                    knots += [(low_s, 200), (high_s, 200 + rise[2]), (high_s + 0.15, 205)]
            tier = call("Create PitchTier", "known", 0, sound.duration)
            for knot in knots:
                call(tier, "Add point", *map(float, knot))
            manipulation = call(sound, "To Manipulation", 0.005, 120, 500)
            call([manipulation, tier], "Replace pitch tier")
            changed = call(manipulation, "Get resynthesis (overlap-add)")
            changed.scale_peak(0.9)
            changed.save(str(Path(folder) / recording.name), "WAV")
            shutil.copy(sentences / recording.textgrid, folder)
        tokens = measure(open_corpus(Path(folder)), selection, pool, unreported).tokens
    known = (token for token in tokens if (token.file, token.start_s) in truths)
    return np.array([token.numbers[3:] - truths[token.file, token.start_s] for token in known])


def _rise(token: Token, random: np.random.Generator) -> Floats:
    onset = token.window.vowel_onset_ms
    syllable = token.window.syllable_ms
    low = onset + random.uniform(0.3, 0.5) * (syllable - onset)
    return np.array([low, syllable * random.uniform(0.88, 1.1), random.uniform(35, 80)])
