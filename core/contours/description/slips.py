"""Slips in a table of measurements that would pass for data."""

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.errors import InputError
from core.tables.table import Column, Table
from core.wording import counted, listed, quoted

_FAR_OUT = 6
"""A size or a duration this many times the upper quartile is a slip of the keyboard."""
_MISSING_CODES = (999, 9999, 99999, -99, -999, -9999)
_OTHER_UNIT = 100
"""One speaker's times are never so many times another's."""
_FEWEST_COPIES = 3


def refuse_missing_codes(table: Table, column: Column, values: Floats, kept: Mask) -> None:
    """A real 999 would have neighbours."""
    is_code = kept & np.isin(values, _MISSING_CODES)
    for code in np.unique(values[is_code]):
        own = kept & (values == code)
        neighbours = np.sum(kept & ~own & (np.abs(values - code) < 0.05 * abs(code)))
        if neighbours < own.sum() and (own.sum() > 1 or not np.any(values[kept] / code > 1)):
            rows = listed([str(number) for number in table.row_numbers[own]])
            raise InputError(
                f"{table.name}, column {quoted(column.name)}: {code:g} looks like a code for a "
                f"missing value, in {'rows' if own.sum() > 1 else 'row'} {rows}. Leave such cells "
                "empty."
            )


def refuse_mixed_units(
    table: Table, column: Column, values: Floats, speakers: tuple[str, ...], speaker: Indices
) -> None:
    if len(speakers) < 2:
        return
    sizes = np.bincount(speaker, np.abs(values)) / np.bincount(speaker)
    is_small = (sizes > 0) & (sizes * _OTHER_UNIT < sizes.max()) & (np.bincount(speaker) > 2)
    if is_small.any():
        in_seconds = is_small.mean() <= 0.5
        odd = [quoted(speakers[at]) for at in np.flatnonzero(is_small == in_seconds)]
        theirs, others = ("seconds", "ms") if in_seconds else ("ms", "seconds")
        raise InputError(
            f"{table.name}, column {quoted(column.name)}: the times of {listed(odd)} look like "
            f"{theirs}, and the other speakers' like {others}. Give them all in one unit."
        )


def refuse_copies(table: Table, columns: list[Floats], kept: Mask) -> None:
    """Coarse measurements can coincide, but then so do those of different tokens when shuffled."""
    rows = np.array(columns).T[kept]
    is_copy = _repeats(rows)
    mixed = rows.copy()
    mixed[:, -1] = np.random.default_rng(1).permutation(mixed[:, -1])
    if is_copy.sum() >= _FEWEST_COPIES + 3 * _repeats(mixed).sum():
        first = int(is_copy.argmax())
        original = int(np.all(rows == rows[first], axis=1).argmax())
        numbers = table.row_numbers[kept]
        raise InputError(
            f"In {table.name}, {counted(is_copy.sum(), 'row')} repeat an earlier row's numbers "
            f"exactly (first: row {numbers[first]} repeats row {numbers[original]}). Copies would "
            "make the intervals too narrow. Delete them."
        )


def refuse_misplaced(
    table: Table, columns: dict[str, Column], values: dict[str, Floats], kept: Mask
) -> None:
    reach = 5 * values["syllable"] + 500
    for name in ("L", "H"):
        cause = "is far outside its syllable. Times count from the syllable's start"
        table.refuse(columns[name], kept & (np.abs(values[name]) > reach), cause)
    for name in [name for name in ("syllable", "interval", "M") if name in columns and kept.any()]:
        sizes = np.abs(values[name])
        far = kept & (sizes > _FAR_OUT * np.quantile(sizes[kept], 0.75))
        cause = "is many times the column's other values. Correct it, or leave the cell empty"
        table.refuse(columns[name], far, cause)
    if onset := columns.get("vowel_onset"):
        outside = (values["vowel_onset"] < 0) | (values["vowel_onset"] > values["syllable"])
        table.refuse(onset, kept & outside, "lies outside its syllable")


def _repeats(rows: Floats) -> Mask:
    is_repeat = np.ones(len(rows), dtype=bool)
    is_repeat[np.unique(rows, axis=0, return_index=True)[1]] = False
    return is_repeat
