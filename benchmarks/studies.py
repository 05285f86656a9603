"""Inputs for the benchmarks. All are simulated, unless a file is given."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from core.contours.model.simulation import simulate_rises
from core.contours.synthesis import Voice, write_utterance
from core.ratings.data.roles import propose_roles
from core.ratings.data.trials import select_trials
from core.ratings.model.design import Design, build_design
from core.ratings.simulation import simulate_ratings
from core.tables.reader import tabulate
from core.tables.table import Table


def design_of(table: Table) -> Design:
    return build_design(select_trials(table, propose_roles(table)))


def simulated_design(participants: int, items: int) -> Design:
    """With one predictor, as the Turkish study has."""
    rows = [row[:3] + row[4:] for row in simulate_ratings(participants, items, seed=11)]
    return design_of(tabulate("simulated", rows))


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def write_speech(folder: Path, utterances: int) -> Path:
    """In two voices, a little over a second each."""
    random = np.random.default_rng(11)
    _, *rows = simulate_rises([0.8, 1.25], utterances // 6)
    for place, (speaker, _, *cells) in enumerate(rows):
        numbers = [float(cell) for cell in cells]
        voice = Voice(120 if speaker == "S1" else 200)
        write_utterance(folder / speaker / f"take{place}", numbers[:3], numbers[3:], voice, random)
    return folder
