"""Each tone's mean curve with its band, in which every speaker counts alike."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from core.contours.description.spread import (
    FEWEST_SPEAKERS,
    mean_of,
    means_by,
    members,
    said_of,
    standard_errors,
    t_quantiles,
)
from core.contours.tones.tracks import USUAL_STEPS, Scale, Tracks
from core.tables.output import Cell, Sheet
from core.wording import listed, rounded

MOST_PANELS = 12
_LEAST_TURN = 0.5
"""In Chao's levels. A smaller one is no turning point."""
_LETTERS = str.maketrans("12345", "˩˨˧˦˥")
_FEWEST_TOKENS = 5
"""For a Chao value in a sentence."""
_RARE_TOKENS = 10
_RARE_SHARE = 0.02
"""A tone under both is often a slip in a label. It is listed, but not drawn."""
AXIS_LABELS = {
    Scale.HERTZ: "F0 (Hz)",
    Scale.SEMITONES: "F0 (semitones from the speaker's mean)",
    Scale.Z: "F0 (z-score of log F0)",
    Scale.CHAO: "F0 (Chao's five levels, T)",
}


class CurveName(NamedTuple):
    tone: str
    level: str | None = None
    """Of the speaker or condition that divides the chart."""

    def text(self) -> str:
        return f"tone {self.tone}" if self.level is None else f"tone {self.tone} in {self.level}"


@dataclass(frozen=True)
class ToneSettings:
    scale: Scale = Scale.SEMITONES
    in_real_time: bool = False
    by: str | None = None
    steps: int = USUAL_STEPS
    compared: tuple[CurveName, CurveName] | None = None


@dataclass(frozen=True, eq=False)
class ToneCurve:
    tokens: Indices
    speakers: int
    duration_ms: float
    band: Floats
    """(3, steps): the mean, and the two ends of its 95% interval."""
    levels: Floats
    """The mean on Chao's scale."""


@dataclass(frozen=True, eq=False)
class Chart:
    tracks: Tracks
    scale: Scale
    in_real_time: bool
    by: str | None
    curves: dict[CurveName, ToneCurve]

    def times(self, curve: ToneCurve) -> Floats:
        return np.linspace(0, curve.duration_ms if self.in_real_time else 100, self.tracks.steps)

    @property
    def time_label(self) -> str:
        return "Time (ms, of the mean duration)" if self.in_real_time else "Normalised time (%)"

    def chao(self, curve: ToneCurve) -> str:
        """A lone tone would fill the five levels, whatever it was."""
        return chao_value(curve.levels) if len(self.tracks.tones.levels) > 1 else ""

    @property
    def rare_tones(self) -> list[str]:
        levels, codes = self.tracks.tones
        is_rare = np.bincount(codes) < min(_RARE_TOKENS, _RARE_SHARE * len(codes))
        return [levels[code] for code in np.flatnonzero(is_rare)]

    @cached_property
    def drawn(self) -> dict[CurveName, ToneCurve]:
        rare = self.rare_tones
        common = {name: curve for name, curve in self.curves.items() if name.tone not in rare}
        levels = list(dict.fromkeys(name.level for name in common))[:MOST_PANELS]
        return {name: curve for name, curve in common.items() if name.level in levels}

    def bands_sentence(self) -> str:
        few = [name for name, one in self.drawn.items() if one.speakers < FEWEST_SPEAKERS]
        over_tokens = "over tokens, and describe only those who spoke"
        if len(few) == len(self.drawn):
            return f"The 95% bands are {over_tokens}."
        said = "Every speaker counts alike, and the 95% bands are over speakers."
        if few:
            said += f" For {listed([name.text() for name in few], 4)} they are {over_tokens}."
        return said

    def limit_sentence(self) -> str:
        said = []
        if (count := len({name.level for name in self.curves})) > MOST_PANELS:
            said.append(f"Only the first {MOST_PANELS} of the {count} panels are drawn.")
        if rare := self.rare_tones:
            said.append(f"Too rare to draw: {listed([f'tone {tone}' for tone in rare])}.")
        return " ".join([*said, "The table has them all."]) if said else ""

    def table(self) -> Sheet:
        header = ["Tone", "Chao value", "Tokens", "Speakers", "Duration (ms)"]
        header += [f"First step ({self.scale})", f"Last step ({self.scale})"]
        rows = [
            [
                name.tone,
                f"{self.chao(curve)} {self.chao(curve).translate(_LETTERS)}".strip(),
                f"{len(curve.tokens):,}",
                f"{curve.speakers:,}",
                rounded(curve.duration_ms),
                *map(rounded, curve.band[0, [0, -1]]),
            ]
            for name, curve in self.curves.items()
        ]
        if self.by is None:
            return Sheet(header, rows)
        levels = (str(name.level) for name in self.curves)
        return Sheet(
            [self.by.capitalize(), *header],
            [[level, *row] for level, row in zip(levels, rows, strict=True)],
        )

    def sheet(self) -> Sheet:
        scale = self.scale
        header = ["tone", "step", str(scale), f"{scale}_low", f"{scale}_high", "T", "chao"]
        rows: list[list[Cell]] = []
        for name, curve in self.curves.items():
            group = [] if name.level is None else [name.level]
            for step, values in enumerate(np.vstack([curve.band, curve.levels]).T.tolist(), 1):
                rows.append([name.tone, step, *values, self.chao(curve), *group])
        if scale is Scale.CHAO:
            header[2] = "mean"
        return Sheet([*header, self.by] if self.by else header, rows)


@lru_cache(maxsize=4)
def chart_of(tracks: Tracks, scale: Scale, in_real_time: bool, by: str | None) -> Chart:
    """A choice that these tracks cannot meet is passed over."""
    division = tracks.divisions.get(by or "")
    codes = tracks.tones.codes
    if division:
        codes = codes + len(tracks.tones.levels) * division.codes
    curves = {}
    for own in members(codes):
        level = (division.levels[division.codes[own[0]]] or "(none)") if division else None
        name = CurveName(tracks.tones.levels[tracks.tones.codes[own[0]]], level)
        curves[name] = _curve(tracks, own, scale)
    return Chart(
        tracks, scale, in_real_time and tracks.has_real_time, by if division else None, curves
    )


def headline(tracks: Tracks) -> str:
    chart = chart_of(tracks, Scale.CHAO, False, None)
    values = [
        f"{chart.chao(curve)} for {name.text()}"
        for name, curve in chart.drawn.items()
        if chart.chao(curve) and len(curve.tokens) >= _FEWEST_TOKENS
    ]
    if not values:
        return "Chao values need at least two tones, and five tokens of a tone."
    said = f"The mean curves suggest the Chao values {listed(values)}."
    return said_of(len(tracks.speakers.levels), said)


def chao_value(levels: Floats) -> str:
    """The level of the start, of any turning point and of the end, each rounded up."""
    known = levels[~np.isnan(levels)]
    if len(known) < 2:
        return ""
    start, *turns, end = np.clip(np.ceil(np.round(_corners(known), 9)), 1, 5).astype(int).tolist()
    digits = [start]
    for turn, following in zip(turns, [*turns, end][1:], strict=True):
        if turn not in (digits[-1], following):
            digits.append(turn)
    return "".join(map(str, [*digits, end]))


def _curve(tracks: Tracks, tokens: Indices, scale: Scale) -> ToneCurve:
    who = tracks.speakers.codes[tokens]
    values = tracks.scales[scale][tokens]
    by_speaker = means_by(who, values)
    mean = mean_of(by_speaker)
    if len(by_speaker) >= FEWEST_SPEAKERS:
        errors = standard_errors(by_speaker)
        freedoms = np.sum(~np.isnan(by_speaker), axis=0) - 1
    else:
        errors, freedoms = errors_over_tokens(who, values)
    half = errors * t_quantiles(freedoms)
    return ToneCurve(
        tokens,
        len(by_speaker),
        float(mean_of(means_by(who, tracks.durations_ms[tokens]))),
        np.array([mean, mean - half, mean + half]),
        mean_of(means_by(who, tracks.scales[Scale.CHAO][tokens])),
    )


def errors_over_tokens(who: Indices, values: Floats) -> tuple[Floats, Indices]:
    """The standard errors of the mean of these speakers' means, and their degrees of freedom."""
    own = [values[tokens] for tokens in members(who)]
    errors = np.sqrt(sum(standard_errors(one) ** 2 for one in own)) / len(own)
    return errors, np.min([np.sum(~np.isnan(one), axis=0) for one in own], axis=0) - 1


def _corners(values: Floats) -> list[float]:
    """The ends, and each extreme that lies well beyond both sides of it."""
    corners = [values[0], values[-1]]
    beyond = np.maximum(values - max(corners), min(corners) - values)
    turn = int(beyond.argmax())
    if beyond[turn] < _LEAST_TURN:
        return corners
    return [*_corners(values[: turn + 1])[:-1], *_corners(values[turn:])]
