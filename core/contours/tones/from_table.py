"""Tracks from the user's own long table, with a row for each moment of each token."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.contours.corpus.syllables import tone_of
from core.contours.description.rises import MOST_LEVELS, MOST_SPEAKERS
from core.contours.description.rises_table import speaker_column
from core.contours.description.spread import members
from core.contours.tones.tracks import (
    MOST_TONES,
    Division,
    TokenName,
    Tracks,
    division_of,
    f0_at,
)
from core.errors import InputError
from core.tables.codes import speaker_key
from core.tables.table import Column, Table
from core.wording import quoted

_TIMES = ("time_s", "time_ms", "time", "t", "normtime", "normalised_time", "timepoint", "step")
_PITCHES = ("f0_hz", "f0", "pitch_hz", "pitch", "hz", "frequency")
_TOKENS = ("token_id", "token_number", "token", "id", "trial", "item", "word", "file", "filename")
_HERTZ = (30, 2000)
_SECONDS_BELOW = 5
_LONGEST_GAP = 50
"""Times the usual one between rows. A longer one lies between two tokens."""


@dataclass(frozen=True)
class F0Columns:
    """The header of the column that has each role."""

    speaker: str | None = None
    token: str | None = None
    tone: str | None = None
    time: str | None = None
    f0: str | None = None
    condition: str | None = None


ROLES = tuple(one.name for one in fields(F0Columns))
NEEDED = {
    "token": "tells the tokens apart",
    "tone": "holds the tone",
    "time": "holds the time",
    "f0": "holds F0",
}


@dataclass(frozen=True)
class F0Table:
    table: Table
    columns: F0Columns

    def column(self, role: str) -> Column | None:
        name = getattr(self.columns, role)
        return self.table.column(name) if name else None

    def needed(self, role: str) -> Column:
        if column := self.column(role):
            return column
        raise InputError(
            f"Say which column of {self.table.name} {NEEDED[role]}. {self.table.headers_text()}"
        )

    @property
    def speakers(self) -> Column | None:
        """Unlike `column`, it does not refuse a header that occurs twice."""
        return self.table.find(self.columns.speaker) if self.columns.speaker else None

    @property
    def files(self) -> Column | None:
        """Tokens are often numbered within a file."""
        return self.table.find("file", "filename")


def guessed(table: Table) -> F0Table:
    tone = table.guess("tone") or next(filter(_bears_tones, table.columns), None)
    tokens = (table.find(name) for name in _TOKENS)
    found = (
        speaker_column(table),
        next(
            (one for one in tokens if one and one is not tone),
            tone if tone and _bears_tones(tone) else None,
        ),
        tone,
        table.find(*_TIMES) or table.guess("time"),
        table.find(*_PITCHES) or table.guess("f0", "pitch"),
        table.find("condition"),
    )
    return F0Table(table, F0Columns(*(column.name if column else None for column in found)))


def looks_like_f0(table: Table) -> bool:
    return bool(table.find(*_TIMES) and table.find(*_PITCHES[:4]))


def with_columns(source: F0Table, **names: str | None) -> F0Table:
    return replace(source, columns=replace(source.columns, **names))


@lru_cache(maxsize=1)
def tracks_of_table(source: F0Table, steps: int, codes_speakers: bool = True) -> Tracks:
    table = source.table
    token, tone, time, f0 = map(source.needed, NEEDED)
    speaker = source.column("speaker")
    condition = source.column("condition")
    tones, notes = _tones(tone)
    times = table.numbers(time)
    kept = np.array([bool(one) for one in tones])[tone.codes] & ~np.isnan(times)
    if lacking := table.some_rows(~kept):
        notes.append(lacking.left_out_for_having("no tone or no time"))
    f0_hz = _hertz(table, f0, kept)
    if speaker:
        table.refuse(speaker, kept & speaker.is_empty(), "leaves a row without a speaker")
        table.categories(speaker, kept)
    else:
        notes.append("No column gives the speaker, so all tokens are taken to be one voice.")

    identity = [one for one in (speaker, source.files, token, tone, condition) if one]
    rows = _rows_of_tokens(identity, times, kept)
    frame_steps = _frame_steps(source, rows, times)
    spans = np.array([(times[own[0]], times[own[-1]]) for own in rows])
    step_times = np.linspace(spans[:, 0], spans[:, 1], steps, axis=1)
    values = [
        f0_at(at, times[own], f0_hz[own], frame_step)
        for at, own, frame_step in zip(step_times, rows, frame_steps, strict=True)
    ]

    def cells(column: Column | None) -> list[str]:
        return [column.text(own[0]) if column else "" for own in rows]

    key = speaker_key(speaker) if speaker and codes_speakers else {}
    return Tracks(
        tuple(map(TokenName, cells(source.files), cells(token), cells(tone), strict=True)),
        _limited([key.get(who, who) or "all" for who in cells(speaker)], speaker, MOST_SPEAKERS),
        _limited([tones[tone.codes[own[0]]] for own in rows], tone, MOST_TONES),
        {"condition": _limited(cells(condition), condition, MOST_LEVELS)} if condition else {},
        step_times * _seconds_per_unit(spans),
        np.array(values),
        tuple(notes),
    )


def _bears_tones(column: Column) -> bool:
    """As words such as `ma3` do. Codes such as `S3` do not."""
    words = [len(text) > 2 and text[1].isalpha() and tone_of(text) for text in column.texts[:1000]]
    return sum(map(bool, words)) > 0.6 * len(words) and len({*words}) < 0.7 * len(words)


def _tones(column: Column) -> tuple[list[str], list[str]]:
    """The tone of each distinct cell, and a note on how it was read."""
    within = [tone_of(text) or "" for text in column.texts]
    is_shared = len({*within} - {""}) < sum(map(bool, within))
    if is_shared and np.array(list(map(bool, within)))[column.codes].mean() > 0.8:
        return within, [f"The tone is the digit or the mark in {quoted(column.name)}."]
    return list(column.texts), []


def _hertz(table: Table, column: Column, kept: Mask) -> Floats:
    """Trackers write 0 or −1 where there is no F0."""
    values = table.numbers(column, kept)
    values = np.where(kept & (values != 0) & (values != -1), values, np.nan)
    if np.isnan(values).all():
        raise InputError(f"{table.name} has no row with a tone, a time and F0.")
    is_outside = (values < _HERTZ[0]) | (values > _HERTZ[1])
    table.refuse(column, is_outside, "is no F0 in Hz. Choose a column in Hz, or empty the cell")
    return values


def _rows_of_tokens(identity: list[Column], times: Floats, kept: Mask) -> list[Indices]:
    """Each token's rows in order of time, and the tokens in the table's order."""
    places = np.flatnonzero(kept)
    codes = np.zeros(len(places), dtype=int)
    for column in identity:
        codes = np.unique(codes * len(column.texts) + column.codes[places], return_inverse=True)[1]
    tokens = sorted((places[own] for own in members(codes)), key=lambda own: own[0])
    return [own[np.argsort(times[own], kind="stable")] for own in tokens]


def _frame_steps(source: F0Table, rows: list[Indices], times: Floats) -> list[float]:
    """Each token's usual time between rows. Refuses a token that must be several."""
    table = source.table
    time = source.needed("time")
    token = quoted(source.needed("token").name)
    advice = f"Choose a column that tells the tokens apart, as {token} does not"
    if 2 * sum(len(own) < 2 for own in rows) > len(rows):
        raise InputError(
            f"In {table.name}, most tokens have only one row. Choose a column that is the same in "
            "all the rows of a token."
        )
    is_repeat = np.zeros(len(table), dtype=bool)
    is_far = np.zeros(len(table), dtype=bool)
    found = []
    for own in rows:
        gaps = np.diff(times[own])
        found.append(float(np.sort(gaps)[len(gaps) // 2]) if len(gaps) else 0.0)
        is_repeat[own[1:]] = gaps == 0
        is_far[own[1:]] = gaps > _LONGEST_GAP * found[-1]
    table.refuse(time, is_repeat, f"occurs twice in one token. {advice}")
    table.refuse(time, is_far, f"lies far from the rest of its token. {advice}")
    return found


def _seconds_per_unit(spans: Floats) -> float:
    """NaN if the tokens are all of one length, as they are in normalised time."""
    lengths = spans[:, 1] - spans[:, 0]
    usual = np.median(lengths)
    if np.isclose(lengths, usual).mean() > 0.5:
        return np.nan
    return 1.0 if usual < _SECONDS_BELOW else 0.001


def _limited(labels: list[str], column: Column | None, most: int) -> Division:
    division = division_of(labels)
    if column and len(division.levels) > most:
        raise InputError(
            f"The column {quoted(column.name)} has {len(division.levels):,} different values, and "
            f"the limit for its role is {most}."
        )
    return division
