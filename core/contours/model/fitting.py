"""The job of fitting the constraint model: the estimate, its intervals, rivals and groups."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats, Mask
from core.contours.description.rises import Rises
from core.contours.description.spread import (
    FEWEST_SPEAKERS,
    SPEAKERS_TO_RESAMPLE,
    jackknife_variance,
    t_interval,
)
from core.contours.model.differences import differences
from core.contours.model.estimates import (
    ContourFit,
    ContourSettings,
    estimates_of,
)
from core.contours.model.parameter_ranges import from_search_scale, on_search_scale, ranges_for
from core.errors import InputError
from core.pool import ChildModule, InProcess, Pool
from core.progress import Progress, Update, within

if TYPE_CHECKING:
    from core.contours.model import bootstrap, comparison, estimation, outlook
else:
    bootstrap = ChildModule("core.contours.model.bootstrap")
    comparison = ChildModule("core.contours.model.comparison")
    estimation = ChildModule("core.contours.model.estimation")
    outlook = ChildModule("core.contours.model.outlook")

_ANCHORS = [0, 1]
_THEIR_WEIGHTS = [6, 5]
"""Places in `PARAMETERS`."""


def warm_up(pool: Pool) -> None:
    """Have the model load, or compile, while the user is still looking at the tokens."""
    pool.warm_up(bootstrap.prepare)


def fit_contours(
    rises: Rises, settings: ContourSettings, pool: Pool, progress: Progress
) -> ContourFit:
    if settings.as_supplement and rises.in_semitones:
        raise InputError(
            "The supplement's ranges are in Hz, so they cannot be used with semitones."
        )
    if settings.by is None:
        return _fit_with_rivals(rises, settings, pool, progress)
    groups = {}
    unfitted = []
    for level, own in rises.divided(settings.by).items():
        try:
            groups[level] = own.checked()
        except InputError as error:
            unfitted.append(str(error))
    if len(groups) < 2:
        raise InputError(f"Fewer than two groups can be fitted. {unfitted[0]}")
    whole = _fit_with_rivals(rises, settings, pool, within(progress, 0, 0.4, ""))
    # Groups of the same speakers share a stream, so that each resample draws the same ones in all.
    kinds = [
        g.speakers if len(g.speakers) >= SPEAKERS_TO_RESAMPLE else name
        for name, g in groups.items()
    ]
    tasks = [
        partial(_fit_alone, own, settings, (1 + kinds.index(kind),))
        for own, kind in zip(groups.values(), kinds, strict=True)
    ]
    fits = dict(zip(groups, pool.run_all(tasks, _quietly(progress)), strict=True))
    return replace(whole, groups=fits, differences=differences(fits), unfitted=tuple(unfitted))


def _fit_with_rivals(
    rises: Rises, settings: ContourSettings, pool: Pool, progress: Progress
) -> ContourFit:
    fit = _fit(rises, settings, (), pool, within(progress, 0, 0.7, ""))
    models, leader = pool.run(
        partial(comparison.compare, rises, settings, fit.estimation.optimum),
        within(progress, 0.7, 0.8, "Fitting the rivals"),
    )
    fit = replace(fit, models=models, leader=leader)
    if fit.is_settled or not settings.resamples:
        return fit
    task = partial(outlook.what_would_settle, rises, fit.estimation.optimum, settings.seed)
    stage = within(progress, 0.8, 1, "Simulating what would settle the model")
    return replace(fit, outlook=pool.run(task, stage))


def _fit(
    rises: Rises, settings: ContourSettings, stream: Sequence[int], pool: Pool, progress: Progress
) -> ContourFit:
    share = 0.5 if settings.resamples else 1
    found = pool.run(
        partial(estimation.estimate, rises, settings),
        within(progress, 0, share, "Finding starting values"),
    )
    values = np.r_[found.optimum.parameters, found.optimum.factors]
    ends = np.full((2, len(values)), np.nan)
    fit = ContourFit(
        rises, settings, found, (), (), len(rises.speakers) >= FEWEST_SPEAKERS, ends[:0]
    )
    if settings.resamples:
        stage = within(progress, share, 1, "Resampling for the intervals")
        fit = replace(fit, refits=_refits(fit, stream, pool, stage))
        ends = _interval_ends(fit, pool)
    values[np.flatnonzero(_has_no_value(found.open_ends))] = np.nan
    estimates = estimates_of(values, ends)
    factors = estimates[7:] if len(found.optimum.factors) > 1 else ()
    return replace(fit, estimates=estimates[:7], factors=factors)


def _has_no_value(open_ends: Mask) -> Mask:
    """An anchor that may have any weight may also lie anywhere."""
    is_loose = open_ends.any(axis=0)
    is_loose[_ANCHORS] |= is_loose[_THEIR_WEIGHTS]
    return is_loose


def _refits(fit: ContourFit, stream: Sequence[int], pool: Pool, progress: Progress) -> Floats:
    settings = fit.settings
    data = fit.rises, settings, fit.estimation.optimum
    if fit.is_jackknifed:
        return pool.run(partial(bootstrap.jackknife, *data), progress)
    refit = partial(bootstrap.refit, *data, fit.over_speakers, stream)
    shares = np.linspace(0, settings.resamples, min(pool.size, settings.resamples) + 1)
    tasks = [partial(refit, range(*pair)) for pair in pairwise(shares.astype(int))]
    return np.concatenate(pool.run_all(tasks, progress))


def _interval_ends(fit: ContourFit, pool: Pool) -> Floats:
    """(2, 7 + factors), with NaN for an end that is open."""
    optimum = fit.estimation.optimum
    ends = np.full((2, 7 + len(optimum.factors)), np.nan)
    if fit.is_jackknifed:
        variance = jackknife_variance(on_search_scale(fit.refits))
        centre = on_search_scale(optimum.parameters)
        ends[:, :7] = from_search_scale(t_interval(centre, variance, fit.units - 1))
    else:
        # A resample's factors belong to other speakers.
        own = slice(7) if fit.over_speakers else slice(None)
        ends[:, own] = pool.run(partial(bootstrap.intervals, fit.units, fit.refits[:, own]))
    ends[:, :7][ranges_for(fit.rises, fit.settings)[1].reached(ends[:, :7])] = np.nan
    return ends


def _fit_alone(
    rises: Rises, settings: ContourSettings, stream: Sequence[int], progress: Progress
) -> ContourFit:
    return _fit(rises, settings, stream, InProcess(), progress)


def _quietly(progress: Progress) -> Progress:
    """The groups' searches are not drawn."""
    shown = within(progress, 0.4, 1, "Fitting each group")
    return lambda update: shown(Update(update.fraction))
