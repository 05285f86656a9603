"""What the families' kernels are written with, so that LLVM can vectorise their loops.

The C library's exp, log and log-gamma branch and so take one row at a time. Those here do not.
The window loads the families too, so nothing here imports numba: `compiled` only lists a function,
and `sampler.densities` compiles it.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Floats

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
GAMMA_SHIFT = 7
"""Both series are taken at x + 7, where six terms leave an error below 1e-12."""
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD

TO_COMPILE: list[tuple[Callable[..., Any], dict[str, Any]]] = []
"""Each function, with numba's options for it."""


def compiled[Function: Callable[..., Any]](
    options: dict[str, Any],
) -> Callable[[Function], Function]:
    def listed(function: Function) -> Function:
        TO_COMPILE.append((function, options))
        return function

    return listed


@compiled(_EXACT)
def _bits(x: float) -> Any:
    return np.float64(x).view(np.int64)


@compiled(_EXACT)
def _from_bits(bits: Any) -> Any:
    return np.int64(bits).view(np.float64)


@compiled(_EXACT)
def _polynomial(x: float, coefficients: tuple[float, ...]) -> float:
    """Horner's rule, highest power first, on an even count of terms. Two chains run at once."""
    odd = coefficients[0]
    even = coefficients[1]
    square = x * x
    for index in range(2, len(coefficients), 2):
        odd = odd * square + coefficients[index]
        even = even * square + coefficients[index + 1]
    return odd * x + even


@compiled(_EXACT)
def exp_minus(x: float) -> float:
    """exp(−x) for x ≥ 0, as 2^k · exp(r). It levels off at 1e-304."""
    x = -min(x, 700.0)
    # Adding 1.5 · 2^52 rounds to a whole number and leaves it in the low bits.
    rounded = x * (1 / _LN2) + 1.5 * 2.0**52
    k = rounded - 1.5 * 2.0**52
    return _polynomial(x - k * _LN2, _EXP_SERIES) * _from_bits((_bits(rounded) + 1023) << 52)


@compiled(_EXACT)
def log(x: float) -> float:
    """log x for a finite x > 0, as k · log 2 + log m with m between √½ and √2."""
    k = (_bits(x) - _SQRT_HALF_BITS) >> 52
    m = _from_bits(_bits(x) - (k << 52))
    s = (m - 1) / (m + 1)
    return np.int32(k) * _LN2 + s * _polynomial(s * s, _ATANH_SERIES)


@compiled(_EXACT)
def gamma_terms(x: float, log_z: float) -> tuple[float, float, float]:
    """g, p and ψ(x + 1), where log Γ(x + 1) = g − log p + ½ log 2π and z = x + 7.

    Working at x + 1 keeps all three finite as x → 0. The caller takes the log of several p at once.
    """
    product = x + 1
    slope = 1.0
    for step in range(2, GAMMA_SHIFT):
        product, slope = product * (x + step), slope * (x + step) + product
    z = x + GAMMA_SHIFT
    both = 1 / (z * product)
    inverse = both * product
    square = inverse * inverse
    stirling = (z - 0.5) * log_z - z + inverse * _polynomial(square, _STIRLING_SERIES)
    digamma = log_z - 0.5 * inverse - square * _polynomial(square, _DIGAMMA_SERIES)
    return stirling, product, digamma - slope * z * both


@compiled(KERNEL)
def logistic_rows(eta: Floats, y: Floats, score: Floats) -> float:
    for row in range(len(eta)):
        score[row] = exp_minus(abs(eta[row]))
    total = 0.0
    product = 1.0
    for row in range(len(eta)):
        total += y[row] * eta[row] - max(eta[row], 0.0)
        product *= 1 + score[row]
    for row in range(len(eta)):
        score[row] = y[row] - (1.0 if eta[row] > 0 else score[row]) / (1 + score[row])
    return total - math.log(product)
