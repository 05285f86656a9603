"""The job of fitting ratings: sample each part until it passes or the budget is spent."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.pool import ChildModule, Pool
from core.progress import Progress, within
from core.ratings.comparison import Accuracy
from core.ratings.contrasts import JOINT, contrasts, dials
from core.ratings.design import Design
from core.ratings.draws import CHAINS, Draws, Effort
from core.ratings.parts import Form, Part, Regression, parts_of, regression
from core.ratings.population import outcomes_for_effects
from core.ratings.result import Effect, Estimate, Outcomes, PartFit, RatingsFit, Settings

if TYPE_CHECKING:
    from core.ratings import terms
    from core.ratings.sampler import accuracy, chains
else:
    terms = ChildModule("core.ratings.terms")
    accuracy = ChildModule("core.ratings.sampler.accuracy")
    chains = ChildModule("core.ratings.sampler.chains")

ATTEMPTS = 4
_MOST_DRAWS = 4000
_TARGET_ACCEPTS = (0.8, 0.95, 0.99, 0.998)
_MANY_RATINGS = 5000


def warm_up(pool: Pool) -> None:
    """Have the sampler load, or compile, while the user is still choosing columns."""
    pool.warm_up(chains.prepare_unless_busy)


def prepare(pool: Pool, progress: Progress) -> None:
    stage = "Preparing the sampler (a minute or two, the first time on a computer)"
    pool.run_all([chains.prepare] * pool.size, within(progress, 0, 0, stage))


def fit_ratings(design: Design, settings: Settings, pool: Pool, progress: Progress) -> RatingsFit:
    trials, form = design.trials, settings.form
    parts = parts_of(trials, form)
    left_out = tuple(part for part in parts if part.constant(trials.y) is not None)
    data = {p: regression(design, p, settings.priors) for p in parts if p not in left_out}
    prepare(pool, progress)
    fits = _sample_parts(design, data, settings, pool, progress)
    draws = {fit.part: fit.draws for fit in fits}
    stage = within(progress, 0.96, 1, "Working out the effects")
    overall, effects = population_effects(design, form, draws, pool, stage)
    return RatingsFit(design, settings, fits, left_out, overall, effects)


def population_effects(
    design: Design, form: Form, draws: Mapping[Part, Draws], pool: Pool, progress: Progress
) -> tuple[Outcomes, tuple[Effect, ...]]:
    """The outcomes with the predictors as they are, and how each contrast changes them."""
    reported = contrasts(design)
    moves = [np.eye(len(design.columns)), *(move for one in reported for _, move in one.moves)]
    overall, *others = outcomes_for_effects(design, form, draws, moves, pool, progress)
    moved = iter(others)
    span = design.trials.high - design.trials.low
    effects = tuple(
        Effect(one, _outcomes(np.sum([sign * next(moved) for sign, _ in one.moves], 0), 0, span))
        for one in reported
    )
    return _outcomes(overall, design.trials.low, span), effects


def accuracy_of(fit: RatingsFit, pool: Pool, progress: Progress) -> Accuracy:
    tasks = [partial(accuracy.part_accuracy, fit.design, p.part, p.draws) for p in fit.parts]
    return Accuracy.of_parts(pool.run_all(tasks, progress))


def _sample_parts(
    design: Design, data: dict[Part, Regression], settings: Settings, pool: Pool, progress: Progress
) -> tuple[PartFit, ...]:
    joint = next(((dial.direction, dial.sd) for dial in dials(design) if dial.name == JOINT), None)
    found = pool.run_all(
        [partial(chains.find_pilot, one) for one in data.values()],
        within(progress, 0, 0.02, "Finding a starting point"),
    )
    pilots = dict(zip(data, found, strict=True))
    efforts = {part: settings.effort or first_effort(one) for part, one in data.items()}
    fits: dict[Part, PartFit] = {}
    for attempt in range(ATTEMPTS):
        runs = [(part, chain) for part in efforts for chain in range(CHAINS)]
        sampled = pool.run_all(
            [
                partial(
                    chains.sample_chain,
                    data[part],
                    pilots[part],
                    efforts[part],
                    [settings.seed, list(Part).index(part), attempt, chain],
                )
                for part, chain in runs
            ],
            within(progress, 0.02, 0.95, _stage(attempt)),
            [_cost(data[part], efforts[part]) for part, _ in runs],
        )
        draws = [Draws.of_chains(sampled[i : i + CHAINS]) for i in range(0, len(runs), CHAINS)]
        summaries = pool.run_all(
            [
                partial(terms.summarise, p, design.slopes, design.trials.steps, joint, d)
                for p, d in zip(efforts, draws, strict=True)
            ],
            within(progress, 0.95, 0.96, "Checking convergence"),
        )
        for part, part_draws, summary in zip(efforts, draws, summaries, strict=True):
            fits[part] = PartFit(part, efforts[part], part_draws, summary)
        efforts = {part: more_effort(fit) for part, fit in fits.items() if not fit.converged}
        if not efforts:
            break
    return tuple(fits.values())


def first_effort(data: Regression) -> Effort:
    """With many ratings and few slopes, the draws are all but independent."""
    if len(data.item) < _MANY_RATINGS or data.participant_terms > 5:
        return Effort()
    return Effort(draws=500 if data.participant_terms <= 3 else 750)


def more_effort(fit: PartFit) -> Effort:
    """Smaller steps after divergences, and more draws after poor mixing."""
    effort = replace(fit.effort, warm_up=fit.effort.warm_up + 200)
    if fit.divergences:
        careful = (target for target in _TARGET_ACCEPTS if target > effort.target_accept)
        effort = replace(effort, target_accept=next(careful, _TARGET_ACCEPTS[-1]))
    if not all(term.converged for term in fit.terms):
        effort = replace(effort, draws=max(min(2 * effort.draws, _MOST_DRAWS), effort.draws))
    return effort


def _stage(attempt: int) -> str:
    if attempt == 0:
        return "Sampling"
    return f"Sampling longer, to pass the convergence checks (try {attempt + 1} of {ATTEMPTS})"


def _cost(data: Regression, effort: Effort) -> float:
    """Roughly in ns a gradient, times the draws. It only weights the progress bar."""
    per_row = (11 if data.is_beta else 8 if data.cuts else 3) + len(data.columns)
    return (50_000 + per_row * len(data.item)) * (effort.warm_up + effort.draws)


def _outcomes(draws: Floats, origin: float, span: float) -> Outcomes:
    bottom, top, y, *answers = draws
    rating = Estimate.of(origin + span * y)
    return Outcomes(Estimate.of(bottom), Estimate.of(top), rating, tuple(map(Estimate.of, answers)))
