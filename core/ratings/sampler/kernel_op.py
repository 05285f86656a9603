"""A numba function as a node of a PyTensor graph."""

import hashlib
import inspect
from typing import Any, ClassVar

import numpy as np
import pytensor.tensor as pt
from pytensor.graph import Apply, Op
from pytensor.link.numba.dispatch.basic import register_funcify_and_cache_key


class KernelOp(Op):
    __props__ = ()
    kernel: ClassVar[Any]
    output_ndims: ClassVar[tuple[int, ...]]

    def make_node(self, *inputs: Any) -> Apply:
        outputs = [pt.tensor(dtype="float64", shape=(None,) * ndim) for ndim in self.output_ndims]
        return Apply(self, [pt.as_tensor(value) for value in inputs], outputs)

    def perform(self, _node: Apply, inputs: list[Any], storage: list[list[Any]]) -> None:
        for cell, value in zip(storage, type(self).kernel(*inputs), strict=True):
            cell[0] = np.asarray(value)


@register_funcify_and_cache_key(KernelOp)
def _kernel_and_cache_key(op: KernelOp, **_: Any) -> tuple[Any, str]:
    """The key changes with the source, so that an upgrade never runs stale machine code."""
    module = inspect.getmodule(type(op))
    assert module is not None
    source = type(op).__name__ + inspect.getsource(module)
    return type(op).kernel, hashlib.sha256(source.encode()).hexdigest()
