"""Any table with a row for each rating."""

import re
from dataclasses import replace

import numpy as np

from core.ratings.importers import personal
from core.ratings.importers.columns import constant, free_name, in_ms, with_columns
from core.ratings.importers.extract import Extract
from core.ratings.importers.guesses import participant_column
from core.ratings.importers.headers import HEADERS
from core.ratings.importers.responses import Layout
from core.ratings.importers.source import NoRatings
from core.tables.table import Column, Table

NAME = "a long table"

_TIME = re.compile(
    r"(?:rt|reaction ?time|response ?time|latency)(?: in)? ?(ms|msec|s|sec|seconds)?"
)
_SLOWEST_S = 60
"""Nobody's usual answer takes longer than this in seconds, or less in ms."""


def read(table: Table, owner: str | None) -> Extract:
    """`owner` is the participant if the table names none."""
    plain = replace(
        table, columns=tuple(c for c in table.columns if not personal.is_personal_header(c.name))
    )
    people = participant_column(table) or plain.guess(*HEADERS["participant"])
    item = plain.guess(*HEADERS["item"])
    rating = plain.guess(*HEADERS["rating"])
    if rating is None and not any(column.is_number().any() for column in plain.columns):
        raise NoRatings("no column holds numbers or is headed as ratings")
    if people is None or not any(people.texts):
        ids = [column for column in personal.identifying(table.columns) if _recurs(column)]
        if ids:
            people = ids[0]
        elif owner:
            people = constant(free_name("participant", table.headers), owner, len(table))
            table = with_columns(table, people)
    if time := _time(table):
        table = table if time in table.columns else with_columns(table, time)
    start = table.find("slider start", "start value", "initial value", "starting value")
    participant, item_name, rating_name, time_name, start_name = (
        column.name if column else None for column in (people, item, rating, time, start)
    )
    return Extract(
        table,
        participant,
        item_name,
        rating_name,
        time_name,
        start_name,
        layout=Layout.LONG,
    )


def _recurs(column: Column) -> bool:
    """A plain `name` that is new in every row is the item's."""
    is_sure = personal.is_personal_header(column.name)
    return any(column.texts) and (is_sure or len(column.texts) < len(column.codes))


def _time(table: Table) -> Column | None:
    for column in table.columns:
        if (found := _TIME.fullmatch(personal.words_of(column.name))) and column.is_number().any():
            is_small = np.nanmedian(column.values[column.codes]) < _SLOWEST_S
            if found[1].startswith("s") if found[1] else is_small:
                return in_ms(free_name(f"{column.name} (ms)", table.headers), column)
            return column
    return None
