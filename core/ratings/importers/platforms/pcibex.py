"""PCIbex: a line for each event, under comments that name the columns."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.arrays import Indices, Mask
from core.errors import InputError
from core.ratings.importers.columns import (
    blanked,
    groups,
    is_superseded,
    named_apart,
    of_numbers,
    where,
    with_columns,
)
from core.ratings.importers.extract import Extract
from core.ratings.importers.responses import DropReason
from core.ratings.importers.source import NoRatings, Source
from core.tables.reader import Row, column_of, refuse_too_large
from core.tables.table import Table

NAME = "PCIbex"

_MARK = re.compile(r'^"?# (?:Results on|Columns below this comment)', re.MULTILINE)
_COLUMN = re.compile(r"#\s+(?:Col\. )?(\d{1,4})[.:] (.*?)\.?")
_FIRST_SEVEN = (
    "Received",
    "MD5 hash",
    "Controller",
    "Item order",
    "Element",
    "Label",
    "Latin square",
)
"""The versions word these differently."""
_BOOKKEEPING = {
    "Received",
    "Controller",
    "Element",
    "PennElementType",
    "Parameter",
    "EventTime",
    "Comments",
}
_OUTPUT = {*_FIRST_SEVEN, "PennElementName", "Value"}
_QUESTIONNAIRE = r".*(?:questionnaire|demogra|background|consent|debrief|survey|feedback).*"
_TIME = "Time in trial (ms)"


def read(source: Source) -> Extract | None:
    text = source.contents.text
    if not _MARK.search(text[:10_000] or "\n".join(row[0] for row in source.top)):
        return None
    lines = re.split(r"\r\n?|\n", text) if text else [",".join(row) for row in source.rows]
    table = _table(source, lines)
    choices = where(table, "PennElementType", "Scale") & where(table, "Parameter", "Choice")
    value = table.find("Value")
    if value is None or not choices.any():
        raise NoRatings("these PCIbex results have no choice on a Scale")
    runs = groups(table, "Received", "MD5 hash")
    trial = ("Received", "MD5 hash", "Item order", "Element", "Label")
    changed = is_superseded(choices, groups(table, *trial, "PennElementName"))
    times = of_numbers(_TIME, _times(table, groups(table, *trial)))
    own = [name for name in table.headers if name not in _BOOKKEEPING]
    keys = zip(table.column("Received").cells(), table.column("MD5 hash").cells(), strict=True)
    return (
        Extract(
            with_columns(table, blanked(value, value.matches("NA|NULL")), times),
            rating=value.name,
            time=_TIME,
            items=(*(name for name in own if name not in _OUTPUT), "Item order"),
            kinds=("Label", "PennElementName"),
        )
        .identified(column_of("", map(" ".join, keys)), runs, "id")
        .without(
            (DropReason.NOT_A_CHOICE, ~choices),
            (DropReason.CHANGED, changed),
            (DropReason.QUESTIONNAIRE, _is_questionnaire(table, choices & ~changed, runs)),
        )
        .keeping(own)
    )


def _table(source: Source, lines: list[str]) -> Table:
    records = list(_records(source.name, lines))
    header = list(dict.fromkeys(name for _, record in records for name in record))
    refuse_too_large(source.name, len(records), len(records) * len(header))
    body: list[tuple[int, Row]] = [
        (number, [record.get(name, "") for name in header]) for number, record in records
    ]
    return source.table_of(header, body)


def _records(file: str, lines: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Older files describe lines in groups, whose layouts then take turns."""
    layouts: list[list[str]] = [[]]
    turn = 0
    for number, line in enumerate(lines, start=1):
        # A spreadsheet that has saved the file pads its comments, and quotes some.
        comment = line.strip('", \t')
        if comment.startswith("# Columns below"):
            layouts = [[]]
            turn = 0
        elif start := re.fullmatch(r"# Line (\d{1,4}):", comment):
            layouts = [*layouts[: int(start[1]) - 1], []]
            turn = 0
        elif named := _COLUMN.fullmatch(comment):
            index = int(named[1]) - 1
            name = _FIRST_SEVEN[index] if 0 <= index < len(_FIRST_SEVEN) else named[2]
            layouts[-1] = named_apart([*layouts[-1][:index], name])
        elif comment and not comment.startswith("#"):
            names = layouts[turn % len(layouts)]
            cells = line.split(",")
            if min(len(names), len(cells)) < len(_FIRST_SEVEN):
                raise InputError(
                    f"{file}, row {number} does not have the columns of PCIbex results. "
                    "Use the file as it was downloaded, with its comments."
                )
            turn += 1
            cells = [cell.replace("%2C", ",").replace("%0A", " ") for cell in cells]
            yield number, dict(zip(names, cells, strict=False))


def _times(table: Table, trials: Indices) -> np.ndarray:
    clock = table.find("EventTime")
    clock_ms = pd.Series(clock.values[clock.codes] if clock else np.full(len(table), np.nan))
    is_start = where(table, "Parameter", "_Trial_") & where(table, "Value", "Start")
    return (clock_ms - clock_ms.where(is_start).groupby(trials).ffill()).to_numpy()


def _is_questionnaire(table: Table, answers: Mask, runs: Indices) -> Mask:
    """Scales that nobody met twice, in an experiment where others recur."""
    scales = groups(table, "PennElementName")
    met = pd.DataFrame({"run": runs, "scale": scales})[answers]
    recurs = np.isin(scales, met["scale"][met.duplicated()])
    labels = groups(table, "Label")
    # Where each trial was written out with a scale of its own, the label is what recurs.
    tried = pd.DataFrame({"run": runs, "label": labels, "trial": groups(table, "Item order")})
    tried = tried[answers].drop_duplicates()
    recurs |= np.isin(labels, tried["label"][tried.duplicated(["run", "label"])])
    asked = where(table, "Label", _QUESTIONNAIRE)
    if (answers & recurs & ~asked).any():
        return asked | ~recurs
    return asked & (answers & ~asked).any()
