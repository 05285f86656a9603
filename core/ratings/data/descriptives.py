"""The ratings summed up: where every row went, and each participant's and item's figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.ratings.data.fates import RowFates, Rule, TrialKind, Unit
from core.ratings.data.scale import Steps, steps_of
from core.ratings.data.screening import Screening, medians, shares
from core.ratings.importers.responses import Responses
from core.tables.output import Sheet
from core.tables.table import Column, Table, natural_order
from core.wording import counted

BINS = 20


@dataclass(frozen=True, eq=False)
class Levels:
    """The participants or the items, in natural order."""

    codes: Indices
    """Their places among the column's texts."""
    labels: list[str]
    rows: Indices
    kept: Indices
    mean: Floats
    median_ms: Floats
    first_row: Indices
    fates: list[str]
    """Why nothing of one is kept, or else empty."""


def levels_of(column: Column, screening: Screening, row_fates: RowFates) -> Levels:
    size = len(column.texts)
    usable = screening.is_usable
    present, first = np.unique(column.codes, return_index=True)
    order = sorted(range(len(present)), key=lambda at: natural_order(column.texts[present[at]]))
    codes = present[order]
    kept = np.bincount(column.codes[row_fates.kept], minlength=size)
    last = np.zeros(size, dtype=int)
    np.maximum.at(last, column.codes, row_fates.codes)
    return Levels(
        codes,
        [column.texts[code] for code in codes],
        np.bincount(column.codes)[codes],
        kept[codes],
        shares(
            column,
            screening.ratings,
            ~np.isnan(screening.ratings) if column is screening.item else usable,
        )[codes],
        medians(column, screening.times, usable)[codes],
        first[order],
        ["" if kept[code] else row_fates.fates[last[code]].text() for code in codes],
    )


def kind_at(screening: Screening, row: int) -> TrialKind:
    return list(TrialKind)[screening.kinds[row]]


def reach(screening: Screening, rule: Rule) -> str:
    """What the rule would take."""
    rows = screening.hits[rule]
    if rule.unit is Unit.TRIAL:
        return counted(rows.sum(), rule.unit)
    column = screening.item if rule.unit is Unit.ITEM else screening.participant
    return counted(np.count_nonzero(np.bincount(column.codes[rows])), rule.unit)


def answer_counts(
    screening: Screening, people: Levels, labels: Sequence[str]
) -> tuple[Indices, Steps | None]:
    """(participants, bins): the test ratings, as `binned` has them."""
    rows = screening.is_usable
    y = np.clip((screening.ratings[rows] - screening.low) / (screening.high - screening.low), 0, 1)
    steps = steps_of(y, screening.low, screening.high, labels)
    size = len(screening.participant.texts)
    bins = len(steps) if steps else BINS + 2
    places = screening.participant.codes[rows] * bins + binned(y, steps)
    return np.bincount(places, minlength=size * bins).reshape(size, -1)[people.codes], steps


def binned(y: Floats, steps: Steps | None) -> Indices:
    """By answer, or for a slider: the bottom, `BINS` bins between, and the top."""
    if steps:
        return steps.codes(y)
    return np.where(y == 1, BINS + 1, np.ceil(np.round(y * BINS, 9))).astype(int)


def rows_by_fate(responses: Responses, row_fates: RowFates | None) -> list[tuple[str, int]]:
    """The rows that were not dropped in reading, by what became of them."""
    if row_fates is None:
        return [("read", len(responses.table))]
    return [(fate.text(), count) for fate, count in row_fates.counts().items()]


def rows_sheet(table: Table, row_fates: RowFates) -> Sheet:
    """The tidy table with its predictors, and each row's fate."""
    columns = []
    for column in table.columns:
        cells = np.array(column.texts, dtype=object)
        # A negative number written as text would be guarded as if it were a formula.
        signed = np.isfinite(column.values) & [text.startswith(("-", "+")) for text in column.texts]
        cells[signed] = column.values[signed]
        columns.append(cells[column.codes].tolist())
    fates = np.array(row_fates.texts(), dtype=object)[row_fates.codes].tolist()
    return Sheet([*table.headers, "fate"], list(zip(*columns, fates, strict=True)))
