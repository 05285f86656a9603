"""P(0), P(1) and the expected rating that the parts imply together.

A part's own slope can mislead: `zoi` stays flat when a predictor trades zeros for ones. These are
averages over the study's own ratings, each with its participant's and its item's effects.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from core.arrays import Floats
from core.progress import Progress, Update
from core.ratings.design import Design, Slope
from core.ratings.draws import Draws, thinned
from core.ratings.parts import PARTS, Form, Part, end_chances

_BLOCK = 128
"""Ratings taken at a time, so that a block by all its draws stays in the cache."""


def implied_draws(
    design: Design, form: Form, chain: Mapping[Part, Draws], progress: Progress
) -> Floats:
    """(1 + slopes, 3, draws): P(0), P(1) and E[y] as observed, then each slope's change in them.

    `chain` is one chain of each fitted part.
    """
    trials, terms = design.trials, design.participant_terms
    constants = [np.full((1, 1), part.constant(trials.y), np.float32) for part in PARTS[form]]
    # From here on the first axis is the part and the last is the draw.
    shared = np.array([thinned(draws.coefficients)[0].T for draws in chain.values()], np.float32)
    by_participant = np.array([draws.by_participant[0].T for draws in chain.values()])
    by_item = np.array([draws.by_item[0].T for draws in chain.values()])

    def outcomes(eta: Floats) -> Floats:
        fitted = dict(zip(chain, 0.5 + 0.5 * np.tanh(0.5 * eta), strict=True))
        mean, first, second = map(fitted.get, PARTS[form], constants)
        bottom, top = end_chances(form, first, second)
        values = np.broadcast_arrays(bottom, top, top + (1 - bottom - top) * mean)
        return np.array([value.sum(axis=0) for value in values])

    totals = np.zeros((1 + len(design.slopes), 3, shared.shape[-1]))
    order = np.lexsort((trials.items.codes, trials.participants.codes))
    by_person = np.split(order, np.bincount(trials.participants.codes).cumsum()[:-1])
    for person, own_rows in enumerate(by_person):
        progress(Update(person / len(by_person)))
        coefficients = shared.copy()
        coefficients[:, :terms] += by_participant[:, person]
        for rows in np.array_split(own_rows, 1 + len(own_rows) // _BLOCK):
            x = design.columns[:, rows].T.astype(np.float32)
            eta = x @ coefficients + by_item[:, trials.items.codes[rows]]
            totals += [outcomes(eta), *_changes(design.slopes, x, coefficients, eta, outcomes)]
    return totals / len(order)


def _changes(
    slopes: tuple[Slope, ...],
    x: Floats,
    coefficients: Floats,
    eta: Floats,
    outcomes: Callable[[Floats], Floats],
) -> Iterator[Floats]:
    """A number moves by one SD, centred on its observed value; a factor from its first level."""
    for predictor in dict.fromkeys(slope.predictor for slope in slopes):
        columns = [k for k, slope in enumerate(slopes, start=1) if slope.predictor == predictor]
        own, first = coefficients[:, columns], slopes[columns[0] - 1]
        if first.level is None:
            half = own * (first.sd / first.unit / 2)
            yield outcomes(eta + half) - outcomes(eta - half)
        else:
            base = eta - x[:, columns] @ own
            before = outcomes(base)
            for level in range(len(columns)):
                yield outcomes(base + own[:, [level]]) - before
