"""The mean of a logistic function of a normal variable, which has no closed form."""

import math

import numpy as np

from core.arrays import Floats

_REACH = 4.5
"""In SDs either side of the mean."""
_LONGEST_STEP = 1.4
"""In logits. The trapezoid rule's error falls as exp(−2π² / step), and is here below 0.00002."""


def logistic(eta: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * eta)


def expected_logistic(mean: Floats, sd: Floats) -> Floats:
    """E[logistic(η)] for η ~ Normal(mean, sd), element by element.

    The nodes grow in number with the largest SD. A fixed Gauss–Hermite rule would be wrong by
    whole percentage points where participants differ much, as they do in using a scale's ends.
    """
    step = _LONGEST_STEP / max(float(sd.max()), _LONGEST_STEP)
    either_side = math.ceil(_REACH / step - 0.5)
    nodes = step * np.arange(-either_side, either_side + 1)
    weights = np.exp(-(nodes**2) / 2)
    weights /= weights.sum()

    # This is `logistic` at each node, without the temporary arrays that would double its time.
    half_mean = mean / 2
    half_sd = sd / 2
    total = np.zeros_like(half_mean)
    term = np.empty_like(half_mean)
    for node, weight in zip(nodes.tolist(), weights.tolist(), strict=True):
        np.multiply(half_sd, node, out=term)
        term += half_mean
        np.tanh(term, out=term)
        term *= weight
        total += term
    return np.clip(0.5 + 0.5 * total, 0, 1)
