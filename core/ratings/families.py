"""What each family of model says of a rating, given its parts' linear predictors.

In every η the first axis is the part and the last is the draw.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from core.arrays import Floats
from core.ratings.draws import Draws, thinned
from core.ratings.parts import PARTS, Form, Part, end_chances
from core.ratings.scale import Steps
from core.ratings.trials import Trials


class Zoib:
    def __init__(self, trials: Trials, form: Form, draws: Mapping[Part, Draws]) -> None:
        self._form, self._draws = form, draws
        self._constants = [
            np.full((1, 1), part.constant(trials.y), np.float32) for part in PARTS[form]
        ]

    def totals(self, eta: Floats) -> Floats:
        """(3, draws): the sums over the rows of P(0), P(1) and the expected y."""
        bottom, top, mean = self._chances(eta)
        return np.array([one.sum(axis=0) for one in (bottom, top, top + (1 - bottom - top) * mean)])

    def simulate(self, eta: Floats, random: np.random.Generator) -> Floats:
        bottom, top, between = self._chances(eta)
        if beta := self._draws.get(Part.BETA):
            mean, phi = np.clip(between, 1e-6, 1 - 1e-6), thinned(beta.auxiliary).ravel()
            between = np.clip(random.beta(mean * phi, (1 - mean) * phi), 1e-9, 1 - 1e-9)
        lot = random.random(between.shape)
        return np.where(lot < bottom, 0, np.where(lot < bottom + top, 1, between))

    def _chances(self, eta: Floats) -> Sequence[Floats]:
        fitted = dict(zip(self._draws, _logistic(eta), strict=True))
        mean, first, second = map(fitted.get, PARTS[self._form], self._constants, strict=True)
        return np.broadcast_arrays(*end_chances(self._form, first, second), mean)


class Cumulative:
    def __init__(self, steps: Steps, draws: Draws) -> None:
        self._places = np.array(steps.places)
        self._cuts = np.concatenate(list(thinned(draws.auxiliary))).T.astype(np.float32)

    def totals(self, eta: Floats) -> Floats:
        """(3 + answers, draws): as for the ZOIB, and then each answer's chance."""
        above = [_logistic(eta[0] - cut).sum(axis=0) for cut in self._cuts]
        edges = [np.full_like(above[0], eta.shape[1]), *above, 0 * above[0]]
        chances = np.array([more - fewer for more, fewer in pairwise(edges)])
        return np.vstack([chances[[0, -1]], self._places @ chances, chances])

    def simulate(self, eta: Floats, random: np.random.Generator) -> Floats:
        latent = eta[0] + random.logistic(size=eta[0].shape)
        return self._places[np.sum(latent > self._cuts[:, None], axis=0)]


def family_of(trials: Trials, form: Form, draws: Mapping[Part, Draws]) -> Zoib | Cumulative:
    return (
        Cumulative(trials.steps, draws[Part.ORDINAL]) if trials.steps else Zoib(trials, form, draws)
    )


def _logistic(eta: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * eta)
