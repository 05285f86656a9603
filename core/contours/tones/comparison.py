"""The difference between two curves, with a band that holds along the whole of it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Mask
from core.contours.description.spread import (
    ALPHA,
    FEWEST_SPEAKERS,
    SPEAKERS_TO_RESAMPLE,
    mean_of,
    means_by,
    standard_errors,
    t_quantiles,
)
from core.contours.tones.chart import Chart, CurveName, errors_over_tokens
from core.contours.tones.tracks import Scale
from core.tables.output import Sheet
from core.wording import counted, listed, rounded

RESAMPLES = 1000
_UNITS = {Scale.HERTZ: "Hz", Scale.SEMITONES: "semitones", Scale.Z: "SDs", Scale.CHAO: "levels"}


@dataclass(frozen=True, eq=False)
class Difference:
    first: CurveName
    second: CurveName
    scale: Scale
    band: Floats
    """(3, steps): the second less the first, and the two ends of a simultaneous 95% band."""
    speakers: tuple[int, ...]
    """How many said both, or how many said each. Empty if the tokens are the unit."""

    @property
    def percents(self) -> Floats:
        return np.linspace(0, 100, self.band.shape[1])

    @property
    def title(self) -> str:
        return f"Difference: {self.second.text()} less {self.first.text()}"

    def sentence(self) -> str:
        gap, low, high = self.band
        if np.isnan(low).all():
            return "There are too few tokens to compare these two."
        found = []
        for word, is_clear in (("higher", low > 0), ("lower", high < 0)):
            if is_clear.any():
                most = f"{rounded(np.abs(gap[is_clear]).max())} {_UNITS[self.scale]}"
                found.append(f"{word}, by up to {most}, {self._where(is_clear)}")
        said = ", and ".join(found) or "nowhere clearly higher or lower"
        return f"Against {self.first.text()}, {self.second.text()} is {said}. {self.method()}"

    def method(self) -> str:
        match self.speakers:
            case (both,):
                over = f"the {counted(both, 'speaker')} who said both"
            case (first, second):
                over = f"two groups of {first} and {second} speakers"
            case _:
                over = "tokens, so it describes only those who spoke"
        return f"The 95% band holds along the whole curve at once. It is over {over}."

    def sheet(self) -> Sheet:
        rows = np.vstack([self.percents, self.band]).T.tolist()
        return Sheet(["time_percent", f"difference_{self.scale}", "low", "high"], rows)

    def _where(self, is_clear: Mask) -> str:
        if is_clear.all():
            return "throughout"
        edges = np.flatnonzero(np.diff(is_clear, prepend=False, append=False)).reshape(-1, 2)
        spans = (self.percents[[first, last - 1]] for first, last in edges)
        said = [f"at {a:.0f}%" if a == b else f"from {a:.0f}% to {b:.0f}%" for a, b in spans]
        return f"{listed(said)} of its duration"


@lru_cache(maxsize=1)
def difference(chart: Chart, first: CurveName, second: CurveName) -> Difference:
    tracks = chart.tracks
    tokens = [chart.curves[name].tokens for name in (first, second)]
    who = [tracks.speakers.codes[own] for own in tokens]
    values = [tracks.scales[chart.scale][own] for own in tokens]
    means = list(map(means_by, who, values, strict=True))
    _, in_first, in_second = np.intersect1d(
        np.unique(who[0]), np.unique(who[1]), return_indices=True
    )
    samples = [-means[0], means[1]]
    if len(in_first) >= FEWEST_SPEAKERS:
        samples = [means[1][in_second] - means[0][in_first]]
    gap = np.sum([mean_of(sample) for sample in samples], axis=0)
    speakers = tuple(map(len, samples))
    if min(speakers) >= FEWEST_SPEAKERS:
        errors = np.array([standard_errors(sample) for sample in samples])
        freedoms = np.array([np.sum(~np.isnan(sample), axis=0) - 1 for sample in samples])
    else:
        both = list(map(errors_over_tokens, who, values, strict=True))
        errors = np.array([own for own, _ in both])
        freedoms = np.array([own for _, own in both])
        speakers = ()
    freedoms = freedoms.min(axis=0)
    # Bonferroni's, since resamples of a few speakers are too much alike.
    critical = t_quantiles(freedoms, ALPHA / tracks.steps)
    if min(speakers, default=0) >= SPEAKERS_TO_RESAMPLE:
        is_whole = freedoms + 1 >= SPEAKERS_TO_RESAMPLE
        if is_whole.any():
            resampled = _resampled([sample[:, is_whole] for sample in samples], is_whole.mean())
            critical[is_whole] = np.minimum(critical[is_whole], resampled)
    half = critical * np.sqrt(np.sum(errors**2, axis=0))
    return Difference(first, second, chart.scale, np.array([gap, gap - half, gap + half]), speakers)


def _resampled(samples: list[Floats], share_of_steps: float) -> float:
    """The quantile of the largest standardised deviation in each resample of speakers."""
    random = np.random.default_rng(1)
    deviations = np.zeros((RESAMPLES, samples[0].shape[1]))
    variances = np.zeros_like(deviations)
    for sample in samples:
        is_known = ~np.isnan(sample)
        centred = np.nan_to_num(sample - mean_of(sample))
        times_drawn = random.multinomial(len(sample), [1 / len(sample)] * len(sample), RESAMPLES)
        counts = np.maximum(times_drawn @ is_known, 2)
        means = times_drawn @ centred / counts
        deviations += means
        variances += (times_drawn @ centred**2 / counts - means**2) / (counts - 1)
    largest = np.max(np.abs(deviations) / np.sqrt(np.maximum(variances, 1e-300)), axis=1)
    return float(np.quantile(largest, 1 - ALPHA * share_of_steps))
