"""The job of fitting the constraint model: the estimate, its intervals, and any groups."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.model.estimates import ContourFit, ContourSettings, ParameterEstimate
from core.contours.model.parameter_ranges import ranges_for
from core.errors import InputError
from core.pool import ChildModule, InProcess, Pool
from core.progress import Progress, Update, within

if TYPE_CHECKING:
    from core.contours.model import bootstrap, estimation
else:
    bootstrap = ChildModule("core.contours.model.bootstrap")
    estimation = ChildModule("core.contours.model.estimation")

SPEAKERS_TO_RESAMPLE = 8


def warm_up(pool: Pool) -> None:
    """Have the model load, or compile, while the user is still looking at the tokens."""
    pool.warm_up(bootstrap.prepare)


def fit_contours(
    rises: Rises, settings: ContourSettings, pool: Pool, progress: Progress
) -> ContourFit:
    if settings.by is None:
        return _fit(rises, settings, (), pool, progress)
    groups = {}
    unfitted = []
    for level, own in rises.divided(settings.by).items():
        try:
            groups[level] = own.checked()
        except InputError as error:
            unfitted.append(str(error))
    if len(groups) < 2:
        raise InputError(f"Fewer than two groups can be fitted. {unfitted[0]}")
    whole = _fit(rises, settings, (), pool, within(progress, 0, 0.4, ""))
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
    (_, first), *others = fits.items()
    differences = {level: _differences(first, other, pool) for level, other in others}
    return replace(whole, groups=fits, differences=differences, unfitted=tuple(unfitted))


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
    refits = np.empty((0, len(values)))
    over_speakers = len(rises.speakers) >= SPEAKERS_TO_RESAMPLE
    if settings.resamples:
        refit = partial(bootstrap.refit, rises, settings, found.optimum, over_speakers, stream)
        shares = np.linspace(0, settings.resamples, min(pool.size, settings.resamples) + 1)
        refits = np.concatenate(
            pool.run_all(
                [partial(refit, range(*pair)) for pair in pairwise(shares.astype(int))],
                within(progress, share, 1, "Resampling for the intervals"),
            )
        )
        ends = pool.run(partial(bootstrap.intervals, _units(rises), refits))
        ends[:, :7][ranges_for(rises, settings)[1].reached(ends[:, :7])] = np.nan
        if over_speakers:
            ends[:, 7:] = np.nan  # a resample's factors belong to other speakers
    values[np.flatnonzero(found.open_ends.any(axis=0))] = np.nan
    estimates = _estimates(values, ends)
    factors = estimates[7:] if len(found.optimum.factors) > 1 else ()
    return ContourFit(rises, settings, found, estimates[:7], factors, over_speakers, refits)


def _fit_alone(
    rises: Rises, settings: ContourSettings, stream: Sequence[int], progress: Progress
) -> ContourFit:
    return _fit(rises, settings, stream, InProcess(), progress)


def _differences(first: ContourFit, other: ContourFit, pool: Pool) -> tuple[ParameterEstimate, ...]:
    before, after = (np.array([astuple(one) for one in fit.estimates]).T for fit in (first, other))
    ends = np.full((2, 7), np.nan)
    if len(first.refits):
        units = min(_units(first.rises), _units(other.rises))
        ends = pool.run(
            partial(bootstrap.intervals, units, other.refits[:, :7] - first.refits[:, :7])
        )
        # An end that is open in either group leaves the matching end of the difference open.
        ends[np.isnan(after[1:] - before[:0:-1])] = np.nan
    return _estimates(after[0] - before[0], ends)


def _estimates(values: Floats, ends: Floats) -> tuple[ParameterEstimate, ...]:
    ends = np.where(np.isnan(values), np.nan, ends)
    return tuple(ParameterEstimate(*map(float, three)) for three in zip(values, *ends, strict=True))


def _units(rises: Rises) -> int:
    return len(rises.speakers) if len(rises.speakers) >= SPEAKERS_TO_RESAMPLE else len(rises)


def _quietly(progress: Progress) -> Progress:
    """The groups' searches are not drawn."""
    shown = within(progress, 0.4, 1, "Fitting each group")
    return lambda update: shown(Update(update.fraction))
