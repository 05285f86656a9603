"""Means and intervals that take the speaker as the unit."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from core.arrays import Floats, Indices
from core.wording import counted

FEWEST_SPEAKERS = 3
"""With fewer, the tokens are the unit, and a result describes only those who spoke."""
SPEAKERS_TO_RESAMPLE = 8
"""With fewer, resamples of them are too much alike for a bootstrap."""
ALPHA = 0.05
_ANGLES = np.linspace(0, np.pi / 2, 20_001)
_NEARLY_NORMAL = 5000


def whom(speakers: int) -> str:
    return "this speaker" if speakers == 1 else f"these {counted(speakers, 'speaker')}"


def said_of(speakers: int, sentence: str) -> str:
    """With too few for a population, it names whom it describes."""
    if speakers >= FEWEST_SPEAKERS:
        return sentence
    return f"In {whom(speakers)}, {sentence[0].lower()}{sentence[1:]}"


def members(codes: Indices) -> list[Indices]:
    """The places of each code that occurs, in the codes' order."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def mean_of(values: Floats, axis: int = 0) -> Floats:
    """Of those that are not NaN, and NaN where there are none."""
    counts = np.sum(~np.isnan(values), axis)
    return np.nansum(values, axis) / np.where(counts > 0, counts, np.nan)


def means_by(codes: Indices, values: Floats) -> Floats:
    """(codes that occur, steps)"""
    return np.array([mean_of(values[own]) for own in members(codes)])


def standard_errors(units: Floats, axis: int = 0) -> Floats:
    """Of the mean of those that are not NaN, and NaN where there are under two."""
    counts = np.sum(~np.isnan(units), axis)
    squares = mean_of((units - np.expand_dims(mean_of(units, axis), axis)) ** 2, axis)
    return np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))


def jackknife_variance(refits: Floats) -> Floats:
    """`refits` has a row for each unit that was left out."""
    return (len(refits) - 1) * refits.var(axis=0)


def t_interval(values: Floats, variance: Floats, freedom: float, alpha: float = ALPHA) -> Floats:
    """(2, …): the lower and the upper ends."""
    half = t_quantile(freedom, alpha) * np.sqrt(variance)
    return np.array([values - half, values + half])


@lru_cache(maxsize=1000)
def t_quantile(freedom: float, alpha: float = ALPHA) -> float:
    """Two-sided. It is not SciPy's, since the window draws these intervals and must not load that.

    The angle whose tangent is t / √freedom has a density proportional to cos ** (freedom − 1).
    """
    if freedom > _NEARLY_NORMAL:
        return NormalDist().inv_cdf(1 - alpha / 2)
    below = np.r_[0, np.cumsum(np.cos((_ANGLES[1:] + _ANGLES[:-1]) / 2) ** (freedom - 1))]
    return float(np.sqrt(freedom) * np.tan(np.interp(1 - alpha, below / below[-1], _ANGLES)))


def t_quantiles(freedoms: Floats, alpha: float = ALPHA) -> Floats:
    """NaN where there is no degree of freedom."""
    return np.array([t_quantile(one, alpha) if one > 0 else np.nan for one in freedoms.tolist()])


def welch_freedom(variances: Floats, freedoms: Floats) -> float:
    """Of a sum of independent estimates."""
    if not variances.any():
        return float(freedoms.min())
    return float(variances.sum() ** 2 / np.sum(variances**2 / freedoms))
