"""What alignment studies report: the landmarks' means, and how they change with duration."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.arrays import Floats, Indices
from core.contours.description.rises import Rises
from core.contours.description.spread import (
    FEWEST_SPEAKERS,
    mean_of,
    members,
    said_of,
    standard_errors,
    t_interval,
)
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, rounded

FEWEST_TOKENS = 5
"""For one speaker's line."""
REGRESSED = ("L", "H", "M", "Slope")
_PER_MS = 100
ALL = "all"


@dataclass(frozen=True)
class AlignmentSettings:
    by: str | None = None


@dataclass(frozen=True)
class Line:
    """A measure against the syllable's duration. NaN where there are too few tokens."""

    slope: float
    low: float
    high: float
    through: tuple[float, float]
    """The mean duration and the mean value."""
    speakers: int
    """Who have a line of their own."""


@dataclass(frozen=True, eq=False)
class Alignment:
    rises: Rises
    by: str | None

    @cached_property
    def measures(self) -> dict[str, tuple[str, Floats]]:
        """Each one's unit, and its value in every token."""
        rises = self.rises
        syllable, onset, interval = rises.durations_ms
        low, high, size = rises.observed
        found = {"Syllable": ("ms", syllable)}
        if (interval != syllable).any():
            found["Interval"] = "ms", interval
        found |= {"L": ("ms", low), "H": ("ms", high)}
        if onset.any():
            found["Peak delay"] = "ms", high - onset
        found["H past the syllable"] = "ms", high - syllable
        if rises.heights_hz is not None:
            found |= {
                "F0 at L": ("Hz", rises.heights_hz[0]),
                "F0 at H": ("Hz", rises.heights_hz[1]),
            }
        found["M"] = rises.unit("Hz"), size
        found["Slope"] = rises.unit("Hz/s"), 1000 * size / np.where(high > low, high - low, np.nan)
        return found

    @cached_property
    def groups(self) -> dict[str, Indices]:
        if self.by is None:
            return {ALL: np.arange(len(self.rises))}
        levels, codes = self.rises.divisions[self.by]
        return {level or "(empty)": np.flatnonzero(codes == at) for at, level in enumerate(levels)}

    @cached_property
    def lines(self) -> dict[str, dict[str, Line]]:
        """For each group, and each of the `REGRESSED`."""
        durations = self.rises.durations_ms[0]
        return {
            level: {
                name: fit_line(durations[own], self.measures[name][1][own], self.rises.speaker[own])
                for name in REGRESSED
            }
            for level, own in self.groups.items()
        }

    def sentence(self) -> str:
        """Of all the tokens together."""
        alignment = alignment_of(self.rises, None)
        lines = alignment.lines[ALL]
        if np.isnan(lines["L"].low):
            return f"No speaker has the {FEWEST_TOKENS} tokens that a line on duration needs."
        changes = []
        for name, line in lines.items():
            slope, low, high = (rounded(_PER_MS * one) for one in (line.slope, line.low, line.high))
            called = "the slope" if name == "Slope" else name
            changes.append(f"{called} by {slope} {self.measures[name][0]} ({low} to {high})")
        speakers = lines["L"].speakers
        said = f"a syllable that is {_PER_MS} ms longer changes {listed(changes)}."
        return (
            f"Within a speaker, {said}" if speakers >= FEWEST_SPEAKERS else said_of(speakers, said)
        )

    def method(self) -> str:
        return (
            f"For alignment, each speaker with at least {FEWEST_TOKENS} tokens was given "
            "least-squares lines on the syllable's duration, and their slopes were averaged. The "
            "95% intervals are t intervals over the speakers where there are three or more. "
            "Otherwise they are over tokens (HC3), and describe only those who spoke."
        )

    def means_sheet(self) -> Sheet:
        header = [*self._by_header, "speaker", "tokens"]
        for name, (unit, _) in self.measures.items():
            header += [f"{name} ({unit}), mean", f"{name} ({unit}), SD"]
        rows = [[*names, *summary.ravel().tolist()] for names, summary in self._summaries]
        return Sheet(header, rows)

    def means_table(self) -> Sheet:
        header = [*map(str.capitalize, self._by_header), "Speaker", "Tokens"]
        header += [f"{name} ({unit})" for name, (unit, _) in self.measures.items()]
        rows = [
            [*map(str, names), *(_with_sd(mean, sd) for mean, sd in summary)]
            for names, summary in self._summaries
        ]
        return Sheet(header, rows)

    def lines_sheet(self) -> Sheet:
        header = [*self._by_header, "measure", "per_100_ms", "low", "high", "unit", "speakers"]
        rows: list[list[Cell]] = [
            [
                *([level] if self.by else []),
                name,
                *(_PER_MS * one for one in (line.slope, line.low, line.high)),
                self.measures[name][0],
                line.speakers,
            ]
            for level, lines in self.lines.items()
            for name, line in lines.items()
        ]
        return Sheet(header, rows)

    def lines_table(self) -> Sheet:
        header = [*map(str.capitalize, self._by_header), "Measure", f"Change per {_PER_MS} ms"]
        rows = []
        for *names, slope, low, high, unit, speakers in self.lines_sheet().rows:
            ends = [rounded(float(end)) for end in (low, high)]
            interval = " to ".join(ends) if all(ends) else ""
            rows.append([*names, rounded(float(slope)), interval, unit, str(speakers)])
        return Sheet([*header, "95% interval", "Unit", "Speakers"], rows)

    def summary(self) -> str:
        speakers = counted(len(self.rises.speakers), "speaker")
        tokens = counted(len(self.rises), "token")
        return f"{tokens} from {speakers}. Times are from the syllable's start."

    @property
    def _by_header(self) -> list[str]:
        return [self.by.replace("_", " ")] if self.by else []

    @cached_property
    def _summaries(self) -> list[tuple[list[Cell], Floats]]:
        """Each row's names, and its (measures, 2) means and SDs. `ALL` is over speakers."""
        values = np.array([own for _, own in self.measures.values()]).T
        found: list[tuple[list[Cell], Floats]] = []
        for level, tokens in self.groups.items():
            group: list[Cell] = [level] if self.by else []
            who = self.rises.speaker[tokens]
            own = [
                (
                    [*group, self.rises.speakers[who[part[0]]], len(part)],
                    _described(values[tokens[part]]),
                )
                for part in members(who)
            ]
            if len(own) > 1:
                means = np.array([summary[:, 0] for _, summary in own])
                found.append(([*group, ALL, len(tokens)], _described(means)))
            found += own
        return found


@lru_cache(maxsize=2)
def alignment_of(rises: Rises, by: str | None) -> Alignment:
    """A condition that these rises lack is passed over."""
    return Alignment(rises, by if by in rises.divisions and by != "speaker" else None)


def fit_line(durations: Floats, values: Floats, speaker: Indices) -> Line:
    known = np.flatnonzero(~np.isnan(values))
    own = [known[part] for part in members(speaker[known])]
    own = [part for part in own if len(part) >= FEWEST_TOKENS and np.ptp(durations[part])]
    if not own:
        return Line(np.nan, np.nan, np.nan, (np.nan, np.nan), 0)
    slopes, variances = np.transpose(
        [_least_squares(durations[part], values[part]) for part in own]
    )
    if len(own) >= FEWEST_SPEAKERS:
        ends = t_interval(slopes.mean(), slopes.var(ddof=1) / len(own), len(own) - 1)
    else:
        ends = t_interval(slopes.mean(), variances.sum() / len(own) ** 2, min(map(len, own)) - 2)
    centre, level = np.mean([(durations[part].mean(), values[part].mean()) for part in own], axis=0)
    return Line(float(slopes.mean()), float(ends[0]), float(ends[1]), (centre, level), len(own))


def _least_squares(durations: Floats, values: Floats) -> tuple[float, float]:
    """The slope and its variance (HC3), which allows for more scatter in longer syllables."""
    centred = durations - durations.mean()
    weights = centred / (centred @ centred)
    slope = float(weights @ values)
    residuals = values - values.mean() - slope * centred
    leverage = np.minimum(1 / len(values) + weights * centred, 1 - 1e-9)
    return slope, float(np.sum((weights * residuals / (1 - leverage)) ** 2))


def _described(values: Floats) -> Floats:
    counts = np.sum(~np.isnan(values), axis=0)
    return np.transpose([mean_of(values), standard_errors(values) * np.sqrt(counts)])


def _with_sd(mean: float, sd: float) -> str:
    return f"{rounded(mean)} ({rounded(sd)})" if rounded(sd) else rounded(mean)
