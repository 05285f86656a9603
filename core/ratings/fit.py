"""The job of fitting a ZOIB: sample each part until it passes its checks or the budget is spent."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.pool import ChildModule, Pool
from core.progress import Progress, within
from core.ratings.design import Design
from core.ratings.draws import CHAINS, Draws, Effort
from core.ratings.implied import implied_draws
from core.ratings.parts import PARTS, Part, Regression, regression
from core.ratings.result import Effect, Estimate, Outcomes, PartFit, RatingsFit, Settings

if TYPE_CHECKING:
    from core.ratings import terms
    from core.ratings.sampler import chains
else:
    terms = ChildModule("core.ratings.terms")
    chains = ChildModule("core.ratings.sampler.chains")

ATTEMPTS = 4
_MOST_DRAWS = 4000
_TARGET_ACCEPTS = (0.8, 0.95, 0.99, 0.998)
_MANY_RATINGS = 5000


def warm_up(pool: Pool) -> None:
    """Have the sampler load, or compile, while the user is still choosing columns."""
    pool.warm_up(chains.prepare_unless_busy)


def fit_ratings(design: Design, settings: Settings, pool: Pool, progress: Progress) -> RatingsFit:
    trials = design.trials
    left_out = tuple(part for part in PARTS[settings.form] if part.constant(trials.y) is not None)
    data = {part: regression(design, part) for part in PARTS[settings.form] if part not in left_out}
    stage = "Preparing the sampler (a minute or two, the first time on a computer)"
    pool.run_all([chains.prepare] * pool.size, within(progress, 0, 0, stage))
    fits = _sample_parts(design, data, settings.seed, pool, progress)

    implied = pool.run_all(
        [
            partial(implied_draws, design, settings.form, {f.part: f.draws.chain(c) for f in fits})
            for c in range(CHAINS)
        ],
        within(progress, 0.96, 1, "Working out the effects"),
    )
    overall, *changes = np.concatenate(implied, axis=-1)
    span = trials.high - trials.low
    effects = tuple(
        Effect(slope, _outcomes(change, 0, span))
        for slope, change in zip(design.slopes, changes, strict=True)
    )
    return RatingsFit(
        design, settings, fits, left_out, _outcomes(overall, trials.low, span), effects
    )


def _sample_parts(
    design: Design, data: dict[Part, Regression], seed: int, pool: Pool, progress: Progress
) -> tuple[PartFit, ...]:
    found = pool.run_all(
        [partial(chains.find_pilot, one) for one in data.values()],
        within(progress, 0, 0.02, "Finding a starting point"),
    )
    pilots = dict(zip(data, found, strict=True))
    efforts = {part: first_effort(one) for part, one in data.items()}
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
                    [seed, list(Part).index(part), attempt, chain],
                )
                for part, chain in runs
            ],
            within(progress, 0.02, 0.95, _stage(attempt)),
            [_cost(data[part], efforts[part]) for part, _ in runs],
        )
        draws = [Draws.of_chains(sampled[i : i + CHAINS]) for i in range(0, len(runs), CHAINS)]
        summaries = pool.run_all(
            [
                partial(terms.summarise, p, design.slopes, d)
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
    """A large beta part is the costliest, and so near to normal that its draws are independent."""
    return Effort(draws=500) if data.is_beta and len(data.item) >= _MANY_RATINGS else Effort()


def more_effort(fit: PartFit) -> Effort:
    """Smaller steps after divergences, and more draws after poor mixing."""
    effort = replace(fit.effort, warm_up=fit.effort.warm_up + 200)
    if fit.divergences:
        careful = (target for target in _TARGET_ACCEPTS if target > effort.target_accept)
        effort = replace(effort, target_accept=next(careful, _TARGET_ACCEPTS[-1]))
    if not all(term.converged for term in fit.terms):
        effort = replace(effort, draws=min(2 * effort.draws, _MOST_DRAWS))
    return effort


def _stage(attempt: int) -> str:
    if attempt == 0:
        return "Sampling"
    return f"Sampling longer, to pass the convergence checks (try {attempt + 1} of {ATTEMPTS})"


def _cost(data: Regression, effort: Effort) -> float:
    """Roughly in ns a gradient, times the draws. It only weights the progress bar."""
    per_row = (11 if data.is_beta else 3) + len(data.columns)
    return (50_000 + per_row * len(data.item)) * (effort.warm_up + effort.draws)


def _outcomes(draws: Floats, origin: float, span: float) -> Outcomes:
    bottom, top, y = draws
    return Outcomes(Estimate.of(bottom), Estimate.of(top), Estimate.of(origin + span * y))
