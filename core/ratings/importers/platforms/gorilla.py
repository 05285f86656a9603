"""Gorilla: a row for each event, from either of its task builders."""

import re

import numpy as np

from core.arrays import Indices, Mask
from core.ratings.importers.columns import blanked, constant, either, groups, where, with_columns
from core.ratings.importers.extract import Extract
from core.ratings.importers.responses import DropReason
from core.ratings.importers.source import NoRatings, Source
from core.tables.table import Column, Table, header_key

NAME = "Gorilla"

_START = "Initial Value"
_SLIDER = ("Zone Name", "Object ID", "Object Name")
_KINDS = ("display", "Task Name", "Screen Name", "Screen", "Zone Name", "Object Name")
_USEFUL = (*_KINDS, "Trial Number", "Participant Status", "Participant Starting Group", "Timed Out")
_TRIAL = (
    "Tree Node Key",
    "Repeat Key",
    "display",
    "Trial Number",
    "Screen Number",
    "Screen Counter",
)
_ASSIGNMENT = re.compile(
    r"(?:randomiser|counterbalance|branch|order|allocator)\W|spreadsheet\Wname", re.I
)
_BOOKKEEPING = re.compile(
    r"eventindex|(?:utc|local|experiment|participant|room|tree|task|screen|zone|object|component"
    r"|reaction|response|absolute|randomise).*|repeatkey|scheduleid|checkpoint.*|trialnumber"
    r"|(?:current)?spreadsheet(?:name|row)?|attempt|(?:in)?correct|dishonest|[xy]coordinate"
    r"|timedout|display|tag|clocktime|eventreportingdelay|column\d+"
)


def read(source: Source) -> Extract | None:
    marks = {"eventindex", "participantprivateid", "participantpublicid", "zonetype", "treenodekey"}
    index = source.header_index(lambda keys: len(keys & marks) > 1)
    if index is None:
        return None
    table = source.below(index)
    response = table.find("Response")
    final = where(table, "Zone Type", "response_slider_endValue")
    initial = where(table, "Zone Type", "response_slider_initialValue")
    is_final = where(table, "Response Type", "response")
    chosen = is_final & where(table, "Component Name", ".*slider.*")
    if not (final | chosen).any():
        chosen = is_final & where(table, "Component Name", ".*rating.*")
        chosen |= where(table, "Zone Type", "response_rating_scale.*")
    if response is None or not (final | chosen).any():
        if table.find("Zone Type", "Component Name") is None and response and table.find("display"):
            return None
        raise NoRatings("this Gorilla export has no answer on a slider or rating scale")

    people = table.find("Participant Private ID")
    person = ("Participant Private ID", "Participant Public ID")
    slider = groups(table, *person, *_SLIDER)
    following = _following(initial | final, slider)
    answered = initial & (following >= 0) & final[following]
    unanswered = initial & ~answered
    later = _following(chosen, slider)
    trial = groups(table, *_TRIAL, "Spreadsheet Row")
    changed = (later >= 0) & (trial[later] == trial) & bool(table.find("Trial Number"))
    made = [blanked(response, unanswered)]
    if initial.any():
        made.append(_starts(response, answered, unanswered, following))
    time = table.find("Reaction Time")
    if time:
        made.append(blanked(time, unanswered))
    own = _own_columns(table)
    extract = Extract(
        with_columns(table, *made),
        participant=people.name if people else None,
        rating=response.name,
        time=time.name if time else None,
        start=_START if initial.any() else None,
        items=own,
        kinds=_KINDS,
    )
    if people is None or people.is_empty()[final | chosen].all():
        extract = extract.identified(constant("", source.owner, len(table)))
    useful = [column.name for column in filter(None, map(table.find, _USEFUL))]
    return extract.without(
        (DropReason.END_MARK, table.columns[0].matches("END OF FILE")),
        (DropReason.STARTING_VALUE, answered),
        (DropReason.CHANGED, changed),
        (DropReason.NOT_A_RATING, ~(final | chosen | unanswered)),
    ).keeping([*useful, *own, *filter(_ASSIGNMENT.match, table.headers)])


def _following(rows: Mask, group: Indices) -> Indices:
    """For each of the rows, the next of them in its group. Otherwise −1."""
    order = np.flatnonzero(rows)[np.argsort(group[rows], kind="stable")]
    same = group[order[1:]] == group[order[:-1]]
    following = np.full(len(rows), -1)
    following[order[:-1][same]] = order[1:][same]
    return following


def _starts(response: Column, answered: Mask, unanswered: Mask, following: Indices) -> Column:
    rows = np.where(unanswered, np.arange(len(answered)), -1)
    rows[following[answered]] = np.flatnonzero(answered)
    return either(rows >= 0, response.take(rows), constant(_START, "", len(rows)))


def _own_columns(table: Table) -> tuple[str, ...]:
    """The author's spreadsheet. In the first task builder it follows `Timed Out`."""
    last = table.find("Timed Out")
    first = (
        table.columns.index(last) + 1 if last and table.find("Zone Type") else len(table.columns)
    )
    return tuple(
        name
        for index, name in enumerate(table.headers)
        if (index >= first and not re.match("randomise|display$", header_key(name)))
        or not (_BOOKKEEPING.fullmatch(header_key(name)) or _ASSIGNMENT.match(name))
    )
