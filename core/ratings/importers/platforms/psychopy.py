"""PsychoPy and Pavlovia: a file for each run, and a column for each slider."""

import re
from dataclasses import replace

import numpy as np

from core.ratings.importers.columns import (
    blanked,
    constant,
    either,
    free_name,
    in_ms,
    is_answered,
    where,
    with_columns,
)
from core.ratings.importers.extract import Extract
from core.ratings.importers.responses import DropReason
from core.ratings.importers.source import NoRatings, Source
from core.tables.table import Column, Table
from core.wording import listed, quoted

NAME = "PsychoPy"

_SLIDER = re.compile(r"(.+)\.response", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r".+\.(?:started|stopped|this(?:Rep|Trial)?N|thisIndex|ran|order|t|rt|duration|history|time|x|y"
    r"|(?:left|mid|right)Button|numClicks|timesO(?:n|ff))|this(?:Rep|Trial)?N|notes|date|expName"
    r"|expStart|expVersion|psychopyVersion|frameRate|OS|column \d+",
    re.IGNORECASE,
)
_OUTPUT = re.compile(r".+\.(?:response|keys|corr|text|clicked_name)|session", re.IGNORECASE)


def read(source: Source) -> Extract | None:
    index = source.header_index(_is_header)
    if index is None:
        return None
    table = source.below(index)
    sliders = [column for column in table.columns if _SLIDER.fullmatch(column.name)]
    # Some versions write each answer again, under the loop's name.
    names = {slider.name for slider in sliders}
    echoes = {name for name in names if name.partition(".")[2] in names}
    sliders = [slider for slider in sliders if slider.name not in echoes]
    # Online, an untouched slider leaves nothing but the time at which it started.
    shown = np.array(
        [~s.is_empty() | where(table, _SLIDER.sub(r"\1.started", s.name), r"\d.*") for s in sliders]
    )
    sliders = [blanked(slider, slider.matches(r"None|undefined|null|\[\]")) for slider in sliders]
    if not any(is_answered(slider).any() for slider in sliders):
        raise NoRatings("this PsychoPy run has no answer on a slider")
    main = max(sliders, key=lambda s: (is_answered(s).sum(), s.is_number().sum()))
    times = {slider.name: time for slider in sliders if (time := _time(table, slider))}
    made = [*sliders, *times.values()]
    own = [name for name in table.headers if not (_BOOKKEEPING.fullmatch(name) or name in echoes)]
    notes = []
    if others := [quoted(s.name) for s in sliders if s is not main and any(s.texts)]:
        notes.append(f"Other sliders, which can be chosen instead: {listed(others)}.")
        if shown.sum(axis=0).max() == 1:
            made += _united(table, sliders, shown)
    extract = Extract(
        with_columns(table, *made),
        rating=main.name,
        time=times[main.name].name if main.name in times else None,
        items=tuple(name for name in own if not _OUTPUT.fullmatch(name)),
        notes=tuple(notes),
    ).identified(constant("", source.owner, len(table)), np.zeros(len(table), dtype=int), "id")
    return extract.without((DropReason.ROUTINE_WITHOUT_SLIDER, ~shown.any(axis=0))).keeping(
        [*own, *(column.name for column in made)]
    )


def _is_header(keys: set[str]) -> bool:
    """Runs from before version 3 do not state their version."""
    is_old = "expname" in keys and any(key.endswith("thisrepn") for key in keys)
    return len(keys) > 2 and ("psychopyversion" in keys or is_old)


def _time(table: Table, slider: Column) -> Column | None:
    seconds = table.find(_SLIDER.sub(r"\1.rt", slider.name))
    return in_ms(f"{seconds.name} (ms)", seconds) if seconds else None


def _united(table: Table, sliders: list[Column], shown: np.ndarray) -> list[Column]:
    """Blocks often have a copy each of the same slider. Only the user knows whether these do."""
    answers = constant(free_name("any slider", table.headers), "", len(table))
    names = replace(answers, name=free_name("which slider", table.headers))
    for slider, rows in zip(sliders, shown, strict=True):
        answers = either(rows, slider, answers)
        names = either(rows, constant("", slider.name, len(table)), names)
    return [answers, names]
