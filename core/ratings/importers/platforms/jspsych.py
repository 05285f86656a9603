"""jsPsych: a record for each trial, as JSON or as CSV."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Indices
from core.errors import InputError
from core.ratings.importers.columns import blanked, free_name, with_columns
from core.ratings.importers.extract import Extract
from core.ratings.importers.responses import DropReason
from core.ratings.importers.source import NoRatings, Source
from core.tables.reader import Row, column_of, refuse_too_large
from core.tables.table import Column, Table, header_key
from core.wording import listed, quoted

NAME = "jsPsych"

_JSON = re.compile(r'\s*(?:\[\s*)*(?:\{\s*["}]|\]\s*$)')
_SPACE = re.compile(r"[\s,]*")
_PLUGIN = re.compile(r"[a-z]+-[a-z]+-response")
_BOOKKEEPING = {
    "timeelapsed", "internalnodeid", "pluginversion", "success", "timeout", "failedimages",
    "failedaudio", "failedvideo", "viewhistory", "recordedat", "sourcecodeversion", "browser",
    "browserversion", "device", "platform", "platformversion", "referer", "acceptlanguage",
}  # fmt: skip
_OUTPUT = {"rt", "response", "ratedtart", "trialtype", "trialindex", "min", "max", "runid"}


def read(source: Source) -> Extract | None:
    is_json = source.path.suffix.lower() == ".json" or _JSON.match(source.contents.text)
    table = _from_json(source) if is_json else _from_csv(source)
    if table is None:
        return None
    types = table.column("trial_type")
    response = table.find("response")
    rated = types.matches(".*slider[-_]response")
    why_dropped = DropReason.NO_SLIDER if rated.any() else DropReason.NO_BUTTONS
    if not rated.any():
        # Not `html-button-response`, which also serves for consent and instructions.
        rated = types.matches("(audio|video|image)-button-response")
    if response is None or not rated.any():
        found = listed([quoted(text) for text in types.texts if text], most=6)
        raise NoRatings(f"no jsPsych trial has a slider, or a sound with buttons (types: {found})")
    made = [blanked(c, c.matches("null")) for c in filter(None, [response, table.find("rt")])]
    stimulus = table.find("stimulus")
    if stimulus and rated.sum() > 1 and np.ptp(stimulus.codes[rated]) == 0:
        # The slider only repeats the question, so the item was presented just before it.
        name = free_name("previous stimulus", table.headers)
        made.append(column_of(name, ["", *stimulus.cells()[:-1]]))
    table = with_columns(table, *made)
    runs = _runs(table)
    owners = (f"{source.owner} ({run + 1})" if runs[-1] else source.owner for run in runs)
    time = table.find("rt")
    start = table.find("slider_start")
    own = [name for name in table.headers if header_key(name) not in _BOOKKEEPING]
    return (
        Extract(
            table,
            rating=response.name,
            time=time.name if time else None,
            start=start.name if start else None,
            scale=_scale(table.take(np.flatnonzero(rated))),
            items=tuple(name for name in own if header_key(name) not in _OUTPUT),
            kinds=("task", "test_part", "phase", "trial_part"),
        )
        .identified(column_of("", owners), runs, "run_id")
        .without((why_dropped, ~rated))
        .keeping(own)
    )


def _from_csv(source: Source) -> Table | None:
    """People's own tables have a `trial_type` too, for practice and fillers."""
    index = source.header_index(lambda keys: "trialtype" in keys)
    if index is None:
        return None
    keys = [header_key(cell) for cell in source.top[index]]
    column = keys.index("trialtype")
    types = (cell.strip() for row in source.top[index + 1 :] for cell in row[column : column + 1])
    is_logged = "internalnodeid" in keys or {"trialindex", "timeelapsed"} <= set(keys)
    is_tidied = "rating" in keys and "response" not in keys
    if is_tidied or not (is_logged or any(map(_PLUGIN.fullmatch, types))):
        return None
    return source.below(index)


def _from_json(source: Source) -> Table:
    """Servers such as JATOS write one run after another. A trial's row is its place in the file."""
    text = source.contents.text
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    trials: list[dict[str, Any]] = []
    place = 0
    try:
        while (place := _SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, place = decoder.raw_decode(text, place)
            trials += _trials(value, {})
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{source.name} cannot be read as JSON: {error}.") from error
    if not trials:
        raise NoRatings("it has no jsPsych trials")
    header = list(dict.fromkeys(key for trial in trials for key in trial))
    refuse_too_large(source.name, len(trials), len(trials) * len(header))
    body: list[tuple[int, Row]] = [
        (number, [_cell(trial.get(key)) for key in header])
        for number, trial in enumerate(trials, 1)
    ]
    return source.table_of(header, body)


def _trials(value: object, around: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each trial, with the plain fields of whatever wraps it, such as a participant's ID."""
    if isinstance(value, list):
        for part in value:
            yield from _trials(part, around)
    elif isinstance(value, dict) and "trial_type" in value:
        yield around | value
    elif isinstance(value, dict):
        plain = {key: part for key, part in value.items() if isinstance(part, str)}
        for part in value.values():
            yield from _trials(part, around | plain)


def _cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _runs(table: Table) -> Indices:
    """In files that were joined, a run begins wherever the count of trials starts again."""
    column = table.find("trial_index")
    if column is None or not column.is_number().any():
        return np.zeros(len(table), dtype=int)
    counts = pd.Series(column.values[column.codes]).ffill()
    return np.cumsum(((counts.diff() < 0) & (counts == counts.min())).to_numpy())


def _scale(rated: Table) -> tuple[float, float] | None:
    low, high = (_only_number(rated.find(end, f"slider_{end}")) for end in ("min", "max"))
    return (low, high) if low < high else None


def _only_number(column: Column | None) -> float:
    return float(column.values[0]) if column and len(column.texts) == 1 else np.nan
