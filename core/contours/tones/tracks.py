"""Each token's F0 at equal steps, and the scales on which speakers can be compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from core.contours.description.spread import means_by, members
from core.tables.codes import Key
from core.tables.output import Cell, Sheet
from core.tables.table import levels_of
from core.wording import counted

USUAL_STEPS = 10
MOST_STEPS = 100
MOST_TONES = 50
SPEAKER = "speaker"
_WIDEST_GAP = 2.5
"""Times the usual one between frames. Some tables have no row where there is no F0."""


class Scale(StrEnum):
    HERTZ = "Hz"
    SEMITONES = "semitones"
    Z = "z"
    CHAO = "T"


class Division(NamedTuple):
    levels: tuple[str, ...]
    codes: Indices
    """Each token's place among them."""


class TokenName(NamedTuple):
    file: str
    token: str
    label: str


@dataclass(frozen=True, eq=False)
class Tracks:
    names: tuple[TokenName, ...]
    speakers: Division
    tones: Division
    conditions: Mapping[str, Division]
    times_s: Floats
    """(tokens, steps). NaN if the source had only normalised time."""
    f0_hz: Floats
    """As `times_s`, with NaN at a step that has no F0."""
    notes: tuple[str, ...] = ()

    @property
    def steps(self) -> int:
        return self.f0_hz.shape[1]

    @property
    def has_real_time(self) -> bool:
        return not np.isnan(self.times_s).any()

    @property
    def divisions(self) -> dict[str, Division]:
        every = {SPEAKER: self.speakers, **self.conditions}
        return {name: one for name, one in every.items() if len(one.levels) > 1}

    def summary(self) -> str:
        return (
            f"{counted(len(self.names), 'token')} of {counted(len(self.tones.levels), 'tone')} "
            f"from {counted(len(self.speakers.levels), 'speaker')}, at {self.steps} equal steps, "
            f"of which {np.isnan(self.f0_hz).mean():.1%} have no F0."
        )

    @cached_property
    def scales(self) -> dict[Scale, Floats]:
        """NaN for a speaker whose F0 does not vary."""
        found = {scale: np.full_like(self.f0_hz, np.nan) for scale in Scale}
        found[Scale.HERTZ] = self.f0_hz
        for own in members(self.speakers.codes):
            logs = np.log2(self.f0_hz[own])
            voiced = logs[~np.isnan(logs)]
            if len(voiced) < 2 or not np.ptp(voiced):
                continue
            found[Scale.SEMITONES][own] = 12 * (logs - voiced.mean())
            found[Scale.Z][own] = (logs - voiced.mean()) / voiced.std(ddof=1)
            curves = means_by(self.tones.codes[own], logs)
            low = np.nanmin(curves)
            if span := np.nanmax(curves) - low:
                found[Scale.CHAO][own] = 5 * (logs - low) / span
        return found

    def long_sheet(self, file_key: Key | None = None) -> Sheet:
        """A row for each step, as a GAMM takes it."""
        header = ["file", "token", "speaker", "label", "tone", "step", "time_s", "f0_hz"]
        header += ["semitones", "z", "T", *self.conditions]
        numbers = np.stack([self.times_s, *(self.scales[scale] for scale in Scale)], axis=2)
        rows = [
            [*names, step, *values, *conditions]
            for (names, conditions), own in zip(
                self._cells(file_key), numbers.tolist(), strict=True
            )
            for step, values in enumerate(own, start=1)
        ]
        return Sheet(header, rows)

    def wide_sheet(self, scale: Scale) -> Sheet:
        """A row for each token."""
        header = ["file", "token", "speaker", "label", "tone", *self.conditions, "duration_ms"]
        header += [f"{scale}_{step}" for step in range(1, self.steps + 1)]
        numbers = np.c_[self.durations_ms, self.scales[scale]].tolist()
        cells = zip(self._cells(None), numbers, strict=True)
        return Sheet(header, [[*names, *conditions, *own] for (names, conditions), own in cells])

    @property
    def durations_ms(self) -> Floats:
        return 1000 * (self.times_s[:, -1] - self.times_s[:, 0])

    def _cells(self, file_key: Key | None) -> list[tuple[list[Cell], list[Cell]]]:
        """Each token's names, and its conditions."""
        found: list[tuple[list[Cell], list[Cell]]] = []
        for place, name in enumerate(self.names):
            speaker, tone, *conditions = (
                one.levels[one.codes[place]]
                for one in (self.speakers, self.tones, *self.conditions.values())
            )
            file = file_key[name.file] if file_key else name.file
            found.append(([file, name.token, speaker, name.label, tone], [*conditions]))
        return found


def division_of(labels: Sequence[str]) -> Division:
    return Division(*levels_of(labels))


def f0_at(times: Floats, frame_times: Floats, f0_hz: Floats, frame_step: float) -> Floats:
    """Between the two frames around each time, or the nearer one's if the other is voiceless."""
    if len(frame_times) < 2:
        return np.full(times.shape, np.nan)
    after = np.clip(np.searchsorted(frame_times, times), 1, len(frame_times) - 1)
    gaps = frame_times[after] - frame_times[after - 1]
    shares = np.clip((times - frame_times[after - 1]) / gaps, 0, 1)
    between = f0_hz[after - 1] + shares * (f0_hz[after] - f0_hz[after - 1])
    nearer = after - (shares < 0.5)
    is_near = np.abs(frame_times[nearer] - times) <= frame_step * 0.501
    is_inside = (frame_times[0] <= times) & (times <= frame_times[-1])
    is_bridged = is_inside & ~np.isnan(between) & (gaps <= _WIDEST_GAP * frame_step)
    return np.where(is_bridged, between, np.where(is_near, f0_hz[nearer], np.nan))
