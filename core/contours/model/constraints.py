"""The rise of least cost for each token.

With D = H − L, D₀ = a_H − a_L and k = w_L w_H / (w_L + w_H), the cost left after the best L, H and
M for a given D is g(D) + k (D − D₀)², where g(D) = w_S (T_M − T_S D)² / (D² + w_S).

It is stationary where h(D) = D + g′(D) / 2k equals D₀, and least on a stretch where h rises. h is
the same for every token, so those stretches are found once. Each token then solves for a root in
each stretch that has one, and takes the cheapest, or D = 0: the global minimum, not a local one.
"""

import math
from typing import Any

import numpy as np

from core.arrays import Floats
from core.compile_cache import njit
from core.contours.model.variants import Variant

COMPILED: dict[str, Any] = {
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
    miss = t_s * d - t_m
    lean = t_s * w_s + t_m * d
    inverse = 1 / (d * d + w_s)
    scale = w_s / k * inverse * inverse
    bend = t_s * lean + t_m * miss - 4 * d * miss * lean * inverse
    return d + scale * miss * lean, 1 + scale * bend


@njit(inline="always")
def _cost(shape: _Shape, d: float, anchored: float) -> float:
    t_m, t_s, w_s, k = shape
    return w_s * (t_m - t_s * d) ** 2 / (d * d + w_s) + k * (d - anchored) ** 2


@njit(**COMPILED)
def _rising_stretches(shape: _Shape, longest: float) -> list[tuple[float, float, float, float]]:
    """Each stretch of 0 ≤ D ≤ `longest` on which h rises: its two ends, and h at each."""
    t_m, t_s, w_s, _ = shape
    # With D = √w_S · tan θ, h″ is a multiple of cos⁴θ · sin(4θ − 2θ*), with θ* at D = T_M / T_S.
    # Between its zeros h′ is monotonic, and so changes sign at most once.
    first = math.atan(t_m / t_s / math.sqrt(w_s)) / 2
    turns = [min(math.sqrt(w_s) * math.tan(first + n * math.pi / 4), longest) for n in (0, 1)]
    edges = [0.0]
    rising = _h(shape, 0.0)[1] > 0
    for start, end in ((0.0, turns[0]), (turns[0], turns[1]), (turns[1], longest)):
        if (_h(shape, end)[1] > 0) != rising:
            left = start
            right = end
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


@njit(**COMPILED)
def _durations(shape: _Shape, anchored: Floats) -> Floats:
    """The best D for each D₀. It always lies between D₀ and T_M / T_S."""
    longest = max(float(anchored.max()), shape[0] / shape[1]) + 1
    typical = float(anchored.mean())
    best = np.zeros(len(anchored))
    least = np.empty(len(anchored))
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
                    best[token] = d
                    least[token] = cost
    return best


@njit(**COMPILED)
def predict(parameters: Floats, durations_ms: Floats) -> Floats:
    """(3, tokens): L, H and M."""
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    syllable = durations_ms[0]
    onset = durations_ms[1]
    interval = durations_ms[2]
    anchored = onset + a_h * interval - a_l * syllable
    best = _durations((t_m, t_s, w_s, w_l * w_h / (w_l + w_h)), anchored)
    predicted = np.empty((3, len(best)))
    for token in range(len(best)):
        d = best[token]
        predicted[0, token] = a_l * syllable[token] - (d - anchored[token]) * w_h / (w_l + w_h)
        predicted[1, token] = predicted[0, token] + d
        predicted[2, token] = d * (t_m * d + w_s * t_s) / (d * d + w_s)
    return predicted


@njit(**COMPILED)
def predict_by(variant: int, parameters: Floats, durations_ms: Floats) -> Floats:
    """As `predict`, for any `Variant`. Without one constraint, the other three are met exactly."""
    if variant == Variant.FULL:
        return predict(parameters, durations_ms)
    a_l, a_h, t_m, t_s, _, w_h, w_l = parameters
    predicted = np.empty((3, durations_ms.shape[1]))
    for token in range(durations_ms.shape[1]):
        low = a_l * durations_ms[0, token]
        size = t_m
        high = durations_ms[1, token] + a_h * durations_ms[2, token]
        if variant == Variant.NO_SIZE:
            size = t_s * (high - low)
        elif variant == Variant.NO_START:
            low = high - t_m / t_s
        elif variant == Variant.NO_END:
            high = low + t_m / t_s
        elif variant == Variant.DURATION:
            # T_D is T_M / T_S. Only the weights' ratios matter, so w_D is held at T_S².
            pull = (t_m / t_s - (high - low)) / (1 / t_s**2 + 1 / w_l + 1 / w_h)
            low = low - pull / w_l
            high = high + pull / w_h
        predicted[0, token] = low
        predicted[1, token] = high
        predicted[2, token] = size
    return predicted
