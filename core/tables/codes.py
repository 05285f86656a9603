"""Codes that stand in for the names of people and of their files."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from core.arrays import Indices
from core.tables.numbers import to_numbers
from core.tables.output import Sheet
from core.tables.table import Column, Table, header_key, natural_order
from core.wording import counted

type Key = Mapping[str, str]
"""Each label's code."""

_CODE = re.compile(
    r"""(?: [a-z] | id | pp | ppt | sp | spk | spkr | sub | subj | sim | subject | participant
        | listener | rater | speaker | talker | voice | pilot )? [ _-]? [0-9]{1,4} [a-z]?
    | [a-z]
    | (?-i: R_ [A-Za-z0-9]{15} )  # Qualtrics's own
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""A longer number may be a telephone's or a student's."""
_GROUP_CODE = re.compile(r"([A-Z]{2,3})[_-]?[0-9]{1,4}")
_FEWEST_IN_GROUP = 3
"""So many must share the letters of a code such as HK01, or they may be someone's initials."""


def plain_codes(labels: Collection[str]) -> set[str]:
    """Those that are plainly codes already, such as 007 and P12."""
    groups = {label: found[1] for label in labels if (found := _GROUP_CODE.fullmatch(label))}
    sizes = Counter(groups.values())
    shared = {label for label, group in groups.items() if sizes[group] >= _FEWEST_IN_GROUP}
    return shared | {label for label in labels if not label or _CODE.fullmatch(label)}


def key_for(
    labels: Iterable[str], prefix: str = "", earlier: Key | None = None, taken: Iterable[str] = ()
) -> dict[str, str]:
    """A plain code stays, as does an `earlier` one. The rest are numbered in natural order.

    So the codes owe nothing to the order of the rows, and coding them again changes nothing.
    """
    ordered = sorted(set(labels), key=natural_order)
    key = {label: label for label in plain_codes(ordered)}
    for label, code in (earlier or {}).items():
        if label not in key and code not in key.values():
            key[label] = code
    # Nobody is given 7 beside a 007, or S1 beside an s01: a reader would take them for one person.
    used = {re.sub(r"(?<![0-9])0+", "", code).casefold() for code in (*key.values(), *taken)}
    free = (code for number in count(1) if (code := f"{prefix}{number}").casefold() not in used)
    return {label: key[label] if label in key else next(free) for label in ordered}


def participant_key(column: Column) -> dict[str, str]:
    if header_key(column.name) == "participantprivateid":  # Gorilla's own codes
        return key_for(column.texts, earlier={t: t for t in column.texts if t.isdecimal()})
    return key_for(column.texts)


def speaker_key(column: Column) -> dict[str, str]:
    return key_for(column.texts, "S")


def file_key(table: Table) -> dict[str, str]:
    """For a table that joins several files."""
    names = table.files.texts if table.files else ()
    return {name: f"file {number}" for number, name in enumerate(names, start=1)}


def coded_column(column: Column, key: Key) -> Column:
    texts = tuple(key[text] for text in column.texts)
    return replace(column, texts=texts, values=to_numbers(texts, None))


def coded_levels(
    levels: Sequence[str], codes: Indices, key: Key
) -> tuple[tuple[str, ...], Indices]:
    """As `Column.levels` would give them for the coded column."""
    ordered = sorted((key[level] for level in levels), key=natural_order)
    places = {code: place for place, code in enumerate(ordered)}
    return tuple(ordered), np.array([places[key[level]] for level in levels])[codes]


def nameless_origin(table: Table) -> str:
    return counted(len(table.files.texts) if table.files else 1, "file")


def nameless(table: Table, columns: Iterable[Column]) -> Table:
    """With just these columns, and nothing of what its files and sheets were called."""
    files = coded_column(table.files, file_key(table)) if table.files else None
    name = nameless_origin(table)
    return Table(name, tuple(columns), table.row_numbers, encoding=table.encoding, files=files)


def key_sheet(keys: Mapping[str, Key]) -> Sheet:
    """What each code stands for, by the kind of thing. Plain codes need no row."""
    rows = [
        [kind, code, label]
        for kind, key in keys.items()
        for label, code in key.items()
        if label != code
    ]
    return Sheet(["kind", "code", "stands for"], rows)
