"""The rivals whose L, H and M are linear in the durations, with the constraint model's errors."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats
from core.contours.model.levenberg_marquardt import JITTER
from core.contours.model.likelihood import Sample
from core.contours.model.rivals import Boundary, Rival
from core.contours.model.variants import Variant

_TIMES = {
    Boundary.SYLLABLE_START: (0, 0, 0, 0),
    Boundary.SYLLABLE_END: (0, 1, 0, 0),
    Boundary.VOWEL_ONSET: (0, 0, 1, 0),
    Boundary.NEXT_VOWEL_ONSET: (0, 0, 1, 1),
}
"""As multiples of 1, the syllable, the vowel onset and the interval."""
_ONE = np.array([1.0, 0, 0, 0])
_MOST_ROUNDS = 500
_STILL = 1e-7
_ROUNDING_MS = 0.5
"""A duration that the others fix as closely as this adds nothing to them."""


@dataclass(frozen=True, eq=False)
class LinearForm:
    """(L, H, M) = (offset + Σ coefficient × term) @ (1, syllable, vowel onset, interval)."""

    offset: Floats
    """(3, 4)"""
    terms: Floats
    """(coefficients, 3, 4)"""

    def weights(self, coefficients: Floats) -> Floats:
        return self.offset + np.tensordot(coefficients, self.terms, 1)

    def predict(self, coefficients: Floats, durations_ms: Floats) -> Floats:
        return self.weights(coefficients) @ _after_ones(durations_ms)


def linear_rivals(sample: Sample) -> list[Rival]:
    """Fixed offsets, from the two boundaries that fit best, then the other two."""
    means_ms = sample.durations_ms.mean(axis=1)
    products = sums_of_products(sample)

    def fitted(
        variant: Variant, boundaries: tuple[Boundary, ...], durations: tuple[int, ...]
    ) -> Rival:
        form = form_of(Rival(variant, np.nan, np.nan, boundaries, durations), means_ms)
        return Rival(variant, fit_linear(form, products)[1], np.nan, boundaries, durations)

    pairs = product(_distinct_boundaries(sample.durations_ms), repeat=2)
    offsets = (fitted(Variant.FIXED_OFFSETS, pair, ()) for pair in pairs)
    durations = _independent(sample.durations_ms)
    return [
        max(offsets, key=lambda one: one.log_likelihood),
        fitted(Variant.CONSTANT_SHAPE, (), durations),
        fitted(Variant.UNRESTRICTED, (), durations),
    ]


def form_of(rival: Rival, means_ms: Floats) -> LinearForm:
    """Durations count from `means_ms`, so that the first three coefficients are a typical rise's.

    They are L, H and M, or for a constant shape the rise's middle, its duration and M.
    """
    offset = np.zeros((3, 4))
    centred = [np.eye(4)[1 + row] - means_ms[row] * _ONE for row in rival.durations]
    measures = np.eye(3)
    linear = list(measures)
    if rival.variant is Variant.FIXED_OFFSETS:
        offset[:2] = [_TIMES[boundary] for boundary in rival.boundaries]
    if rival.variant is Variant.CONSTANT_SHAPE:
        measures = np.array([[1, 1, 0], [-0.5, 0.5, 0], [0, 0, 1]])
        linear = [measures[0]]
    terms = [np.outer(measure, _ONE) for measure in measures]
    terms += [np.outer(measure, duration) for measure in linear for duration in centred]
    return LinearForm(offset, np.array(terms))


def sums_of_products(sample: Sample) -> Floats:
    """(speakers, 7, 7), of 1, the durations, L, H and M: all that a linear model's fit needs."""
    values = _after_ones(np.vstack([sample.durations_ms, sample.observed]))
    order = np.argsort(sample.speaker, kind="stable")
    by_speaker = np.split(values[:, order], np.cumsum(sample.counts)[:-1], axis=1)
    return np.array([own @ own.T for own in by_speaker if own.size])


def fit_linear(form: LinearForm, products: Floats) -> tuple[Floats, float]:
    """The coefficients and the log-likelihood.

    The coefficients, Σ and the speakers' factors each have a closed form given the others.
    """
    counts = products[:, 0, 0]
    scales = np.ones((len(products), 7))
    precision = np.eye(3)
    reached = -np.inf
    for _ in range(_MOST_ROUNDS):
        levelled = np.einsum("si,sij,sj->ij", scales, products, scales)
        weighted = precision @ form.terms
        normal = np.tensordot(weighted @ levelled[:4, :4], form.terms, ((1, 2), (1, 2)))
        remainder = np.hstack([-form.offset, np.eye(3)]) @ levelled[:, :4]
        coefficients = np.linalg.lstsq(normal, np.tensordot(weighted, remainder, 2))[0]
        to_errors = np.hstack([-form.weights(coefficients), np.eye(3)])
        sigma = to_errors @ levelled @ to_errors.T / counts.sum() + JITTER * np.eye(3)
        spread = np.linalg.slogdet(2 * np.pi * sigma)[1]
        height = float(counts @ np.log(scales[:, 6]) - counts.sum() * (spread + 3) / 2)
        if height - reached < _STILL:
            break
        reached = height
        precision = np.linalg.inv(sigma)
        scales[:, 6] = _inverse_factors(products, to_errors, precision)
    return coefficients, height


def _inverse_factors(products: Floats, to_errors: Floats, precision: Floats) -> Floats:
    """Each is the positive root of its score equation. Their geometric mean is then made 1."""
    square = precision[2, 2] * np.maximum(products[:, 6, 6], JITTER)
    linear = products[:, 6, :6] @ (precision[2] @ to_errors[:, :6])
    roots = (np.sqrt(linear**2 + 4 * square * products[:, 0, 0]) - linear) / (2 * square)
    return roots / np.exp(np.log(roots).mean())


def _distinct_boundaries(durations_ms: Floats) -> list[Boundary]:
    """With H anchored to the syllable, the vowel onsets are only its start and end again."""
    times = {
        boundary: np.array(_TIMES[boundary]) @ _after_ones(durations_ms) for boundary in Boundary
    }
    kept: list[Boundary] = []
    for boundary in Boundary:
        if all(np.std(times[boundary] - times[other]) > _ROUNDING_MS for other in kept):
            kept.append(boundary)
    return kept


def _independent(durations_ms: Floats) -> tuple[int, ...]:
    kept: list[int] = []
    for row, values in enumerate(durations_ms):
        others = _after_ones(durations_ms[kept]).T
        if np.std(values - others @ np.linalg.lstsq(others, values)[0]) > _ROUNDING_MS:
            kept.append(row)
    return tuple(kept)


def _after_ones(rows: Floats) -> Floats:
    return np.vstack([np.ones(rows.shape[1]), rows])
