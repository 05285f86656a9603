"""The climb to the nearest maximum of the likelihood, by Levenberg–Marquardt steps.

A point is the two anchors, the logs of the other five parameters, and the logs of the speakers'
factors. Each step is taken given the Σ of the present residuals, and is kept if the likelihood with
the new residuals' own Σ is higher.
"""

import numpy as np

from core.arrays import Floats, Indices, Mask
from core.compile_cache import njit
from core.contours.model.constraints import COMPILED, predict, predict_by

JITTER = 1e-10
"""Keeps Σ invertible for data that have no noise."""
_NUDGE = 1e-6
_MOST_STEPS = 400


@njit(**COMPILED)
def _parameters(point: Floats) -> Floats:
    parameters = point[:7].copy()
    for index in range(2, 7):
        parameters[index] = np.exp(point[index])
    return parameters


@njit(**COMPILED)
def _errors(
    predicted: Floats, factors: Floats, observed: Floats, speaker: Indices
) -> tuple[Floats, Floats, float]:
    """The errors with M divided by its factor, their sums of products, and that division's log."""
    errors = predicted.copy()
    products = np.zeros((3, 3))
    logs = np.log(factors)
    jacobian = 0.0
    for token in range(len(speaker)):
        errors[0, token] -= observed[0, token]
        errors[1, token] -= observed[1, token]
        errors[2, token] -= observed[2, token] / factors[speaker[token]]
        jacobian += logs[speaker[token]]
        for a in range(3):
            for b in range(3):
                products[a, b] += errors[a, token] * errors[b, token]
    return errors, products, jacobian


@njit(**COMPILED)
def misfit(
    parameters: Floats,
    factors: Floats,
    precision: Floats,
    durations_ms: Floats,
    observed: Floats,
    speaker: Indices,
) -> float:
    _, products, jacobian = _errors(predict(parameters, durations_ms), factors, observed, speaker)
    return (products * precision).sum() / 2 + jacobian


@njit(**COMPILED)
def _evaluate(
    variant: int, point: Floats, durations_ms: Floats, observed: Floats, speaker: Indices
) -> tuple[float, Floats, Floats, Floats]:
    predicted = predict_by(variant, _parameters(point), durations_ms)
    errors, products, jacobian = _errors(predicted, np.exp(point[7:]), observed, speaker)
    sigma = products / len(speaker) + JITTER * np.eye(3)
    if not np.isfinite(sigma).all():
        return -np.inf, predicted, errors, sigma
    spread = np.linalg.slogdet(2 * np.pi * sigma)[1]
    return -len(speaker) * (spread + 3) / 2 - jacobian, predicted, errors, sigma


@njit(**COMPILED)
def _normal_equations(
    slopes: Floats, errors: Floats, levelled: Floats, precision: Floats, speaker: Indices, size: int
) -> tuple[Floats, Floats]:
    """The gradient of minus the log-likelihood given Σ, and the Gauss–Newton Hessian."""
    gradient = np.zeros(size)
    hessian = np.zeros((size, size))
    weighted = np.empty((3, 7))
    for token in range(len(speaker)):
        own = 7 + speaker[token]
        m = levelled[token]
        for a in range(3):
            gradient[own] += m * precision[2, a] * errors[a, token]
            for i in range(7):
                weighted[a, i] = (
                    precision[a, 0] * slopes[token, 0, i]
                    + precision[a, 1] * slopes[token, 1, i]
                    + precision[a, 2] * slopes[token, 2, i]
                )
                gradient[i] += weighted[a, i] * errors[a, token]
                for j in range(7):
                    hessian[i, j] += weighted[a, i] * slopes[token, a, j]
        gradient[own] += 1
        hessian[own, own] += m * m * precision[2, 2] + 1
        for i in range(7):
            hessian[i, own] += weighted[2, i] * m
            hessian[own, i] += weighted[2, i] * m
    # Their geometric mean is held at 1, by making a step in all the factors together very steep.
    hessian[7:, 7:] += 1e6 * np.diag(hessian)[7:].max()
    return gradient, hessian


@njit(**COMPILED, nogil=True)
def maximise(
    variant: int,
    point: Floats,
    free: Mask,
    ends: Floats,
    still: float,
    durations_ms: Floats,
    observed: Floats,
    speaker: Indices,
) -> tuple[Floats, Floats, Floats, float, bool]:
    """The parameters, the factors, Σ, the log-likelihood, and whether the climb came to rest."""
    height, predicted, errors, sigma = _evaluate(variant, point, durations_ms, observed, speaker)
    slopes = np.zeros((len(speaker), 3, 7))
    damping = 0.1
    calm = 0
    for _ in range(_MOST_STEPS):
        for index in np.flatnonzero(free):
            nudged = point[:7].copy()
            nudged[index] += _NUDGE
            moved = predict_by(variant, _parameters(nudged), durations_ms)
            for token in range(len(speaker)):
                for a in range(3):
                    slopes[token, a, index] = (moved[a, token] - predicted[a, token]) / _NUDGE
        gradient, hessian = _normal_equations(
            slopes, errors, predicted[2] - errors[2], np.linalg.inv(sigma), speaker, len(point)
        )
        for i in range(7):
            if point[i] <= ends[0, i] if gradient[i] > 0 else point[i] >= ends[1, i]:
                gradient[i] = 0.0
                hessian[i, :] = 0.0
                hessian[:, i] = 0.0
        for _try in range(14):
            damped = hessian + np.diag(damping + 1e-13 * np.diag(hessian))
            trial = point - np.linalg.solve(damped, gradient)
            trial[:7] = np.minimum(np.maximum(trial[:7], ends[0]), ends[1])
            trial[7:] -= trial[7:].mean()
            found = _evaluate(variant, trial, durations_ms, observed, speaker)
            if found[0] >= height:
                break
            damping *= 8
        else:
            calm = 2  # no step goes up
            break
        # Along a flat ridge a parameter can drift for ever, to no gain.
        is_still = np.abs(trial - point).max() < still or found[0] - height < still**2
        point = trial
        damping = damping / 5
        calm = calm + 1 if is_still else 0
        height, predicted, errors, sigma = found
        if calm == 2:
            break
    return _parameters(point), np.exp(point[7:]), sigma, height, calm == 2
