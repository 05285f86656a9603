"""Each row's log-density and its derivatives, written so that LLVM can vectorise the loops.

The C library's exp, log and log-gamma branch and so take one row at a time. Those here do not.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from core.arrays import Floats
from core.machine_code import njit

KERNEL: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "nsz", "reassoc"}}
"""Lets sums be split among vector lanes, while NaN and infinity keep their meaning.

A loop that sums must not also store. LLVM would sum in another order whenever two short arrays lay
close in memory, and the same seed would give other draws.
"""
_EXACT: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}, "forceinline": True}

_LN2 = math.log(2)
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))
_ATANH_SERIES = tuple(2 / power for power in range(15, 0, -2))
_STIRLING_SERIES = (-691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_DIGAMMA_SERIES = (-691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12)
_SHIFT = 7
"""Both series are taken at x + 7, where six terms leave an error below 1e-12."""
_BLOCK = 400
"""Rows taken at a time, in several short loops that the processor overlaps better than one long
one. A block fits the fastest cache, and a product of as many factors up to 2 cannot overflow."""
_CERTAIN = 40.0
"""A logit whose chance is 1 to the last digit: that of lying within an end of the scale."""
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD


def _reinterpreter(source: Any, target: Any) -> Any:
    @intrinsic
    def reinterpret(_context: Any, _value: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.bitcast(arguments[0], context.get_value_type(target))

        return target(source), generate

    return reinterpret


_bits = _reinterpreter(types.float64, types.int64)
_from_bits = _reinterpreter(types.int64, types.float64)


@njit(**_EXACT)
def _polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    """Horner's rule, highest power first, on an even count of terms. Two chains run at once."""
    odd, even, square = coefficients[0], coefficients[1], x * x
    for index in range(2, len(coefficients), 2):
        odd, even = odd * square + coefficients[index], even * square + coefficients[index + 1]
    return odd * x + even


@njit(**_EXACT)
def _exp_minus(x: float) -> float:
    """exp(−x) for x ≥ 0, as 2^k · exp(r). It levels off at 1e-304."""
    x = -min(x, 700.0)
    # Adding 1.5 · 2^52 rounds to a whole number and leaves it in the low bits.
    rounded = x * (1 / _LN2) + 1.5 * 2.0**52
    k = rounded - 1.5 * 2.0**52
    return _polynomial(x - k * _LN2, _EXP_SERIES) * _from_bits((_bits(rounded) + 1023) << 52)


@njit(**_EXACT)
def log(x: float) -> float:
    """log x for a finite x > 0, as k · log 2 + log m with m between √½ and √2."""
    k = (_bits(x) - _SQRT_HALF_BITS) >> 52
    m = _from_bits(_bits(x) - (k << 52))
    s = (m - 1) / (m + 1)
    return np.int32(k) * _LN2 + s * _polynomial(s * s, _ATANH_SERIES)


@njit(**_EXACT)
def _gamma_terms(x: float, log_z: float) -> tuple[float, float, float]:
    """g, p and ψ(x + 1), where log Γ(x + 1) = g − log p + ½ log 2π and z = x + 7.

    Working at x + 1 keeps all three finite as x → 0. The caller takes the log of several p at once.
    """
    product, slope = x + 1, 1.0
    for step in range(2, _SHIFT):
        product, slope = product * (x + step), slope * (x + step) + product
    z = x + _SHIFT
    both = 1 / (z * product)
    inverse = both * product
    square = inverse * inverse
    stirling = (z - 0.5) * log_z - z + inverse * _polynomial(square, _STIRLING_SERIES)
    digamma = log_z - 0.5 * inverse - square * _polynomial(square, _DIGAMMA_SERIES)
    return stirling, product, digamma - slope * z * both


@njit(**KERNEL)
def _logistic_rows(eta: Floats, y: Floats, score: Floats) -> float:
    for row in range(len(eta)):
        score[row] = _exp_minus(abs(eta[row]))
    total, product = 0.0, 1.0
    for row in range(len(eta)):
        total += y[row] * eta[row] - max(eta[row], 0.0)
        product *= 1 + score[row]
    for row in range(len(eta)):
        score[row] = y[row] - (1.0 if eta[row] > 0 else score[row]) / (1 + score[row])
    return total - math.log(product)


@njit(**KERNEL)
def _beta_rows(
    eta: Floats, log_y: Floats, log_rest: Floats, phi: float, score: Floats
) -> tuple[float, float]:
    """Beta(a, b) with a = μφ and b = (1 − μ)φ, by way of Γ(a) = Γ(a + 1) / a."""
    rows = len(eta)
    # The first half of each array is for a, the second for b.
    work = np.empty((4, 2 * rows))
    share, log_z, product, digamma = work[0], work[1], work[2], work[3]
    for row in range(rows):
        score[row] = _exp_minus(abs(eta[row]))
    for row in range(rows):
        larger = 1 / (1 + score[row])
        share[row] = larger if eta[row] > 0 else score[row] * larger
        share[rows + row] = score[row] * larger if eta[row] > 0 else larger
    for index in range(2 * rows):
        log_z[index] = log(share[index] * phi + _SHIFT)
    total = 0.0
    for index in range(2 * rows):  # it stores only in `work`, whose layout is fixed
        stirling, product[index], digamma[index] = _gamma_terms(share[index] * phi, log_z[index])
        total -= stirling
    for row in range(rows):
        # μ(1 − μ) = exp(−|η|) · larger², whose log stays exact where μ itself underflows.
        larger = max(share[row], share[rows + row])
        total += log(product[row] * product[rows + row] * larger * larger) - abs(eta[row])
    pull = log_z  # which is done with
    for row in range(rows):
        mu, rest = share[row], share[rows + row]
        pull_a, pull_b = log_y[row] - digamma[row], log_rest[row] - digamma[rows + row]
        pull[row], pull[rows + row] = pull_a, pull_b
        score[row] = phi * mu * rest * (pull_a - pull_b) + (rest - mu)
    phi_score = 0.0
    for row in range(rows):
        mu, rest = share[row], share[rows + row]
        total += (mu * phi - 1) * log_y[row] + (rest * phi - 1) * log_rest[row]
        phi_score += mu * pull[row] + rest * pull[rows + row]
    stirling, phi_product, phi_digamma = _gamma_terms(phi, math.log(phi + _SHIFT))
    constant = stirling + math.log(phi / phi_product) - 0.5 * math.log(2 * math.pi)
    return total + rows * constant, phi_score + rows * (phi_digamma + 1 / phi)


@njit(**KERNEL)
def _ordinal_rows(
    eta: Floats, answers: Floats, cuts: Floats, score: Floats, cut_score: Floats
) -> float:
    """P(lower < η + noise ≤ upper) = σ(upper − η) · σ(η − lower) · (1 − exp(lower − upper))."""
    rows, top = len(eta), len(cuts)
    work = np.ones((5, rows))
    under, over, under_score, over_score, ones = work[0], work[1], work[2], work[3], work[4]
    for row in range(rows):
        answer = int(answers[row])
        # An unchosen end's threshold can stray so far that, uncapped, rounding would swamp the sum.
        under[row] = min(cuts[answer] - eta[row], _CERTAIN) if answer < top else _CERTAIN
        over[row] = min(eta[row] - cuts[answer - 1], _CERTAIN) if answer > 0 else _CERTAIN
    total = _logistic_rows(under, ones, under_score) + _logistic_rows(over, ones, over_score)
    sums = np.zeros((top + 1, 3))
    for row in range(rows):
        answer = int(answers[row])
        score[row] = over_score[row] - under_score[row]
        sums[answer, 0] += under_score[row]
        sums[answer, 1] += over_score[row]
        sums[answer, 2] += 1
    for cut in range(top):
        cut_score[cut] += sums[cut, 0] - sums[cut + 1, 1]
    for cut in range(1, top):
        count, gap = sums[cut, 2], cuts[cut] - cuts[cut - 1]
        if count > 0:
            total += count * math.log(-math.expm1(-gap))
            cut_score[cut] += count / math.expm1(gap)
            cut_score[cut - 1] -= count / math.expm1(gap)
    return total


@njit(cache=True, **KERNEL)
def row_densities(eta: Floats, response: Floats, auxiliary: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, and its derivatives by each η and by φ or each cut, if it has such."""
    total, score, auxiliary_score = 0.0, np.empty(len(eta)), np.zeros(len(auxiliary))
    for start in range(0, len(eta), _BLOCK):
        block = slice(start, start + _BLOCK)
        if len(auxiliary) == 0:
            total += _logistic_rows(eta[block], response[0][block], score[block])
        elif len(response) == 1:
            total += _ordinal_rows(
                eta[block], response[0][block], auxiliary, score[block], auxiliary_score
            )
        else:
            phi = auxiliary[0]
            part, phi_part = _beta_rows(
                eta[block], response[0][block], response[1][block], phi, score[block]
            )
            # Beyond this the products overflow. The prior on φ has no mass there.
            total += part if phi < 1e20 else -np.inf
            auxiliary_score[0] += phi_part
    return total, score, auxiliary_score
