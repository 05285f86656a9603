"""Refits to resampled data, and the intervals that they give."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, stdtrit

from core.arrays import Floats, Indices
from core.contours.model.estimation import sample_of
from core.contours.model.likelihood import Sample, best_of, evaluate, settle
from core.contours.model.ranges import ranges_from_data
from core.contours.result import Optimum, Settings
from core.contours.rises import Rises
from core.progress import Progress, Update

_CLOSE_ENOUGH = 3e-3
"""Far within a refit's sampling error."""


def prepare() -> None:
    """Load the compiled likelihood. Importing this module has loaded the rest."""
    token = np.ones((3, 1))
    Sample(token, token, np.zeros(1, dtype=np.int64)).misfit(np.ones(7), np.ones(1), np.eye(3))


def refit(
    rises: Rises,
    settings: Settings,
    optimum: Optimum,
    over_speakers: bool,
    resamples: range,
    progress: Progress,
) -> Floats:
    """(resamples, 7 + factors). A resample's number is its seed, whichever process draws it."""
    whole, (ranges, limits) = sample_of(rises, pooled=False), ranges_from_data(rises)
    own = [np.flatnonzero(whole.speaker == speaker) for speaker in range(len(rises.speakers))]
    # Far out on a plateau there is no slope to follow, so a refit also starts from further in.
    starts = [optimum.parameters]
    if ranges.reached(optimum.parameters).any():
        starts.append(ranges.parameters(np.clip(ranges.unit(optimum.parameters), 0.25, 0.75)))
    refits: list[Floats] = []
    for number in resamples:
        progress(Update(len(refits) / len(resamples)))
        random = np.random.default_rng([settings.seed, number])
        drawn: Indices = np.arange(len(own))
        if over_speakers:
            drawn = random.choice(drawn, len(own))
            tokens = [own[speaker] for speaker in drawn]
        else:
            tokens = [random.choice(rows, len(rows)) for rows in own]
        # A speaker who is drawn twice counts as two.
        speaker = np.repeat(np.arange(len(own)), [len(rows) for rows in tokens])
        sample = replace(
            whole.take(np.concatenate(tokens)), speaker=speaker * (not settings.pooled)
        )
        factors = optimum.factors if settings.pooled else optimum.factors[drawn]
        factors = factors / np.exp(np.log(factors).mean())
        found = best_of(
            settle(sample, evaluate(sample, start, factors), limits, _CLOSE_ENOUGH)
            for start in starts
        )
        refits.append(np.r_[found.parameters, found.factors])
    return np.array(refits)


def intervals(rises: Rises, over_speakers: bool, refits: Floats, _progress: Progress) -> Floats:
    """(2, 7 + factors): 95% percentile intervals. An end on the search's limit is NaN.

    Plain percentiles are too narrow with few speakers, so they are expanded as a t interval is.
    """
    units = len(rises.speakers) if over_speakers else len(rises)
    tail = ndtr(np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.025))
    ends = np.quantile(refits, [tail, 1 - tail], axis=0)
    _, limits = ranges_from_data(rises)
    ends[:, :7][limits.reached(ends[:, :7])] = np.nan
    if over_speakers:
        ends[:, 7:] = np.nan  # a resample's factors belong to other speakers
    return ends
