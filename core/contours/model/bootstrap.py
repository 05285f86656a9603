"""Refits to resampled data, and the intervals that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, stdtrit

from core.arrays import Floats, Indices
from core.contours.description.rises import Rises
from core.contours.description.spread import FEWEST_SPEAKERS
from core.contours.model.estimates import ContourSettings, Optimum
from core.contours.model.estimation import sample_of
from core.contours.model.likelihood import Sample, best_of, settle
from core.contours.model.parameter_ranges import SUPPLEMENTS, ranges_for
from core.progress import Progress, Update

_BLOCKS = 20
"""With one or two speakers, the jackknife leaves out so many sets of tokens in turn."""
_CLOSE_ENOUGH = 3e-3
"""Far within a refit's sampling error."""


def prepare() -> None:
    """Load the compiled likelihood. Importing this module has loaded the rest."""
    token = np.ones((3, 1))
    sample = Sample(token, token, np.zeros(1, dtype=np.int64))
    start = (np.ones(7), np.ones(1))
    sample.misfit(*start, np.eye(3))
    settle(sample, start, SUPPLEMENTS)


def refit(
    rises: Rises,
    settings: ContourSettings,
    optimum: Optimum,
    over_speakers: bool,
    stream: Sequence[int],
    resamples: range,
    progress: Progress,
) -> Floats:
    """(resamples, 7 + factors). A resample's seed is its number and the `stream`."""
    whole = sample_of(rises, pooled=False)
    ranges, limits = ranges_for(rises, settings)
    own = [np.flatnonzero(whole.speaker == speaker) for speaker in range(len(rises.speakers))]
    # Far out on a plateau there is no slope to follow, so a refit also starts from further in.
    starts = [optimum.parameters]
    if ranges.reached(optimum.parameters).any():
        starts.append(ranges.parameters(np.clip(ranges.unit(optimum.parameters), 0.25, 0.75)))
    refits: list[Floats] = []
    for number in resamples:
        progress(Update(len(refits) / len(resamples)))
        random = np.random.default_rng([settings.seed, number, *stream])
        drawn: Indices = np.arange(len(own))
        if over_speakers:
            drawn = random.choice(drawn, len(own))
            tokens = [own[speaker] for speaker in drawn]
        else:
            tokens = [random.choice(rows, len(rows)) for rows in own]
        # A speaker who is drawn twice counts as two.
        speaker = np.repeat(np.arange(len(own)), [len(rows) for rows in tokens])
        sample = replace(
            whole.take(np.concatenate(tokens)),
            speaker=np.zeros_like(speaker) if settings.pooled else speaker,
        )
        factors = optimum.factors if settings.pooled else optimum.factors[drawn]
        factors = factors / np.exp(np.log(factors).mean())
        found = best_of(settle(sample, (start, factors), limits, _CLOSE_ENOUGH) for start in starts)
        refits.append(np.r_[found.parameters, found.factors])
    return np.array(refits)


def jackknife(
    rises: Rises, settings: ContourSettings, optimum: Optimum, progress: Progress
) -> Floats:
    """(speakers, 7), without each in turn."""
    _, limits = ranges_for(rises, settings)
    return np.array(
        [
            settle(part, (optimum.parameters, part.first_factors()), limits).parameters
            for part in jackknife_parts(rises, settings, progress)
        ]
    )


def jackknife_parts(
    rises: Rises, settings: ContourSettings, progress: Progress
) -> Iterator[Sample]:
    """The sample less each speaker in turn, or less each set of tokens."""
    whole = sample_of(rises, pooled=False)
    units = whole.speaker
    if len(rises.speakers) < FEWEST_SPEAKERS:
        units = np.random.default_rng(settings.seed).permutation(len(rises)) % _BLOCKS
    for unit in range(count := units.max() + 1):
        progress(Update(unit / count))
        yield whole.without(units == unit, settings.pooled)


def intervals(units: int, refits: Floats, _progress: Progress) -> Floats:
    """(2, columns): 95% percentile intervals, from resamples of so many speakers or tokens.

    Plain percentiles are too narrow with few speakers, so they are expanded as a t interval is.
    """
    tail = ndtr(np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.025))
    return np.quantile(refits, [tail, 1 - tail], axis=0)
