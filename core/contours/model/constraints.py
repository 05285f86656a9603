"""The rise of least cost for each token, and the likelihood of the measured rises.

With D = H − L, D₀ = a_H − a_L and k = w_L w_H / (w_L + w_H), the cost left after the best L, H and
M for a given D is g(D) + k (D − D₀)², where g(D) = w_S (T_M − T_S D)² / (D² + w_S).

It is stationary where h(D) = D + g′(D) / 2k equals D₀, and least on a stretch where h rises. h is
the same for every token, so those stretches are found once. Each token then solves for a root in
each stretch that has one, and takes the cheapest, or D = 0: the global minimum, not a local one.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from core.arrays import Floats, Indices

_COMPILED: dict[str, Any] = {
    "cache": True,
    "error_model": "numpy",
    "fastmath": {"arcp", "contract"},
}

type _Shape = tuple[float, float, float, float]
"""T_M, T_S, w_S and k: all that h depends on."""


@njit(inline="always")
def _h(shape: _Shape, d: float) -> tuple[float, float]:
    """h(D) and h′(D)."""
    t_m, t_s, w_s, k = shape
    miss, lean, inverse = t_s * d - t_m, t_s * w_s + t_m * d, 1 / (d * d + w_s)
    scale = w_s / k * inverse * inverse
    bend = t_s * lean + t_m * miss - 4 * d * miss * lean * inverse
    return d + scale * miss * lean, 1 + scale * bend


@njit(inline="always")
def _cost(shape: _Shape, d: float, anchored: float) -> float:
    t_m, t_s, w_s, k = shape
    return w_s * (t_m - t_s * d) ** 2 / (d * d + w_s) + k * (d - anchored) ** 2


@njit(**_COMPILED)
def _rising_stretches(shape: _Shape, longest: float) -> list[tuple[float, float, float, float]]:
    """Each stretch of 0 ≤ D ≤ `longest` on which h rises: its two ends, and h at each."""
    t_m, t_s, w_s, _ = shape
    # With D = √w_S · tan θ, h″ is a multiple of cos⁴θ · sin(4θ − 2θ*), with θ* at D = T_M / T_S.
    # Between its zeros h′ is monotonic, and so changes sign at most once.
    first = math.atan(t_m / t_s / math.sqrt(w_s)) / 2
    turns = [min(math.sqrt(w_s) * math.tan(first + n * math.pi / 4), longest) for n in (0, 1)]
    edges, rising = [0.0], _h(shape, 0.0)[1] > 0
    for start, end in ((0.0, turns[0]), (turns[0], turns[1]), (turns[1], longest)):
        if (_h(shape, end)[1] > 0) != rising:
            left, right = start, end
            for _ in range(60):
                middle = (left + right) / 2
                if (_h(shape, middle)[1] > 0) == rising:
                    left = middle
                else:
                    right = middle
            edges.append(right)
            rising = not rising
    edges.append(longest)
    return [
        (edges[n], edges[n + 1], _h(shape, edges[n])[0], _h(shape, edges[n + 1])[0])
        for n in range(0 if _h(shape, 0.0)[1] > 0 else 1, len(edges) - 1, 2)
    ]


@njit(inline="always")
def _root(shape: _Shape, anchored: float, left: float, right: float, d: float) -> float:
    """Newton's method from `d`, bisecting whenever a step would leave the bracket."""
    for _ in range(100):
        value, slope = _h(shape, d)
        step = (value - anchored) / slope
        # Newton's error is the square of its last step.
        if abs(step) < 1e-6 * (1 + d):
            return min(max(d - step, left), right)
        left, right = (d, right) if value < anchored else (left, d)
        d = d - step if left < d - step < right else (left + right) / 2
    return d


@njit(**_COMPILED)
def _durations(shape: _Shape, anchored: Floats) -> Floats:
    """The best D for each D₀. It always lies between D₀ and T_M / T_S."""
    longest = max(float(anchored.max()), shape[0] / shape[1]) + 1
    typical = float(anchored.mean())
    best, least = np.zeros(len(anchored)), np.empty(len(anchored))
    for token in range(len(anchored)):
        least[token] = _cost(shape, 0.0, anchored[token])
    for left, right, lowest, highest in _rising_stretches(shape, longest):
        # Unguarded steps vectorise, and leave most tokens with only a check to make.
        guess = np.full(len(anchored), _root(shape, typical, left, right, (left + right) / 2))
        for _ in range(4):
            for token in range(len(anchored)):
                value, slope = _h(shape, guess[token])
                step = (value - anchored[token]) / max(slope, 1e-9)
                guess[token] = min(max(guess[token] - step, left), right)
        for token in range(len(anchored)):
            if lowest <= anchored[token] <= highest:
                d = _root(shape, anchored[token], left, right, guess[token])
                cost = _cost(shape, d, anchored[token])
                if cost <= least[token]:
                    best[token], least[token] = d, cost
    return best


@njit(**_COMPILED)
def predict(parameters: Floats, durations_ms: Floats) -> Floats:
    """(3, tokens): L, H and M."""
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    syllable, onset, interval = durations_ms[0], durations_ms[1], durations_ms[2]
    anchored = onset + a_h * interval - a_l * syllable
    best = _durations((t_m, t_s, w_s, w_l * w_h / (w_l + w_h)), anchored)
    predicted = np.empty((3, len(best)))
    for token in range(len(best)):
        d = best[token]
        predicted[0, token] = a_l * syllable[token] - (d - anchored[token]) * w_h / (w_l + w_h)
        predicted[1, token] = predicted[0, token] + d
        predicted[2, token] = d * (t_m * d + w_s * t_s) / (d * d + w_s)
    return predicted


@njit(**_COMPILED)
def misfit(
    parameters: Floats,
    factors: Floats,
    precision: Floats,
    durations_ms: Floats,
    observed: Floats,
    speaker: Indices,
) -> tuple[float, Floats, Floats]:
    """Minus the log-likelihood given Σ⁻¹, less a constant, and its gradients.

    They are by the parameters and by the log factors. D's part in them follows from h(D) = D₀ by
    the implicit function theorem.
    """
    _, _, t_m, t_s, w_s, w_h, w_l = parameters
    k, share = w_l * w_h / (w_l + w_h), w_h / (w_l + w_h)
    predicted = predict(parameters, durations_ms)
    log_factors, d_factors = np.log(factors), np.zeros(len(factors))
    total = d_a_l = d_a_h = d_t_m = d_t_s = d_w_s = d_k = d_share = 0.0
    for token in range(len(speaker)):
        low, high, size = predicted[0, token], predicted[1, token], predicted[2, token]
        scaled = observed[2, token] / factors[speaker[token]]
        e_l, e_h, e_m = low - observed[0, token], high - observed[1, token], size - scaled
        p_l = precision[0, 0] * e_l + precision[0, 1] * e_h + precision[0, 2] * e_m
        p_h = precision[1, 0] * e_l + precision[1, 1] * e_h + precision[1, 2] * e_m
        p_m = precision[2, 0] * e_l + precision[2, 1] * e_h + precision[2, 2] * e_m
        # The log factor is the Jacobian of dividing M by it.
        total += (p_l * e_l + p_h * e_h + p_m * e_m) / 2 + log_factors[speaker[token]]
        d_factors[speaker[token]] += p_m * scaled + 1

        syllable, interval = durations_ms[0, token], durations_ms[2, token]
        d = high - low
        stretch = (parameters[0] * syllable - low) / share
        miss, lean, inverse = t_s * d - t_m, t_s * w_s + t_m * d, 1 / (d * d + w_s)
        d_d = p_h - (p_l + p_h) * share + p_m * (lean + t_m * d - 2 * d * size) * inverse
        through = d_d / _h((t_m, t_s, w_s, k), d)[1] if d > 0 else 0.0
        d_anchored = (p_l + p_h) * share + through
        pull = through * w_s / k * inverse * inverse
        d_a_l += (p_l + p_h - d_anchored) * syllable
        d_a_h += d_anchored * interval
        d_t_m += p_m * d * d * inverse - pull * (miss * d - lean)
        d_t_s += p_m * d * w_s * inverse - pull * (lean * d + miss * w_s)
        d_w_s += p_m * (d * t_s - size) * inverse
        d_w_s -= pull * miss * (t_s + lean * (1 / w_s - 2 * inverse))
        d_k += pull * miss * lean / k
        d_share -= (p_l + p_h) * stretch
    d_w_h = d_k * (1 - share) ** 2 + d_share * (1 - share) / (w_l + w_h)
    d_w_l = d_k * share**2 - d_share * share / (w_l + w_h)
    return total, np.array([d_a_l, d_a_h, d_t_m, d_t_s, d_w_s, d_w_h, d_w_l]), d_factors
