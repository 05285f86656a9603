"""Leaving out by Pareto-smoothed importance sampling (Vehtari et al. 2017), many rows at once.

ArviZ takes one row at a time, which for every rating of a study costs a fifth as much as the fit.
"""

import numpy as np
from scipy.special import softmax

from core.arrays import Floats

_FLAT = 0.01
"""Where log weights vary less than this, their tail is too light for smoothing to matter."""


def psis_loo(logs: Floats) -> tuple[Floats, Floats]:
    """The elpd and Pareto k of each row of log-likelihoods by draw."""
    elpd = -log_mean_exp(-logs)
    k = np.zeros(len(logs))
    rough = np.flatnonzero(logs.var(axis=1) > _FLAT)
    draws = logs.shape[1]
    size = int(min(draws / 5, 3 * draws**0.5))
    # A draw's weight is one over its likelihood. Here they rise to 1.
    ordered = np.sort(logs[rough], axis=1)[:, ::-1].astype(float)
    weights = np.exp(np.maximum(ordered[:, -1:] - ordered, -700))
    rest = weights[:, :-size]
    tail = weights[:, -size:]
    with np.errstate(all="ignore"):
        shape, scale = _pareto(tail - rest[:, -1:])
        survival = 1 - (np.arange(size) + 0.5) / size
        fitted = np.minimum(rest[:, -1:] + scale * (survival**-shape - 1) / shape, 1)
    smoothed = np.where(np.isfinite(fitted), fitted, tail)
    ratio = (draws - size + np.sum(smoothed / tail, axis=1)) / (rest.sum(1) + smoothed.sum(1))
    elpd[rough] = ordered[:, -1] + np.log(ratio)
    k[rough] = np.nan_to_num(shape[:, 0], nan=np.inf)
    return elpd, k


def log_mean_exp(logs: Floats) -> Floats:
    top = logs.max(axis=1)
    return top + np.log(np.exp(logs - top[:, None]).mean(axis=1))


def _pareto(excess: Floats) -> tuple[Floats, Floats]:
    """(rows, 1): each rising row's shape and scale, after Zhang & Stephens (2009)."""
    size = excess.shape[1]
    points = 30 + int(size**0.5)
    quartile = excess[:, [int(size / 4 + 0.5) - 1]]
    grid = 1 / excess[:, -1:] + (1 - np.sqrt(points / (np.arange(points) + 0.5))) / (3 * quartile)
    shapes = np.log1p(-grid[..., None] * excess[:, None]).mean(axis=2)
    profile = size * (np.log(-grid / shapes) - shapes - 1)
    theta = np.sum(grid * softmax(profile, axis=1), axis=1, keepdims=True)
    shape = np.log1p(-theta * excess).mean(axis=1, keepdims=True)
    # As if there were ten more draws with a shape of ½, which steadies a short tail.
    return (size * shape + 5) / (size + 10), -shape / theta
