"""Each participant's or item's effects, centred as far as that level's own data allow.

A level's effects are L·v, where v has a standard normal prior. If its ratings are roughly normal in
the effects, with `information` H and `pull` r, then given L

    v ~ Normal(A⁻¹Lᵀr, A⁻¹)      A = I + LᵀHL = CCᵀ

so we sample w, and set v = C⁻ᵀ(C⁻¹Lᵀr + w). That is the non-centred form where the data are weak or
σ is small, and the centred form where they are strong. It follows σ as σ moves, so neither funnel
can form. H and r only steer the sampler: with the Jacobian, the posterior is exact for any values.

The level is the last axis of every array, and the innermost loop, so that the loops vectorise.
"""

from typing import Any

import numpy as np
from pytensor.gradient import disconnected_type

from core.arrays import Floats
from core.compile_cache import njit
from core.ratings.model.kernel_maths import KERNEL, log
from core.ratings.sampler.kernel_op import KernelOp


@njit(**KERNEL)
def _multiply(matrix: Floats, rows: Floats) -> Floats:
    product = np.zeros((len(matrix), rows.shape[1]))
    for a in range(len(matrix)):
        for b in range(len(rows)):
            entry = matrix[a, b]
            if entry != 0:
                for i in range(rows.shape[1]):
                    product[a, i] += entry * rows[b, i]
    return product


@njit(**KERNEL)
def _take_product(target: Floats, first: Floats, second: Floats) -> None:
    for i in range(len(target)):
        target[i] -= first[i] * second[i]


@njit(**KERNEL)
def _divide(target: Floats, divisor: Floats) -> None:
    for i in range(len(target)):
        target[i] /= divisor[i]


@njit(**KERNEL)
def _solve(factor: Floats, vectors: Floats, transposed: bool) -> Floats:
    """C⁻¹x, or C⁻ᵀx, for each level."""
    size = len(vectors)
    solved = vectors.copy()
    for step in range(size):
        a = size - 1 - step if transposed else step
        for b in range(a + 1, size) if transposed else range(a):
            _take_product(solved[a], factor[b, a] if transposed else factor[a, b], solved[b])
        _divide(solved[a], factor[a, a])
    return solved


@njit(**KERNEL)
def _centre(
    root: Floats, pull: Floats, w: Floats, information: Floats
) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    size, levels = w.shape
    root_t = root.T.copy()
    half = _multiply(root_t, information.reshape(size, size * levels)).reshape(size, size, levels)
    factor = np.zeros((size, size, levels))
    log_jacobian = 0.0
    for j in range(size):
        column = _multiply(root_t, half[j])
        for a in range(j, size):
            for b in range(j):
                _take_product(column[a], factor[a, b], factor[j, b])
        for i in range(levels):
            factor[j, j, i] = np.sqrt(1 + column[j, i])
        for i in range(levels):  # apart from the store: see `KERNEL`
            log_jacobian -= log(factor[j, j, i])
        for a in range(j + 1, size):
            for i in range(levels):
                factor[a, j, i] = column[a, i] / factor[j, j, i]
    shift = _solve(factor, _multiply(root_t, np.ascontiguousarray(pull)), np.bool_(False))
    v = _solve(factor, shift + w, np.bool_(True))
    return v, np.array(log_jacobian), factor, half, shift


@njit(**KERNEL)
def _centre_backwards(
    root: Floats,
    pull: Floats,
    v: Floats,
    factor: Floats,
    half: Floats,
    shift: Floats,
    d_v: Floats,
    d_log_jacobian: Floats,
) -> tuple[Floats, Floats, Floats]:
    """The steps of `_centre` in reverse. Each d_x is the log-density's derivative by x."""
    size, levels = v.shape
    d_w = _solve(factor, np.ascontiguousarray(d_v), np.bool_(False))
    d_pulled = _solve(factor, d_w, np.bool_(True))
    d_factor = np.zeros((size, size, levels))
    weight = d_log_jacobian.item()
    for a in range(size):
        for b in range(a + 1):
            _take_product(d_factor[a, b], v[a], d_w[b])
            _take_product(d_factor[a, b], d_pulled[a], shift[b])
    # Undoing the Cholesky recurrence leaves the derivative by A's lower triangle in d_factor.
    for j in range(size - 1, -1, -1):
        for a in range(j + 1, size):
            _divide(d_factor[a, j], factor[j, j])
            _take_product(d_factor[j, j], d_factor[a, j], factor[a, j])
        for i in range(levels):
            inverse = 1 / factor[j, j, i]
            d_factor[j, j, i] = (d_factor[j, j, i] - weight * inverse) * inverse / 2
        for b in range(j):
            for a in range(j, size):
                _take_product(d_factor[a, b], d_factor[a, j], factor[j, b])
                _take_product(d_factor[j, b], d_factor[a, j], factor[a, b])
    d_root = np.zeros((size, size))
    for a in range(size):
        for b in range(size):
            total = 0.0
            for i in range(levels):
                total += pull[a, i] * d_pulled[b, i]
            for c in range(size):
                for i in range(levels):
                    total += half[c, a, i] * (d_factor[c, b, i] + d_factor[b, c, i])
            d_root[a, b] = total
    return d_root, _multiply(root.copy(), d_pulled), d_w


class _CentreBackwards(KernelOp):
    kernel = _centre_backwards
    output_ndims = (2, 2, 2)


class _Centre(KernelOp):
    """The outputs after the first two are kept for the way back."""

    kernel = _centre
    output_ndims = (2, 0, 3, 3, 2)

    def connection_pattern(self, node: Any) -> list[list[bool]]:
        return [[index < 3] * 2 + [False] * 3 for index in range(len(node.inputs))]

    def pullback(self, inputs: list[Any], outputs: list[Any], cotangents: list[Any]) -> list[Any]:
        v, _, *kept = outputs
        gradients = _CentreBackwards()(*inputs[:2], v, *kept, *cotangents[:2])
        return [*gradients, disconnected_type()]


def centre(root: Any, pull: Any, w: Any, information: Any) -> tuple[Any, Any]:
    """The symbolic v, and log |dv/dw|."""
    v, log_jacobian, *_ = _Centre()(root, pull, w, information)
    return v, log_jacobian
