"""P(tone | onset, nucleus, coda): multinomial logistic regression, by Newton's method."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from core.arrays import Floats, Indices

_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class ToneRegression:
    weights: Floats
    """(1 + values, tones). Each slot has one value more than the lexicon, with weights of zero."""
    starts: Indices
    """The first row of each slot. Row 0 is the intercept, which is not penalised."""


def tone_log_probabilities(regression: ToneRegression, codes: Indices) -> Floats:
    odds = regression.weights[_rows(regression.starts, codes)].sum(axis=0)
    return odds - np.logaddexp.reduce(odds, axis=1, keepdims=True)


def fit_tone_regression(
    codes: Indices, sizes: Sequence[int], counts: Floats, penalty: float
) -> ToneRegression:
    *starts, size = np.cumsum([1, *(values + 1 for values in sizes[:3])])
    rows = _rows(np.array(starts), codes)
    tones = sizes[3]
    pairs = (rows[:, None] * size + rows).ravel()
    observed = np.eye(tones)[codes[3]]
    ridge = np.r_[0, np.full(size - 1, penalty)]

    def evaluate(weights: Floats) -> tuple[float, Floats]:
        logs = tone_log_probabilities(ToneRegression(weights, np.array(starts)), codes)
        loss = ridge @ (weights**2).sum(axis=1) / 2 - counts @ (logs * observed).sum(axis=1)
        return loss, np.exp(logs)

    weights = np.zeros((size, tones))
    loss, chances = evaluate(weights)
    for _ in range(_MOST_STEPS):
        gradient = ridge[:, None] * weights
        np.add.at(gradient, rows, counts[:, None] * (chances - observed))
        hessian = np.diag(np.repeat(ridge, tones)).reshape(size, tones, size, tones)
        for one, other in combinations_with_replacement(range(tones), 2):
            curvature = counts * chances[:, one] * ((one == other) - chances[:, other])
            block = np.bincount(pairs, np.tile(curvature, 16), size**2).reshape(size, size)
            hessian[:, one, :, other] += block
            if one != other:
                hessian[:, other, :, one] += block
        # Raising every intercept alike changes nothing, nor does lowering that of a tone whose
        # count is zero. This keeps the step finite in both directions.
        hessian[0, :, 0, :] += (1 + counts.sum()) * (1 / tones + 1e-14 * np.eye(tones))
        step = np.linalg.solve(hessian.reshape(size * tones, -1), gradient.ravel())
        gain = gradient.ravel() @ step
        length = 1.0
        # The loss is known only to within rounding, which must not stop the last steps.
        slack = 1e-12 * (1 + loss)
        while (trial := evaluate(weights - length * step.reshape(size, tones)))[0] > loss + slack:
            length /= 2
        weights = weights - length * step.reshape(size, tones)
        loss, chances = trial
        if gain < slack:
            break
    return ToneRegression(weights, np.array(starts))


def _rows(starts: Indices, codes: Indices) -> Indices:
    return np.vstack([np.zeros_like(codes[0]), codes[:3] + starts[:, None]])
