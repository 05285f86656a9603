"""Compiles the families' kernels into one function, so that one sampler serves them all."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.extending import register_jitable

from core.arrays import Floats
from core.compile_cache import njit
from core.ratings.model.families import DISTRIBUTIONS
from core.ratings.model.family import Kernel
from core.ratings.model.kernel_maths import KERNEL, TO_COMPILE

_BLOCK = 400
"""Rows taken at a time, in several short loops that the processor overlaps better than one long
one. A block fits the fastest cache, and a product of as many factors up to 2 cannot overflow."""

for function, options in TO_COMPILE:
    register_jitable(**options)(function)


def _by_place(kernels: Sequence[Kernel]) -> Any:
    """A compiled function of a kernel's place and its arguments. numba cannot index functions."""
    first = kernels[0]
    others = _by_place(kernels[1:]) if kernels[1:] else None

    def last(place: int, arguments: Any) -> float:
        return first(*arguments)

    def first_or_later(place: int, arguments: Any) -> float:
        return first(*arguments) if place == 0 else others(place - 1, arguments)  # type: ignore[misc]

    chosen = first_or_later if others else last
    # Under one name, code that different processes had compiled could be mixed up in linking.
    chosen.__qualname__ = f"from_{first.__name__}"
    return njit(**KERNEL)(chosen)


_kernel_at = _by_place([distribution.kernel for distribution in DISTRIBUTIONS])


@njit(cache=True, **KERNEL)
def row_densities(
    kernel: int, eta: Floats, response: Floats, auxiliary: Floats
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, and its derivatives by each η and by each auxiliary parameter.

    `kernel` is the distribution's place in `DISTRIBUTIONS`.
    """
    total = 0.0
    score = np.empty(len(eta))
    auxiliary_score = np.zeros(len(auxiliary))
    for start in range(0, len(eta), _BLOCK):
        block = slice(start, start + _BLOCK)
        total += _kernel_at(kernel, (eta, response, auxiliary, score, auxiliary_score, block))
    return total, score, auxiliary_score
