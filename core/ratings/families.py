"""What each family of model says of a rating, given its parts' linear predictors."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.ratings.draws import Draws, thinned
from core.ratings.logistic_normal import expected_logistic, logistic
from core.ratings.parts import PARTS, Form, Part, end_chances
from core.ratings.scale import Steps
from core.ratings.trials import Trials


class Eta(NamedTuple):
    """How a part's linear predictor varies over participants and items. Each is (draws, …)."""

    mean: Floats
    sd: Floats
    auxiliary: Floats


class Zoib:
    def __init__(self, trials: Trials, form: Form) -> None:
        self._form = form
        self._constants = {
            part: np.full((1, 1), constant, np.float32)
            for part in PARTS[form]
            if (constant := part.constant(trials.y)) is not None
        }

    def expected(self, etas: Mapping[Part, Eta], shares: Floats) -> Floats:
        """(3, draws): P(0), P(1) and the expected y, as means over rows with these shares."""
        fitted = {part: expected_logistic(eta.mean, eta.sd) for part, eta in etas.items()}
        bottom, top, between = self._chances(fitted)
        return np.array([bottom, top, top + (1 - bottom - top) * between]) @ shares

    def simulate(
        self, eta: Floats, draws: Mapping[Part, Draws], random: np.random.Generator
    ) -> Floats:
        """`eta` is (parts, rows, thinned draws)."""
        bottom, top, between = self._chances(dict(zip(draws, logistic(eta), strict=True)))
        if beta := draws.get(Part.BETA):
            mean, phi = np.clip(between, 1e-6, 1 - 1e-6), thinned(beta.auxiliary).ravel()
            between = np.clip(random.beta(mean * phi, (1 - mean) * phi), 1e-9, 1 - 1e-9)
        lot = random.random(between.shape)
        return np.where(lot < bottom, 0, np.where(lot < bottom + top, 1, between))

    def _chances(self, fitted: dict[Part, Floats]) -> Sequence[Floats]:
        mean, first, second = ((self._constants | fitted)[part] for part in PARTS[self._form])
        return np.broadcast_arrays(*end_chances(self._form, first, second), mean)


class Cumulative:
    def __init__(self, steps: Steps) -> None:
        self._places = np.array(steps.places)

    def expected(self, etas: Mapping[Part, Eta], shares: Floats) -> Floats:
        """(3 + answers, draws): as for the ZOIB, and then each answer's chance."""
        mean, sd, cuts = etas[Part.ORDINAL]
        above = [expected_logistic(mean - cut[:, None], sd) @ shares for cut in cuts.T]
        chances = -np.diff(above, axis=0, prepend=1, append=0)
        return np.vstack([chances[[0, -1]], self._places @ chances, chances])

    def simulate(
        self, eta: Floats, draws: Mapping[Part, Draws], random: np.random.Generator
    ) -> Floats:
        cuts = np.concatenate(list(thinned(draws[Part.ORDINAL].auxiliary))).T.astype(np.float32)
        latent = eta[0] + random.logistic(size=eta[0].shape)
        return self._places[np.sum(latent > cuts[:, None], axis=0)]


def family_of(trials: Trials, form: Form) -> Zoib | Cumulative:
    return Cumulative(trials.steps) if trials.steps else Zoib(trials, form)
