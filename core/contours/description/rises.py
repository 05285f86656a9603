"""The measured rises that the model is fitted to, from a table or from recordings."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.contours.description.notes import NoInterval, NotMeasured, OneVoice, RisesNote
from core.contours.measurement.landmarks import TokenStatus
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.tokens import Context
from core.errors import InputError
from core.fingerprints import fingerprint
from core.tables.notes import EmptyCells
from core.tables.output import Sheet
from core.tables.table import Column, Table, header_key, natural_order
from core.wording import counted, listed, quoted

FEWEST_TOKENS = 20
MOST_TOKENS = 100_000
MOST_SPEAKERS = 500
MOST_LEVELS = 50
RECORDINGS = "the recordings"
TABLE = "the table"
"""What a project's results call their source, since a file may be named after someone."""
_USUAL_CONDITIONS = {header_key(name) for name in (*Context._fields, "rate", "speech rate", "tone")}
_SIZE_HEADERS = ("M_hz", "M", "magnitude_hz", "magnitude")
_ALIASES = {
    "syllable": ("syllable_duration", "syllable_dur", "duration"),
    "vowel_onset": (),
    "interval": ("interval_duration", "interval_dur"),
    "L": (),
    "H": (),
}
_HEADERS_NEEDED = (
    "The headers must be syllable_ms (its duration), L_ms and H_ms (the rise's start and end), "
    "M_hz (its size) and, unless H is anchored to the syllable, vowel_onset_ms and interval_ms "
    "(from that vowel onset to the next)."
)
_FAR_OUT = 6
"""A size or a duration this many times the upper quartile is a slip of the keyboard."""
_SECONDS_BELOW = 5
"""No syllable lasts 5 s or as little as 5 ms, so its duration tells the unit."""


@dataclass(frozen=True, eq=False)
class Rises:
    source: str
    durations_ms: Floats
    """(3, tokens): the syllable, the vowel onset and the interval."""
    observed: Floats
    """(3, tokens): L and H in ms, and M in Hz."""
    speaker: Indices
    speakers: tuple[str, ...]
    notes: tuple[RisesNote, ...] = ()
    conditions: Mapping[str, tuple[tuple[str, ...], Indices]] = field(default_factory=dict)
    """Each way of dividing the tokens: its levels, and each token's place among them."""

    @property
    def divisions(self) -> dict[str, tuple[tuple[str, ...], Indices]]:
        every = {"speaker": (self.speakers, self.speaker), **self.conditions}
        return {name: division for name, division in every.items() if len(division[0]) > 1}

    def divided(self, name: str) -> dict[str, Rises]:
        known = {header_key(key): division for key, division in self.divisions.items()}
        if header_key(name) not in known:
            others = listed([quoted(key) for key in self.divisions]) or "nothing"
            raise InputError(
                f"{self.source} cannot be divided by {quoted(name)}, only by {others}."
            )
        levels, codes = known[header_key(name)]
        groups = {}
        for code, level in enumerate(levels):
            own = np.flatnonzero(codes == code)
            present, speaker = np.unique(self.speaker[own], return_inverse=True)
            groups[level or "(empty)"] = Rises(
                f"{name} {quoted(level)}",
                self.durations_ms.take(own, 1),
                self.observed.take(own, 1),
                speaker,
                tuple(self.speakers[place] for place in present),
            )
        return groups

    def with_conditions(self, picked: Collection[str]) -> Rises:
        """With only the usual ones, and these."""
        kept = {n: one for n, one in self.conditions.items() if is_condition(n, picked)}
        return replace(self, conditions=kept)

    def __len__(self) -> int:
        return len(self.speaker)

    def sheet(self) -> Sheet:
        header = ["syllable_ms", "vowel_onset_ms", "interval_ms", "L_ms", "H_ms", "M_hz"]
        columns = np.vstack([self.durations_ms, self.observed]).tolist()
        columns += [[levels[code] for code in codes] for levels, codes in self.divisions.values()]
        return Sheet([*header, *self.divisions], list(zip(*columns, strict=True)))

    def note_texts(self) -> list[str]:
        return [note.text() for note in self.notes]

    def summary(self) -> str:
        tokens = counted(len(self), "token")
        speakers = counted(len(self.speakers), "speaker")
        return f"{tokens} from {speakers} in {self.source}."

    @cached_property
    def fingerprint(self) -> str:
        """Equal for rises that would be fitted alike."""
        return fingerprint(self.durations_ms, self.observed, *self.divisions.items())

    def checked(self) -> Self:
        if not FEWEST_TOKENS <= len(self) <= MOST_TOKENS:
            raise InputError(
                f"In {self.source}: {counted(len(self), 'usable token')}. A fit of the model's "
                f"seven parameters needs at least {FEWEST_TOKENS}, and takes at most "
                f"{MOST_TOKENS:,}. {' '.join(self.note_texts())}".strip()
            )
        if len(self.speakers) > MOST_SPEAKERS:
            raise InputError(f"{self.source} has more speakers than the limit of {MOST_SPEAKERS}.")
        low, high, size = self.observed
        if np.median(high - low) <= 0 or np.median(size) <= 0:
            raise InputError(
                f"In most rows of {self.source}, H does not come after L or M is not above 0. For "
                "a fall too, give the start as L, the end as H and the size as a positive M."
            )
        names = ("the syllable's duration", "L", "H", "M")
        for name, values in zip(names, [self.durations_ms[0], *self.observed], strict=True):
            if np.ptp(values) == 0:
                raise InputError(f"In {self.source}, {name} is the same in every token.")
        return self


@lru_cache(maxsize=1)
def rises_of_measurements(measurements: Measurements) -> Rises:
    """The same rises as the exported table gives, so that a fit to either has the same numbers."""
    measured = [token for token in measurements.tokens if token.landmarks]
    found = [token for token in measured if not math.isnan(token.interval_ms)]
    notes = (NoInterval(len(measured) - len(found)),) if len(found) < len(measured) else ()

    def division(labels: list[str]) -> tuple[tuple[str, ...], Indices]:
        places = {label: at for at, label in enumerate(sorted({*labels}, key=natural_order))}
        return tuple(places), np.array([places[label] for label in labels], dtype=int)

    speakers, speaker = division([token.speaker for token in found])
    conditions = {
        name: division([str(token.context[at]) for token in found])
        for at, name in enumerate(Context._fields)
    }
    numbers = np.reshape([token.numbers for token in found], (-1, 6)).T.copy()
    return Rises(
        f"{RECORDINGS} (tone {measurements.selection.tones_text()})",
        numbers[:3],
        numbers[3:],
        speaker,
        speakers,
        notes,
        conditions={name: one for name, one in conditions.items() if len(one[0]) <= MOST_LEVELS},
    ).checked()


def is_condition(header: str, picked: Collection[str]) -> bool:
    return header_key(header) in _USUAL_CONDITIONS | {header_key(name) for name in picked}


def speaker_column(table: Table) -> Column | None:
    return table.guess("speaker", "talker", "subject", "subj", "participant", "spk")


def role_columns(table: Table) -> list[Column]:
    """Those that `rises_of_table` would read, as far as the table has them."""
    times = (table.find(*_time_headers(name)) for name in _ALIASES)
    others = table.find(*_SIZE_HEADERS), table.find("status"), speaker_column(table)
    return [column for column in (*times, *others) if column]


def looks_like_rises(table: Table) -> bool:
    return table.find("L_ms", "L_s", "L") is not None


@lru_cache(maxsize=1)
def rises_of_table(table: Table, anchor_to_syllable: bool = False) -> Rises:
    kept = np.ones(len(table), dtype=bool)
    notes: list[RisesNote] = []
    if status := table.find("status"):
        kept = np.array([text.casefold() == TokenStatus.OK for text in status.texts])[status.codes]
        if unmeasured := table.some_rows(~kept):
            notes.append(NotMeasured(unmeasured))

    timed = ["syllable", "L", "H"]
    if not anchor_to_syllable:
        timed += ["vowel_onset", "interval"]
    columns = {name: _column(table, *_time_headers(name)) for name in timed}
    columns["M"] = _column(table, *_SIZE_HEADERS)
    values = {name: table.numbers(column, kept) for name, column in columns.items()}
    for name, column in columns.items():
        if empty := table.some_rows(kept & np.isnan(values[name])):
            notes.append(EmptyCells(column.name, empty))
        kept = kept & ~np.isnan(values[name])
    for name in [name for name in ("syllable", "interval") if name in columns]:
        table.refuse(columns[name], kept & (values[name] <= 0), "is not a duration above 0")
    in_seconds = bool(kept.any() and np.median(values["syllable"][kept]) < _SECONDS_BELOW)
    for name in timed:
        values[name] = values[name] * _ms_per_unit(
            table, columns[name], values[name][kept], in_seconds
        )
    values.setdefault("vowel_onset", np.zeros(len(table)))
    values.setdefault("interval", values["syllable"])
    _refuse_misplaced(table, columns, values, kept)

    speakers: tuple[str, ...] = ("all",)
    speaker: Indices = np.zeros(kept.sum(), dtype=int)
    if who := speaker_column(table):
        table.refuse(who, kept & who.is_empty(), "leaves a token without a speaker. Fill it in")
        speakers, speaker = table.categories(who, kept)
    else:
        notes.append(OneVoice())
    return Rises(
        table.name,
        np.array([values[name][kept] for name in ("syllable", "vowel_onset", "interval")]),
        np.array([values[name][kept] for name in ("L", "H", "M")]),
        speaker,
        speakers,
        tuple(notes),
        {
            column.name: column.levels(kept)
            for column in table.columns
            if column not in (who, status, *columns.values()) and len(column.texts) <= MOST_LEVELS
        },
    ).checked()


def _time_headers(name: str) -> list[str]:
    return [stem + unit for unit in ("_ms", "_s", "") for stem in (name, *_ALIASES[name])]


def _column(table: Table, *names: str) -> Column:
    try:
        return table.column(*names)
    except InputError as error:
        raise InputError(f"{error} {_HEADERS_NEEDED}") from error


def _ms_per_unit(table: Table, column: Column, values: Floats, in_seconds: bool) -> float:
    """By the header's unit, which the values must bear out, or else as the syllable is."""
    key = header_key(column.name)
    seconds = in_seconds if not key.endswith("s") else not key.endswith("ms")
    largest = np.abs(values).max(initial=0)
    typical = np.median(np.abs(values)) if len(values) else 0
    if typical > _SECONDS_BELOW if seconds else 0 < largest < _SECONDS_BELOW:
        seen, said = ("ms", "seconds") if seconds else ("seconds", "ms")
        raise InputError(
            f"{table.name}: the values of {quoted(column.name)} look like {seen}, not {said}. "
            "End its header with _s or _ms to match, and give times from the syllable's start."
        )
    return 1000.0 if seconds else 1.0


def _refuse_misplaced(
    table: Table, columns: dict[str, Column], values: dict[str, Floats], kept: Mask
) -> None:
    reach = 5 * values["syllable"] + 500
    for name in ("L", "H"):
        cause = "is far outside its syllable. Times count from the syllable's start"
        table.refuse(columns[name], kept & (np.abs(values[name]) > reach), cause)
    for name in [name for name in ("syllable", "interval", "M") if name in columns and kept.any()]:
        sizes = np.abs(values[name])
        far = kept & (sizes > _FAR_OUT * np.quantile(sizes[kept], 0.75))
        cause = "is many times the column's other values. Correct it, or leave the cell empty"
        table.refuse(columns[name], far, cause)
    if onset := columns.get("vowel_onset"):
        outside = (values["vowel_onset"] < 0) | (values["vowel_onset"] > values["syllable"])
        table.refuse(onset, kept & outside, "lies outside its syllable")
