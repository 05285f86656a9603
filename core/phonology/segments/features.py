"""Distances between the segments that fill a slot, by PanPhon's features."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

import resources
from core.arrays import Floats
from core.phonology.segments.symbols import is_modifier, plain

_LEAST_DIFFERENCE = 0.5
"""In features: what two segments differ by when the features cannot tell them apart."""
_LONGEST_SEGMENT = 8
_STAND_INS = str.maketrans({"ɚ": "ə˞", "ɝ": "ɜ˞", "ɿ": "ɹ̩", "ʅ": "ɻ̩", " ": ""})


def differing(rows: Sequence[str], columns: Sequence[str]) -> Floats:
    """How many features differ between each pair. NaN where either has no known features."""
    counts = np.full((len(rows), len(columns)), np.nan)
    known = {i: vector for i, s in enumerate(columns) if (vector := _features(s)) is not None}
    vectors = np.array(list(known.values()))
    for row, symbol in enumerate(rows):
        if known and (vector := _features(symbol)) is not None:
            counts[row, list(known)] = np.abs(vectors - vector).sum(axis=1) / 2
    return np.maximum(counts, _LEAST_DIFFERENCE)


def widest_difference(inventory: Sequence[str]) -> float:
    return float(np.nanmax(differing(inventory, inventory), initial=1))


def segment_distances(
    rows: Sequence[str], columns: Sequence[str], widest: float, from_empty: float
) -> Floats:
    first = np.array(rows, dtype=object)[:, None]
    second = np.array(columns, dtype=object)
    distances = np.nan_to_num(differing(rows, columns) / widest, nan=1)
    distances[(first == "") | (second == "")] = from_empty
    distances[first == second] = 0
    return distances


@lru_cache(maxsize=8192)
def _features(slot: str) -> Floats | None:
    """For each feature, the shares of the slot's segments that are +, − and unspecified."""
    rest = plain(slot).translate(_STAND_INS).replace("ʰʷ", "ʷʰ")
    found = list[str]()
    while rest:
        length = next((n for n in range(_LONGEST_SEGMENT, 0, -1) if rest[:n] in _table()), 0)
        if length:
            found.append(_table()[rest[:length]])
        elif not (found and is_modifier(rest[0])):
            return None
        rest = rest[length or 1 :]
    if not found:
        return None
    return np.mean([[v == sign for v in values for sign in "+-0"] for values in found], axis=0)


@cache
def _table() -> dict[str, str]:
    lines = (resources.FOLDER / "symbols" / "features.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
