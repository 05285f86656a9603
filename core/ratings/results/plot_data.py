"""What is drawn of a fit: curves over the data, group effects, and a posterior predictive check."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.pool import Pool
from core.progress import Progress, within
from core.ratings.data.descriptives import BINS, binned
from core.ratings.data.trials import Factor, Trials
from core.ratings.model.contrasts import FocalPredictor, focal_predictors
from core.ratings.model.design import Design
from core.ratings.model.draws import Draws
from core.ratings.model.elpd import Elpd
from core.ratings.model.families import family_of
from core.ratings.model.family import Part
from core.ratings.model.linear_predictors import blocks, sampled_rows
from core.ratings.model.settings import RatingsSettings, ZoibForm
from core.ratings.results.estimates import RatingsFit
from core.ratings.results.fitting import elpd_of, fit_ratings
from core.ratings.results.population import outcomes_for_curves
from core.ratings.results.ranking import RankedModel, checks, rank_models
from core.tables.output import Sheet
from core.wording import listed, quoted

_CURVE_POINTS = 17
_REPLICATED_ROWS = 40_000

type Band = Floats
"""(3, …): the mean, and the ends of the central 95% interval."""


@dataclass(frozen=True, eq=False)
class Circles:
    x: Floats
    y: Floats
    ratings: Indices
    """How many stand behind each circle."""


@dataclass(frozen=True, eq=False)
class Curve:
    focal: FocalPredictor
    x: Floats
    bands: tuple[Band, ...]
    """P(0), P(1), the expected rating, and the chance of each of the `answers`."""
    observed: tuple[Circles, ...]
    """In the same order."""
    means: Circles
    """The mean rating in each bin of the predictor."""
    answers: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class PredictiveCheck:
    """Shares of the ratings: at the bottom, in each bin between the ends, and at the top.

    On a scale of few steps, each of the `answers` is a bin.
    """

    edges: Floats
    observed: Floats
    predicted: Band
    answers: tuple[str, ...] = ()

    @property
    def outside(self) -> Mask:
        return (self.observed < self.predicted[1]) | (self.observed > self.predicted[2])

    def caution(self) -> str:
        if self.outside.mean() <= 0.2:
            return ""
        return (
            "The predictive check shows a misfit, so the effects are approximate: report it with "
            "them."
        )

    def verdict(self) -> str:
        outside = self.outside
        if self.answers:
            missed = [quoted(name) for name, off in zip(self.answers, outside, strict=True) if off]
            return "Answers simulated from the model, against those observed. " + (
                f"The share of {listed(missed)} lies outside its 95% interval."
                if missed
                else "Every answer's share lies within its 95% interval."
            )
        ends = [name for name, off in zip(("bottom", "top"), outside[[0, -1]], strict=True) if off]
        return (
            "Ratings simulated from the model, against those observed. "
            + (f"The model misses the {' and '.join(ends)}" if ends else "Both ends are matched")
            + f", and {outside[1:-1].sum()} of {len(outside) - 2} bins between them lie outside "
            "its 95% interval. About one in twenty would by chance."
        )


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A fit, with all that the window shows of it."""

    fit: RatingsFit
    curves: tuple[Curve, ...]
    predictive_check: PredictiveCheck
    participants: Mapping[Part, Band]
    """(3, terms, participants), per SD of a predictor."""
    items: Mapping[Part, Band]
    elpd: Elpd

    def groups_sheet(self) -> Sheet:
        design = self.fit.design
        passed = checks(self.fit.converged)
        people = design.trials.participants.levels
        items = design.trials.items.levels
        names = ["Intercept", *(slope.name for slope in design.slopes)]
        sets = [
            ("participant", people, part, names[at], band[:, at])
            for part, band in self.participants.items()
            for at in range(design.participant_terms)
        ]
        if design.item_terms:
            sets += [("item", items, part, names[0], band) for part, band in self.items.items()]
        return Sheet(
            ["group", "level", "part", "term", "mean", "q2.5", "q97.5", "checks"],
            [
                [group, level, part, term, *values, passed]
                for group, levels, part, term, band in sets
                for level, values in zip(levels, band.T.tolist(), strict=True)
            ],
        )


def rivals_of(model: FittedModel, others: Mapping[str, FittedModel]) -> list[RankedModel]:
    """The ranking of those that were fitted to the same ratings as this one."""
    same = model.fit.design.trials.ratings_fingerprint
    return rank_models(
        {
            name: (one.elpd, one.fit.converged)
            for name, one in others.items()
            if one.fit.design.trials.ratings_fingerprint == same
        }
    )


def fit_with_plot_data(
    design: Design, settings: RatingsSettings, pool: Pool, progress: Progress
) -> FittedModel:
    fit = fit_ratings(design, settings, pool, within(progress, 0, 0.85, ""))
    draws = fit.draws
    curves = population_curves(fit, pool, within(progress, 0.85, 0.9, "Drawing curves"))
    predictive_check = pool.run(
        partial(_predictive_check, design, settings.form, draws, settings.seed),
        within(progress, 0.9, 0.93, "Simulating ratings from the model"),
    )
    scales = [1, *(slope.per_sd for slope in design.slopes)][: design.participant_terms]
    return FittedModel(
        fit,
        curves,
        predictive_check,
        {
            p: _band(np.moveaxis(np.concatenate(list(d.by_participant)), 0, -1)) * np.c_[scales]
            for p, d in draws.items()
        },
        {part: _band(np.concatenate(list(d.by_item)).T) for part, d in draws.items()},
        elpd_of(fit, pool, within(progress, 0.93, 1, "Scoring its predictions")),
    )


def population_curves(fit: RatingsFit, pool: Pool, progress: Progress) -> tuple[Curve, ...]:
    design = fit.design
    trials = fit.design.trials
    grids = {focal: _grid(focal) for focal in focal_predictors(design)}
    if not grids:
        return ()
    moves = [focal.at(value) for focal, grid in grids.items() for value in grid]
    outcomes = outcomes_for_curves(design, fit.settings.form, fit.draws, moves, pool, progress)
    ends = np.cumsum([len(grid) for grid in grids.values()])[:-1]
    curves = []
    for (focal, grid), values in zip(grids.items(), np.split(outcomes, ends), strict=True):
        bottom, top, y, *each = map(_band, values.swapaxes(0, 1))
        bands = bottom, top, trials.as_rating(y), *each
        means, *circles = _circles(focal, trials)
        curves.append(Curve(focal, grid, bands, tuple(circles), means, trials.answers))
    return tuple(curves)


def _band(draws: Floats) -> Band:
    return np.array([draws.mean(axis=-1), *np.quantile(draws, [0.025, 0.975], axis=-1)])


def _grid(focal: FocalPredictor) -> Floats:
    if isinstance(focal.values, Factor):
        return np.arange(float(len(focal.values.levels)))
    return np.linspace(focal.values.min(), focal.values.max(), _CURVE_POINTS)


def _circles(focal: FocalPredictor, trials: Trials) -> tuple[Circles, ...]:
    """In bins of the predictor: the mean, the share of each end, the ratings, and each answer."""
    x = focal.values.codes.astype(float) if isinstance(focal.values, Factor) else focal.values
    distinct, places = np.unique(x, return_inverse=True)
    if len(distinct) > 2.5 * BINS:
        places = np.rint((x - x.min()) / np.ptp(x) * BINS).astype(int)

    def averaged(bins: Indices, values: Floats) -> Circles:
        counts = np.bincount(bins)
        used = counts > 0
        means = (np.bincount(bins, one)[used] / counts[used] for one in (x, values))
        return Circles(next(means), next(means), counts[used])

    y = trials.y
    codes = binned(trials.y, trials.steps)
    ratings = averaged(places * (BINS + 2) + codes, trials.as_rating(y))
    each = (averaged(places, 1.0 * (codes == code)) for code in range(len(trials.answers)))
    ends = (averaged(places, 1.0 * (y == end)) for end in (0, 1))
    return averaged(places, trials.as_rating(y)), *ends, ratings, *each


def _predictive_check(
    design: Design, form: ZoibForm, draws: Mapping[Part, Draws], seed: int, progress: Progress
) -> PredictiveCheck:
    rows = sampled_rows(design, _REPLICATED_ROWS)
    random = np.random.default_rng(seed)
    trials = design.trials
    first = {part: one.chain(0) for part, one in draws.items()}
    edges = _edges(trials.y[rows])
    family = family_of(trials, form)

    def bins(y: Floats) -> Indices:
        if trials.steps:
            return trials.steps.codes(y)
        return np.where(
            y == 0, 0, np.where(y == 1, len(edges), 1 + np.searchsorted(edges[1:-1], y))
        )

    size = len(trials.answers) or len(edges) + 1
    counts = np.zeros(1)
    for block in blocks(design, list(first.values()), rows, progress):
        y = family.simulate(block.eta(), first, random)
        drawn = bins(y) + size * np.arange(y.shape[1])
        counts = counts + np.bincount(drawn.ravel(), minlength=size * y.shape[1])
    observed = np.bincount(bins(trials.y[rows]), minlength=size) / len(rows)
    predicted = _band(counts.reshape(-1, size).T / len(rows))
    return PredictiveCheck(trials.as_rating(edges), observed, predicted, trials.answers)


def _edges(y: Floats) -> Floats:
    """Bins that end halfway between two of the slider's steps, so that rounding favours none."""
    step = np.diff(np.unique(np.r_[0, y, 1])).min()
    inner = (np.floor(np.arange(1, BINS) / BINS / step + 1e-6) + 0.5) * step
    return np.r_[0, np.unique(inner[(inner > step) & (inner < 1 - step)]), 1]
