"""Any table with a row for each participant and a column for each item, or the reverse."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.ratings.importers import personal
from core.ratings.importers.columns import free_name, is_answered, named_apart, stacked
from core.ratings.importers.extract import Extract
from core.ratings.importers.guesses import participant_column
from core.ratings.importers.headers import HEADERS
from core.ratings.importers.responses import Layout
from core.ratings.importers.source import NoRatings
from core.tables.reader import column_of, refuse_too_large
from core.tables.table import Column, Table, placeholder_header
from core.wording import listed, quoted

NAME = "a wide table"

_BACKGROUND = re.compile(
    r"(?:id|no|nr|code|age|sex|gender|group|list|version|condition|order|session|block|dialect|l1"
    r"|language|education|year|date|time|timestamp|duration|total|(?:total )?score|mean|sd|sum"
    r"|average|name|consent|handedness|alter|edad|âge|编号|編號|序号|序號|组别|組別)"
    r"|age .*|.* (?:age|id)|column 1"
    r"|.*(?:\byour (?:age|gender|sex)\b|\bhow old\b|\byears\b|\bof birth\b|\bborn\b|proficien"
    r"|年[龄齡]|性[别別]).*"
)
_CODE = re.compile(r"(?:p|pp|s|sub|subj|subject|participant|listener|rater)\W?_?\d+", re.IGNORECASE)
_ALWAYS_PERSONAL = re.compile(r"id\b|name|number|code|worker|itude|accuracy|birth|[号號]")
_LONG_NUMBER = r"\+?\d{6,}"
"""A telephone's or an account's: no scale runs so high."""
_MOST_LABELS = 12


def is_wide(table: Table) -> bool:
    if table.guess(*HEADERS["rating"]) and table.guess(*HEADERS["item"]):
        return False
    people = participant_column(table)
    if people and len(table) > 2 * len(people.texts):
        return False
    if _is_by_item(table):
        return sum(bool(_CODE.fullmatch(name)) for name in table.headers) > 1
    answers = len(answer_columns(table.columns, people))
    if table.guess(*HEADERS["rating"], *HEADERS["item"]):
        return answers >= 5 and not table.find(*HEADERS["rating"], *HEADERS["item"])
    first = people or table.columns[0]
    is_once_each = 2 * len(first.texts) >= len(table) or answers >= 10
    return is_once_each and answers >= (2 if people else 3)


def read(table: Table) -> Extract:
    if _is_by_item(table):
        return _read_by_item(table)
    people = participant_column(table) or _first_if_labels(table)
    answers = answer_columns(table.columns, people)
    if not answers:
        raise NoRatings("no column holds numbers or the labels of a scale")
    extract = respondents(table, answers, people)
    names = named_apart(column.name for column in answers)
    return replace(melted(extract, answers, {"item": names}), layout=Layout.WIDE)


def respondents(table: Table, answers: Sequence[Column], people: Column | None = None) -> Extract:
    """With a participant in each row. One who has no code is known by the row."""
    table = replace(table, columns=tuple(c for c in table.columns if c not in answers))
    rows = column_of("", map(table.place, range(len(table))))
    return Extract(table).identified(rows, None, *([people.name] if people else []))


def is_background(header: str) -> bool:
    """Whether a column is about the participant, whatever it holds."""
    return personal.is_personal_header(header) or bool(
        _BACKGROUND.fullmatch(personal.words_of(header))
    )


def answer_columns(columns: Sequence[Column], people: Column | None = None) -> list[Column]:
    """The columns of numbers or, if they are more, those that share the labels of a scale."""
    asked = [c for c in columns if c is not people and not _is_about_participant(c)]
    asked = [column for column in asked if is_answered(column).any()]
    few = [c for c in asked if len(c.texts) <= _MOST_LABELS and c.is_word().any()]
    uses = Counter(text for column in few for text in column.texts if text)
    labelled = [
        column
        for column in few
        if 2 * sum(uses[text] > 1 for text in column.texts) >= sum(map(bool, column.texts))
    ]
    numeric = [column for column in asked if column.is_numeric()]
    # A scale may have words at its ends alone, such as “7 (very good)”.
    chosen = {*numeric, *(c for c in labelled if c.matches(r"-?\d+(?:\s.*)?").any())}
    if len(labelled) > len(chosen):
        chosen = set(labelled)
    return [column for column in asked if column in chosen]


def melted(
    extract: Extract,
    answers: Sequence[Column],
    labels: Mapping[str, Sequence[str]],
    times_ms: Sequence[Column] = (),
) -> Extract:
    """A row for each answer. `labels` describe the answers' columns, and the first is the item."""
    table = extract.table
    taken = set(answers)
    others = tuple(column for column in table.columns if column not in taken and any(column.texts))
    size = len(table) * len(answers)
    refuse_too_large(table.name, size, size * (len(others) + len(labels) + 1))
    rows, places = np.divmod(np.arange(size), len(answers))
    made = [column_of(name, texts).take(places) for name, texts in labels.items()]
    for name, parts in (("rating", answers), ("page time (ms)", times_ms)):
        if parts:
            made.append(stacked(name, parts).take(places * len(table) + rows))
    made = [replace(c, name=free_name(c.name, (other.name for other in others))) for c in made]
    long = replace(table, columns=others).take(rows)
    left = [
        quoted(column.name)
        for column in others
        if column.name != extract.participant
        and column.is_numeric()
        and not personal.is_personal_header(column.name)
    ]
    notes = extract.notes
    if left:
        notes += (f"Numbers not taken for ratings: {listed(left)}.",)
    return replace(
        extract,
        table=replace(long, columns=(*made, *long.columns)),
        item=made[0].name,
        rating=made[len(labels)].name,
        time=made[-1].name if times_ms else None,
        notes=notes,
    )


def _is_about_participant(column: Column) -> bool:
    """`dob`, `lat` and `電話` may be stimuli, but then their cells are small whole numbers."""
    words = personal.words_of(column.name)
    if 2 * column.matches(_LONG_NUMBER).sum() > is_answered(column).sum():
        return True
    if personal.is_doubtful_header(column.name):
        return bool(column.matches(r".*[.,]\d{3,}|\d{7,}").any()) or words == "name"
    if personal.is_personal_header(column.name) and not _ALWAYS_PERSONAL.search(words):
        return not column.matches(r"|-?\d\d?|100").all()
    return is_background(column.name)


def _first_if_labels(table: Table) -> Column | None:
    first = table.columns[0]
    if code := table.find("id", "code", "编号", "編號"):
        return code
    if personal.is_personal_header(first.name) or personal.is_doubtful_header(first.name):
        return None
    is_count = (
        np.array_equal(first.values, np.arange(len(table)) + first.values[0]) and len(table) > 3
    )
    is_label = not first.is_numeric() or first.matches(r"0\d+").any()
    is_free = first not in answer_columns(table.columns) or first.is_numeric()
    is_each = len(first.texts) == len(table) and not first.matches(r".*\d:\d\d.*").any()
    return (
        first
        if is_each and is_free and (is_label or is_count or first.name == placeholder_header(1))
        else None
    )


def _is_by_item(table: Table) -> bool:
    return participant_column(table) is None and table.find(*HEADERS["item"]) is not None


def _read_by_item(table: Table) -> Extract:
    item = table.column(*HEADERS["item"])
    answers = [column for column in table.columns if _CODE.fullmatch(column.name)]
    if not (answers := answers or answer_columns(table.columns, item)):
        raise NoRatings("no column holds numbers or the labels of a scale")
    names = named_apart(column.name for column in answers)
    long = melted(Extract(table), answers, {"participant": names})
    return replace(long, participant=long.item, item=item.name, layout=Layout.WIDE)
