"""The job of fitting the constraint model: the estimate, then its intervals."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.contours.result import ContourFit, Estimate, Settings
from core.contours.rises import Rises
from core.pool import ChildModule, Pool
from core.progress import Progress, within

if TYPE_CHECKING:
    from core.contours.model import bootstrap, estimation
else:
    bootstrap = ChildModule("core.contours.model.bootstrap")
    estimation = ChildModule("core.contours.model.estimation")

SPEAKERS_TO_RESAMPLE = 8


def warm_up(pool: Pool) -> None:
    """Have the model load, or compile, while the user is still looking at the tokens."""
    pool.warm_up(bootstrap.prepare)


def fit_contours(rises: Rises, settings: Settings, pool: Pool, progress: Progress) -> ContourFit:
    share = 0.2 if settings.resamples else 1
    found = pool.run(
        partial(estimation.estimate, rises, settings),
        within(progress, 0, share, "Finding starting values"),
    )
    values = np.r_[found.optimum.parameters, found.optimum.factors]
    ends = np.full((2, len(values)), np.nan)
    over_speakers = len(rises.speakers) >= SPEAKERS_TO_RESAMPLE
    if settings.resamples:
        refit = partial(bootstrap.refit, rises, settings, found.optimum, over_speakers)
        count = min(pool.size, settings.resamples)
        refits = pool.run_all(
            [partial(refit, range(first, settings.resamples, count)) for first in range(count)],
            within(progress, share, 1, "Resampling for the intervals"),
        )
        ends = pool.run(partial(bootstrap.intervals, rises, over_speakers, np.concatenate(refits)))
    loose = np.flatnonzero(found.open_ends.any(axis=0))
    values[loose] = ends[:, loose] = np.nan
    estimates = [Estimate(*map(float, three)) for three in zip(values, *ends, strict=True)]
    factors = estimates[7:] if len(found.optimum.factors) > 1 else []
    return ContourFit(rises, settings, found, tuple(estimates[:7]), tuple(factors), over_speakers)
