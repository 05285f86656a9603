"""A project's arrays, as `.npy` members of its zip."""

import io
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SMALL = 2_000
"""Shorter arrays share a member, since every token of a corpus has three."""

type Place = dict[str, Any]


class ArrayWriter:
    def __init__(self) -> None:
        self._members = defaultdict[str, list[NDArray[Any]]](list)
        self._lengths = defaultdict[str, int](int)
        self._places: dict[int, Place] = {}

    def place(self, array: NDArray[Any]) -> Place:
        if id(array) not in self._places:
            name = f"arrays/{array.dtype if array.size < _SMALL else len(self._members)}.npy"
            place = {"array": name, "start": self._lengths[name], "shape": list(array.shape)}
            self._places[id(array)] = place
            self._members[name].append(array)
            self._lengths[name] += array.size
        return self._places[id(array)]

    def members(self) -> Iterator[tuple[str, NDArray[Any]]]:
        for name, arrays in self._members.items():
            yield name, arrays[0] if len(arrays) == 1 else np.concatenate(arrays, axis=None)


class ArrayReader:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._flat = cache(lambda name: np.load(io.BytesIO(read(name)), allow_pickle=False).ravel())

    def at(self, place: Place) -> NDArray[Any]:
        flat = self._flat(place["array"])
        start = place["start"]
        shape = place["shape"]
        if flat.dtype.kind not in "biuf":
            raise TypeError(f"{place['array']} holds no numbers")
        return flat[start : start + math.prod(shape)].reshape(shape)
