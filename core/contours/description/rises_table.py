"""Rises from the user's own table, under whatever headers it has."""

from dataclasses import astuple, dataclass, fields
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.contours.description import slips
from core.contours.description.notes import NotMeasured, OneVoice, RisesNote
from core.contours.description.rises import MOST_LEVELS, Rises
from core.contours.measurement.landmarks import TokenStatus
from core.errors import InputError
from core.tables.notes import EmptyCells
from core.tables.table import Column, Table, header_key
from core.wording import quoted

NO_COLUMN = ""
"""The user's word that no column has this role. None leaves that to the headers."""
_TIME_ALIASES = {
    "syllable": ("syllable_duration", "syllable_dur", "duration"),
    "vowel_onset": (),
    "interval": ("interval_duration", "interval_dur"),
    "L": (),
    "H": (),
}
_SEMITONE_HEADERS = ("M_st", "M_semitones", "magnitude_st")
_HEADERS = {
    role: tuple(stem + unit for unit in ("_ms", "_s", "") for stem in (role, *aliases))
    for role, aliases in _TIME_ALIASES.items()
} | {
    "M": ("M_hz", "M", "magnitude_hz", "magnitude", *_SEMITONE_HEADERS),
    "L_f0": ("L_hz", "L_f0"),
    "H_f0": ("H_hz", "H_f0"),
}
_HEADERS_NEEDED = (
    "Choose the columns, or head them syllable_ms (its duration), L_ms and H_ms (the rise's start "
    "and end), M_hz (its size) and, unless H is anchored to the syllable, vowel_onset_ms and "
    "interval_ms (from that vowel onset to the next)."
)
_WIDEST_RISE_ST = 18
_SECONDS_BELOW = 5
"""No syllable lasts 5 s or as little as 5 ms, so its duration tells the unit."""


@dataclass(frozen=True)
class RiseColumns:
    """The headers that the user has chosen."""

    speaker: str | None = None
    syllable: str | None = None
    vowel_onset: str | None = None
    interval: str | None = None
    L: str | None = None
    H: str | None = None
    M: str | None = None
    L_f0: str | None = None
    H_f0: str | None = None


ROLES = tuple(one.name for one in fields(RiseColumns))
BY_HEADERS = RiseColumns()


def speaker_column(table: Table) -> Column | None:
    return table.guess("speaker", "talker", "subject", "subj", "participant", "spk")


def role_columns(table: Table, chosen: RiseColumns = BY_HEADERS) -> dict[str, Column]:
    """Those that `rises_of_table` would read, as far as the table has them."""
    found = {"status": table.find("status")}
    for role in ROLES:
        if (name := getattr(chosen, role)) is not None:
            found[role] = table.find(name) if name else None
        else:
            found[role] = (
                speaker_column(table) if role == "speaker" else table.find(*_HEADERS[role])
            )
    return {role: column for role, column in found.items() if column}


def looks_like_rises(table: Table) -> bool:
    return table.find("L_ms", "L_s", "L") is not None


@lru_cache(maxsize=1)
def rises_of_table(
    table: Table,
    anchor_to_syllable: bool = False,
    chosen: RiseColumns = BY_HEADERS,
    in_semitones: bool = False,
) -> Rises:
    """With `in_semitones`, M comes from F0 at L and H, or else is taken to be in semitones."""
    for name in filter(None, astuple(chosen)):
        table.column(name)  # which refuses one that is missing, or that occurs twice
    roles = role_columns(table, chosen)
    timed = ["syllable", "L", "H"] if anchor_to_syllable else list(_TIME_ALIASES)
    heights = ["L_f0", "H_f0"] if {"L_f0", "H_f0"} <= roles.keys() else []
    needed = [*timed, *(heights if heights and (in_semitones or "M" not in roles) else ["M"])]
    columns = {role: _needed(table, roles, role) for role in needed}
    _refuse_shared(table, {role: roles[role] for role in ("speaker", *needed) if role in roles})
    kept, notes = _kept_rows(table, roles.get("status"), columns)
    values = {role: table.numbers(roles[role], kept) for role in (*needed, *heights)}

    speakers: tuple[str, ...] = ("all",)
    speaker: Indices = np.zeros(kept.sum(), dtype=int)
    if who := roles.get("speaker"):
        table.refuse(who, kept & who.is_empty(), "leaves a token without a speaker. Fill it in")
        speakers, speaker = table.categories(who, kept)
    else:
        notes.append(OneVoice())
    for role, column in columns.items():
        slips.refuse_missing_codes(table, column, values[role], kept)
    for role in [role for role in timed if role != "vowel_onset"]:
        slips.refuse_mixed_units(table, columns[role], values[role][kept], speakers, speaker)
    slips.refuse_copies(table, [values[role] for role in needed], kept)
    for role in [role for role in ("syllable", "interval", *heights) if role in values]:
        table.refuse(roles[role], kept & (values[role] <= 0), f"is not {_positive(role)} above 0")

    in_seconds = bool(kept.any() and np.median(values["syllable"][kept]) < _SECONDS_BELOW)
    for role in timed:
        values[role] = values[role] * _ms_per_unit(
            table, role, columns[role], values[role][kept], in_seconds
        )
    values.setdefault("vowel_onset", np.zeros(len(table)))
    values.setdefault("interval", values["syllable"])
    slips.refuse_misplaced(table, columns, values, kept)
    if "M" in columns:
        in_semitones = _is_in_semitones(table, columns["M"], values["M"][kept], in_semitones)
    else:
        values["M"] = np.abs(values["H_f0"] - values["L_f0"])
    rises = Rises(
        table.name,
        np.array([values[role][kept] for role in ("syllable", "vowel_onset", "interval")]),
        np.array([values[role][kept] for role in ("L", "H", "M")]),
        speaker,
        speakers,
        tuple(notes),
        {
            column.name: column.levels(kept)
            for column in table.columns
            if column not in roles.values() and len(column.texts) <= MOST_LEVELS
        },
        np.array([values[role][kept] for role in heights]) if heights else None,
        in_semitones and "M" in columns,
    )
    return (rises.with_semitones() if in_semitones else rises).checked()


def _positive(role: str) -> str:
    return "a duration" if role in _TIME_ALIASES else "an F0"


def _needed(table: Table, roles: dict[str, Column], role: str) -> Column:
    if role in roles:
        return table.column(roles[role].name)
    raise InputError(
        f"{table.name} has no column {quoted(_HEADERS[role][0])}. {table.headers_text()} "
        f"{_HEADERS_NEEDED}"
    )


def _refuse_shared(table: Table, columns: dict[str, Column]) -> None:
    """The interval may be the syllable."""
    names = [column.name for role, column in columns.items() if role != "interval"]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"In {table.name}, {quoted(twice[0])} is chosen twice. Give it one role.")


def _kept_rows(
    table: Table, status: Column | None, columns: dict[str, Column]
) -> tuple[Mask, list[RisesNote]]:
    kept = np.ones(len(table), dtype=bool)
    notes: list[RisesNote] = []
    if status:
        kept = np.array([text.casefold() == TokenStatus.OK for text in status.texts])[status.codes]
        if unmeasured := table.some_rows(~kept):
            notes.append(NotMeasured(unmeasured))
    for column, is_empty in [(one, np.isnan(table.numbers(one, kept))) for one in columns.values()]:
        if empty := table.some_rows(kept & is_empty):
            notes.append(EmptyCells(column.name, empty))
        kept = kept & ~is_empty
    return kept, notes


def _ms_per_unit(
    table: Table, role: str, column: Column, values: Floats, in_seconds: bool
) -> float:
    """By a usual header's unit, which the values must bear out, or else as the syllable is."""
    key = header_key(column.name)
    largest = np.abs(values).max(initial=0)
    typical = np.median(np.abs(values)) if len(values) else 0
    if key not in map(header_key, _HEADERS[role]):
        return (
            1000.0 if typical < _SECONDS_BELOW and (in_seconds or largest < _SECONDS_BELOW) else 1.0
        )
    seconds = in_seconds if not key.endswith("s") else not key.endswith("ms")
    if typical > _SECONDS_BELOW if seconds else 0 < largest < _SECONDS_BELOW:
        seen, said = ("ms", "seconds") if seconds else ("seconds", "ms")
        raise InputError(
            f"{table.name}: the values of {quoted(column.name)} look like {seen}, not {said}. "
            "End its header with _s or _ms to match, and give times from the syllable's start."
        )
    return 1000.0 if seconds else 1.0


def _is_in_semitones(table: Table, column: Column, values: Floats, is_asked: bool) -> bool:
    if header_key(column.name) in map(header_key, _SEMITONE_HEADERS):
        return True
    is_large = np.sum(values > _WIDEST_RISE_ST) > len(values) / 2
    if is_asked and (is_large or header_key(column.name).endswith("hz")):
        raise InputError(
            f"In {table.name}, {quoted(column.name)} is in Hz. For semitones, the table needs F0 "
            "at L and at H, or a column of sizes in semitones."
        )
    return is_asked
