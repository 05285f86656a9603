"""Whether real speech gives its author's landmarks, and the same ones in any form.

It takes a folder that holds `derry`, `sentences` and `chao`: see docs/speed.md.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.contours.corpus.corpus import Corpus
from core.contours.corpus.opening import open_corpus
from core.contours.corpus.sounds import SoundFile
from core.contours.corpus.syllables import Interval, SpokenSyllable, find_syllables, within
from core.contours.corpus.textgrids import write_tiers
from core.contours.cutting.detection import cut_recording
from core.contours.measurement.landmarks import Definition
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.measuring import measure
from core.contours.measurement.own_marks import Agreement
from core.contours.measurement.selection import Selection
from core.pool import Pool
from core.progress import unreported
from tests.making import RATE, encode, write_sound

FORMS = ("its phones alone", "its syllables alone", ".mp3", ".m4a")
_TONE_2 = Selection(("2",))


def compare(speech: Path) -> None:
    with Pool() as pool:
        derry = open_corpus(speech / "derry")
        for low in (False, True):
            for high in (False, True):
                selection = Selection(("L*H",), definition=Definition(low, high))
                found = measure(derry, selection, pool, unreported)
                print(f"{selection.definition}: {found.agreement()}")
        for speaker in found.ranges_hz:
            found = measure(derry, Selection(("L*H",)), pool, unreported)
            own = Agreement.of([token for token in found.tokens if token.speaker == speaker])
            print(f"  {speaker}: H {own.share(1):.0%} of {own.marked}")
        sentences = open_corpus(speech / "sentences")
        whole = measure(sentences, _TONE_2, pool, unreported)
        print(whole.summary())
        for form in FORMS:
            for bit_rate in (128_000, 64_000, 32_000) if form.startswith(".") else (0,):
                agreeing, both, unlike = likeness(whole, in_form(sentences, form, pool, bit_rate))
                print(f"{form} {bit_rate or ''}: H within 15 ms in {agreeing} of {both}; ", end="")
                print(f"{unlike} rejected in only one")
    for noise_db in (-45, -30, -25):
        found_words = [words_found(sentences, noise_db, seed) for seed in range(10)]
        print(f"Of 40 syllables in noise at {noise_db} dB, (found, pieces): {found_words}")


def in_form(corpus: Corpus, form: str, pool: Pool, bit_rate: int = 128_000) -> Measurements:
    """Tone 2, measured in a copy that is labelled sparsely or is compressed."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for recording in corpus.recordings:
            sound = corpus.folder / recording.name
            if form.startswith("."):
                samples = SoundFile(sound, "").part(0, np.inf).channel(1)
                encode((folder / recording.name).with_suffix(form), samples, RATE, bit_rate)
                shutil.copy(corpus.folder / recording.textgrid, folder)
                continue
            phones = recording.tiers["Phon"]
            targets = [one for one in _syllables(phones) if one.tone == "2"]
            labels = [Interval(one.start_s, one.end_s, one.label) for one in targets]
            if form == FORMS[0]:
                labels = [
                    phone for one in targets for phone in within(phones, one.start_s, one.end_s)
                ]
            write_tiers(folder / recording.textgrid, {"targets": tuple(labels)}, recording.end_s)
            shutil.copy(sound, folder)
        return measure(open_corpus(folder), _TONE_2, pool, unreported)


def likeness(one: Measurements, other: Measurements) -> tuple[int, int, int]:
    """How many tokens agree in H, are measured in both, and are measured in only one."""
    pairs = [(a.landmarks, b.landmarks) for a, b in zip(one.tokens, other.tokens, strict=True)]
    gaps = [abs(a.H_ms - b.H_ms) for a, b in pairs if a and b]
    return sum(gap <= 15.001 for gap in gaps), len(gaps), sum(bool(a) != bool(b) for a, b in pairs)


def words_found(corpus: Corpus, noise_db: float, seed: int) -> tuple[int, int]:
    """Forty syllables are joined with pauses, noise below their peak, and a click.

    Returns how many lie in the piece of their own number, and how many pieces there are.
    """
    random = np.random.default_rng(seed)
    spoken = [(one, s) for one in corpus.recordings for s in _syllables(one.tiers["Phon"])]
    parts = []
    for place in random.choice(len(spoken), 40, replace=False):
        recording, syllable = spoken[place]
        file = SoundFile(corpus.folder / recording.name, "")
        parts.append(np.zeros(int(random.uniform(0.35, 0.9) * RATE)))
        parts.append(file.part(syllable.start_s, syllable.end_s).channel(1))
    edges_s = np.cumsum([len(part) for part in parts]).reshape(-1, 2) / RATE
    samples = np.concatenate([*parts, np.zeros(RATE)])
    samples *= 0.5 / np.abs(samples).max()
    samples += random.normal(0, 0.5 * 10 ** (noise_db / 20), len(samples))
    samples[int((edges_s[7, 1] + 0.17) * RATE) :][:30] = 0.95
    with TemporaryDirectory() as folder:
        write_sound(Path(folder) / "list.wav", samples)
        pieces = cut_recording(Path(folder), "list.wav", unreported).pieces
    right = sum(
        start_s - 0.05 < piece.start_s < piece.end_s < end_s + 0.05
        for piece, (start_s, end_s) in zip(pieces, edges_s, strict=False)
    )
    return int(right), len(pieces)


def _syllables(phones: tuple[Interval, ...]) -> Iterator[SpokenSyllable]:
    return (one for stretch in find_syllables(phones, phones=True) for one in stretch)
