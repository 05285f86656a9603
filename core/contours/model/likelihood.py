"""The likelihood of a set of rises, and the local climb to its maximum."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import minimize

from core.arrays import Floats, Indices
from core.contours.model.constraints import misfit, predict
from core.contours.model.ranges import Ranges
from core.contours.result import Optimum

STILL = 5e-5
"""The supplement stops when no parameter moves by 0.005%."""
_MOST_ROUNDS = 50
_WIDEST_LOG_FACTOR = 3.0


@dataclass(frozen=True, eq=False)
class Sample:
    durations_ms: Floats
    observed: Floats
    speaker: Indices
    """Which pitch-range factor each token has. All 0 in a pooled fit."""

    def take(self, tokens: Indices) -> "Sample":
        durations_ms, observed = self.durations_ms.take(tokens, 1), self.observed.take(tokens, 1)
        return Sample(durations_ms, observed, self.speaker[tokens])

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.speaker)

    def levelled(self, factors: Floats) -> Floats:
        """The measurements, with each speaker's M divided by their factor."""
        return np.vstack([self.observed[:2], self.observed[2] / factors[self.speaker]])

    def misfit(
        self, parameters: Floats, factors: Floats, precision: Floats
    ) -> tuple[float, Floats, Floats]:
        return misfit(
            parameters, factors, precision, self.durations_ms, self.observed, self.speaker
        )


def covariance(residuals: Floats) -> Floats:
    """With divisor n. The trace of jitter keeps it invertible for data that have no noise."""
    return residuals @ residuals.T / residuals.shape[1] + 1e-10 * np.eye(3)


def normalising_constant(sigma: Floats, tokens: int) -> float:
    return -tokens / 2 * float(np.linalg.slogdet(2 * np.pi * sigma)[1])


def evaluate(sample: Sample, parameters: Floats, factors: Floats) -> Optimum:
    """These parameters, with the Σ of their own residuals."""
    tokens = len(sample.speaker)
    sigma = covariance(sample.levelled(factors) - predict(parameters, sample.durations_ms))
    log_likelihood = normalising_constant(sigma, tokens) - 1.5 * tokens
    log_likelihood -= float(sample.counts @ np.log(factors))
    return Optimum(parameters, factors, sigma, log_likelihood, settled=False)


def settle(
    sample: Sample, start: Optimum, ranges: Ranges, still: float = STILL, held: int | None = None
) -> Optimum:
    """Climb given Σ, estimate Σ again, and repeat (step 4). `held` names a parameter to leave."""
    current = start
    for _ in range(_MOST_ROUNDS):
        before, current = current, evaluate(sample, *climb(sample, current, ranges, still, held))
        moved = np.abs(current.parameters - before.parameters) > still * np.abs(before.parameters)
        # Along a flat ridge a parameter can drift for ever, to no gain.
        if not moved.any() or abs(current.log_likelihood - before.log_likelihood) < still**2:
            return replace(current, settled=True)
    return current


def climb(
    sample: Sample, start: Optimum, ranges: Ranges, still: float, held: int | None = None
) -> tuple[Floats, Floats]:
    """The nearest maximum given the start's Σ: its parameters and its factors."""
    precision, tokens = np.linalg.inv(start.covariance), len(sample.speaker)

    def unpack(point: Floats) -> tuple[Floats, Floats]:
        return ranges.parameters(point[:7]), np.exp(point[7:] - point[7:].mean())

    def objective(point: Floats) -> tuple[float, Floats]:
        parameters, factors = unpack(point)
        value, by_parameter, by_factor = sample.misfit(parameters, factors, precision)
        gradient = [by_parameter * ranges.slopes(parameters), by_factor - by_factor.mean()]
        return value / tokens, np.concatenate(gradient) / tokens

    point = np.r_[ranges.unit(start.parameters), np.log(start.factors)]
    bounds = [(0.0, 1.0)] * 7 + [(-_WIDEST_LOG_FACTOR, _WIDEST_LOG_FACTOR)] * len(start.factors)
    if held is not None:
        bounds[held] = point[held], point[held]
    # A parameter's error goes as the square root of the objective's.
    options: Any = {"ftol": still**2 / 1e4, "gtol": 0.0, "maxcor": 30}
    found = minimize(objective, point, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return unpack(found.x)


def best_of(optima: Iterable[Optimum]) -> Optimum:
    return max(optima, key=lambda optimum: optimum.log_likelihood)
