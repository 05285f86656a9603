"""Scoring the whole Cantonese syllable space, beside the UCI Phonotactic Calculator."""

import csv
import random
import shutil
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import process_s
from core.phonology.lexicons.lexicon import bundled_lexicon


def compare(lexicon: Path | None = None, items: Path | None = None) -> None:
    """Whole processes are timed. Without files, the calculator gets simulated words."""
    calculator = shutil.which("uci-phonotactic-calculator")
    if calculator is None:
        sys.exit("Run this with: uv run --with uci-phonotactic-calculator==1.0.1")
    with TemporaryDirectory() as name:
        folder = Path(name)
        space = ["".join(slots) for slots in product(*bundled_lexicon("cantonese").inventory)]
        words = _words(lexicon, 18_472)
        tested = _words(items, 576)
        for file, lines in {"space": space, "words": words, "items": tested}.items():
            (folder / f"{file}.csv").write_text("\n".join(lines), "utf-8")
        ours = [str(shutil.which("tonewright-batch")), "score"]
        commands = {
            f"calculator, {len(tested)} items": [calculator, "words.csv", "items.csv", "out.csv"],
            "Tonewright, the same items": [*ours, "items.csv", "--lexicon", "words.csv"],
            f"Tonewright, {len(space):,} syllables": [*ours, "space.csv", "--lexicon", "cantonese"],
        }
        times = {
            title: process_s(*command, repeats=3, folder=folder)
            for title, command in commands.items()
        }
    baseline = next(iter(times.values()))
    for title, seconds in times.items():
        print(f"{title:32} {seconds:6.2f} s  {baseline / seconds:5.1f}×")


def _words(path: Path | None, count: int) -> list[str]:
    if path is None:
        draw = random.Random(count)
        letters = "abcdefghijklmnoprstuvyzøɯɾʃʒ"
        return [" ".join(draw.choices(letters, k=draw.randint(3, 9))) for _ in range(count)]
    with path.open(encoding="utf-8") as file:
        return [" ".join(row[0].split()) for row in csv.reader(file) if row[0] != "item"]
