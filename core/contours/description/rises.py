"""The measured rises that the model is fitted to, from a table or from recordings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from core.arrays import Floats, Indices
from core.contours.description.notes import NoInterval, RisesNote
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.tokens import Context
from core.errors import InputError
from core.fingerprints import fingerprint
from core.tables.output import Sheet
from core.tables.table import header_key, levels_of
from core.wording import counted, listed, quoted

FEWEST_TOKENS = 20
MOST_TOKENS = 100_000
MOST_SPEAKERS = 500
MOST_LEVELS = 50
RECORDINGS = "the recordings"
TABLE = "the table"
"""What a project's results call their source, since a file may be named after someone."""
_USUAL_CONDITIONS = {header_key(name) for name in (*Context._fields, "rate", "speech rate", "tone")}


@dataclass(frozen=True, eq=False)
class Rises:
    source: str
    durations_ms: Floats
    """(3, tokens): the syllable, the vowel onset and the interval."""
    observed: Floats
    """(3, tokens): L and H in ms, and M in Hz or semitones."""
    speaker: Indices
    speakers: tuple[str, ...]
    notes: tuple[RisesNote, ...] = ()
    conditions: Mapping[str, tuple[tuple[str, ...], Indices]] = field(default_factory=dict)
    """Each way of dividing the tokens: its levels, and each token's place among them."""
    heights_hz: Floats | None = None
    """(2, tokens): F0 at L and at H, where the source has them."""
    in_semitones: bool = False

    def unit(self, in_hertz: str) -> str:
        """Of M, or of what derives from it."""
        return in_hertz.replace("Hz", "st") if self.in_semitones else in_hertz

    def with_semitones(self) -> Rises:
        if self.in_semitones:
            return self
        assert self.heights_hz is not None
        sizes = 12 * np.abs(np.log2(self.heights_hz[1] / self.heights_hz[0]))
        return replace(self, observed=np.vstack([self.observed[:2], sizes]), in_semitones=True)

    def take(self, tokens: Indices) -> Rises:
        """With only the speakers and the levels that these tokens have."""

        def narrowed(levels: tuple[str, ...], codes: Indices) -> tuple[tuple[str, ...], Indices]:
            present, places = np.unique(codes[tokens], return_inverse=True)
            return tuple(levels[code] for code in present), places

        speakers, speaker = narrowed(self.speakers, self.speaker)
        return replace(
            self,
            durations_ms=self.durations_ms.take(tokens, 1),
            observed=self.observed.take(tokens, 1),
            speaker=speaker,
            speakers=speakers,
            conditions={name: narrowed(*one) for name, one in self.conditions.items()},
            heights_hz=None if self.heights_hz is None else self.heights_hz.take(tokens, 1),
        )

    @property
    def divisions(self) -> dict[str, tuple[tuple[str, ...], Indices]]:
        every = {"speaker": (self.speakers, self.speaker), **self.conditions}
        return {name: division for name, division in every.items() if len(division[0]) > 1}

    def division_called(self, name: str) -> str:
        known = {header_key(key): key for key in self.divisions}
        if header_key(name) not in known:
            others = listed([quoted(key) for key in self.divisions]) or "nothing"
            raise InputError(
                f"{self.source} cannot be divided by {quoted(name)}, only by {others}."
            )
        return known[header_key(name)]

    def divided(self, name: str) -> dict[str, Rises]:
        levels, codes = self.divisions[self.division_called(name)]
        groups = {}
        for code, level in enumerate(levels):
            own = self.take(np.flatnonzero(codes == code))
            source = f"{name} {quoted(level)}"
            groups[level or "(empty)"] = replace(own, source=source, notes=(), conditions={})
        return groups

    def with_conditions(self, picked: Collection[str]) -> Rises:
        """With only the usual ones, and these."""
        kept = {n: one for n, one in self.conditions.items() if is_condition(n, picked)}
        return replace(self, conditions=kept)

    def __len__(self) -> int:
        return len(self.speaker)

    def sheet(self) -> Sheet:
        header = ["syllable_ms", "vowel_onset_ms", "interval_ms", "L_ms", "H_ms"]
        header.append("M_st" if self.in_semitones else "M_hz")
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
def rises_of_measurements(measurements: Measurements, in_semitones: bool = False) -> Rises:
    """The same rises as the exported table gives, so that a fit to either has the same numbers."""
    every = every_measured_rise(measurements, in_semitones)
    found = every.take(np.flatnonzero(~np.isnan(every.durations_ms[2])))
    notes = (NoInterval(len(every) - len(found)),) if len(found) < len(every) else ()
    return replace(found, notes=notes).checked()


@lru_cache(maxsize=1)
def every_measured_rise(measurements: Measurements, in_semitones: bool) -> Rises:
    """Some may have no vowel onset or no interval."""
    found = [token for token in measurements.tokens if token.landmarks]

    speakers, speaker = levels_of([token.speaker for token in found])
    conditions = {
        name: levels_of([str(token.context[at]) for token in found])
        for at, name in enumerate(Context._fields)
    }
    numbers = np.reshape([token.numbers for token in found], (-1, 6)).T.copy()
    rises = Rises(
        f"{RECORDINGS} (tone {measurements.selection.tones_text()})",
        numbers[:3],
        numbers[3:],
        speaker,
        speakers,
        conditions={name: one for name, one in conditions.items() if len(one[0]) <= MOST_LEVELS},
        heights_hz=np.reshape([token.heights_hz for token in found], (-1, 2)).T,
    )
    return rises.with_semitones() if in_semitones else rises


def is_condition(header: str, picked: Collection[str]) -> bool:
    return header_key(header) in _USUAL_CONDITIONS | {header_key(name) for name in picked}
