"""Simulated slider ratings with known effects: the example study, and data for tests."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.ratings.model.families.zoib import end_chances
from core.ratings.model.settings import ZoibForm


@dataclass(frozen=True)
class Truth:
    """One part's coefficients, in logits."""

    intercept: float
    logprob: float
    neighbours: float


MEAN = Truth(-0.2, 0.15, 0.03)
ZERO = Truth(-2.4, -0.2, 0.0)
ONE = Truth(-2.8, 0.2, 0.0)
PHI = 5.0


def simulate_ratings(participants: int = 40, items: int = 72, seed: int = 1) -> list[list[str]]:
    """Rows of a tidy table on a scale of 0 to 100, headers first. Everyone rates every item."""
    random = np.random.default_rng(seed)
    logprob = random.normal(-9, 2.5, items).round(3)
    neighbours = random.poisson(np.exp(1.8 + 0.1 * (logprob + 9)))

    ratings = simulate_answers(logprob, neighbours, participants, random)
    return [["participant", "item", "logprob", "neighbours", "rating"]] + [
        [f"P{i + 1:03}", f"item{j + 1:03}", f"{logprob[j]}", f"{neighbours[j]}", f"{rating:.0f}"]
        for (i, j), rating in np.ndenumerate(ratings)
    ]


def simulate_answers(
    logprob: Floats, neighbours: Floats | Indices, participants: int, random: np.random.Generator
) -> Floats:
    """(participants, items), in whole steps from 0 to 100."""
    items = len(logprob)

    def chance(truth: Truth, spread: float) -> Floats:
        slope = truth.logprob + random.normal(0, 0.08 * spread, (participants, 1))
        eta = truth.intercept + slope * (logprob - logprob.mean())
        eta += truth.neighbours * (neighbours - neighbours.mean())
        eta += random.normal(0, spread, (participants, 1)) + random.normal(0, 0.6 * spread, items)
        return 1 / (1 + np.exp(-eta))

    mean = chance(MEAN, 0.5)
    bottom, top = end_chances(ZoibForm.ZERO_FIRST, chance(ZERO, 1.0), chance(ONE, 1.0))
    between = np.clip(100 * random.beta(mean * PHI, (1 - mean) * PHI), 1, 99).round()
    lot = random.random(mean.shape)
    return np.where(lot < bottom, 0, np.where(lot < bottom + top, 100, between))
