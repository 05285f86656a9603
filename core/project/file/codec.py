"""The project's values as JSON, and back.

Reading follows the annotations of `Project`, so a file chooses no class and can run nothing.
"""

import json
import math
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from itertools import batched
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeAliasType, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from core.project.file.arrays import ArrayReader, ArrayWriter
from core.saving import UNSAVED

type Json = Any


class Encoder:
    def __init__(self, folder: Path) -> None:
        """Paths are written relative to `folder`."""
        self._folder = folder
        self.arrays = ArrayWriter()
        self._seen: dict[int, tuple[int, dict[str, Json]]] = {}

    def encode(self, value: Any) -> Json:
        match value:
            case Enum():
                return value.name
            case None | str() | int():
                return value
            case float():
                return float(value) if math.isfinite(value) else str(float(value))
            case tuple() | list():
                return [one if type(one) is str else self.encode(one) for one in value]
            case frozenset():
                return sorted(map(self.encode, value), key=repr)
            case np.ndarray():
                return self.arrays.place(value)
            case np.generic():
                return self.encode(value.item())
            case Mapping():
                return [self.encode(pair) for pair in value.items()]
            case Path():
                on_one_drive = value.drive == self._folder.drive
                path = os.path.relpath(value.resolve(), self._folder) if on_one_drive else value
                return Path(path).as_posix()
        return self._record(value)

    def _record(self, value: Any) -> Json:
        if id(value) in self._seen:
            number, first = self._seen[id(value)]
            first["#"] = number
            return {"same as #": number}
        kind: type = type(value)
        record = {"@": kind.__name__}
        record |= {name: self.encode(getattr(value, name)) for name in _saved_fields(kind)}
        if "__eq__" not in vars(kind):
            self._seen[id(value)] = len(self._seen), record
        return record


class Decoder:
    def __init__(self, folder: Path, arrays: ArrayReader) -> None:
        self._folder = folder
        self._arrays = arrays
        self._records: dict[int, Json] = {}
        self._shared: dict[tuple[int, type], object] = {}
        self.reader = cache(self._reader)

    def note(self, record: dict[str, Json]) -> Json:
        """The JSON parser's `object_hook`."""
        if "#" in record:
            self._records[record["#"]] = record
        return record

    def _reader(self, hint: Any) -> Callable[[Json], Any]:
        hint = _unaliased(hint)
        kind = get_origin(hint) or hint
        parts = get_args(hint)
        if kind in (Union, UnionType):
            return partial(self._either, _options(hint))
        if kind is np.ndarray:
            return self._arrays.at
        if kind is Path:
            return lambda data: Path(os.path.normpath(self._folder / data))
        if kind is float:
            return float
        if kind in (str, int, bool):
            return partial(_checked, kind)
        if issubclass(kind, Enum):
            return members_of(kind).__getitem__
        if _is_record(kind):
            return partial(self._record, kind, _hints(hint))
        if issubclass(kind, Mapping):
            pairs = self.reader(list[tuple[*parts]])  # type: ignore[valid-type]
            return lambda data: dict(pairs(data))
        if hasattr(kind, "_fields"):
            cells = self.reader(tuple[*_hints(hint).values()])  # type: ignore[misc]
            return lambda data: kind(*cells(data))
        if kind is tuple and parts[-1] is not ...:
            each = [self.reader(part) for part in parts]
            return lambda data: tuple(
                read(one) for read, one in zip(each, _checked(list, data), strict=True)
            )
        return lambda data: kind(map(self.reader(parts[0]), data) if _checked(list, data) else ())

    def _either(self, options: list[Any], data: Json) -> Any:
        if data is None and NoneType in options:
            return None
        name = self._whole(data).get("@") if isinstance(data, dict) else None
        for option in options:
            tag = option.__name__ if _is_record(option) else None
            if option is not NoneType and name == tag:
                return self.reader(option)(data)
        raise TypeError(f"{name} is out of place")

    def _record(self, kind: Any, hints: dict[str, Any], data: Json) -> Any:
        """A field that the file lacks takes its default."""
        data = self._whole(data)
        if (key := (data.get("#"), kind)) in self._shared:
            return self._shared[key]
        own = ((name, one) for name, one in data.items() if name not in ("@", "#"))
        value = kind(**{name: self.reader(hints[name])(one) for name, one in own})
        if "#" in data:
            self._shared[key] = value
        return value

    def _whole(self, data: Json) -> Json:
        return self._records[data["same as #"]] if "same as #" in data else data


def as_text(data: Json) -> Iterator[str]:
    """JSON, in pieces: `json.dumps` of a whole corpus would keep the window's thread waiting."""
    if isinstance(data, dict):
        for place, (name, value) in enumerate(data.items()):
            yield f"{',' if place else '{'}{json.dumps(name)}:"
            yield from as_text(value)
        yield "}"
    elif isinstance(data, list):
        batches = batched(data, 100, strict=False)
        pieces = (json.dumps(some, separators=(",", ":"))[1:-1] for some in batches)
        yield f"[{','.join(pieces)}]"
    else:
        yield json.dumps(data)


def members_of(kind: type[Enum]) -> dict[str, Enum]:
    """With those of its subclasses, as each family of model has its own parts."""
    return {member.name: member for one in (kind, *kind.__subclasses__()) for member in one}


def _is_record(hint: Any) -> bool:
    return is_dataclass(get_origin(hint) or hint)


@cache
def _saved_fields(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.metadata != UNSAVED]


def _hints(hint: Any) -> dict[str, Any]:
    kind = get_origin(hint) or hint
    hints = get_type_hints(kind)
    names = _saved_fields(kind) if _is_record(kind) else hints
    return {n: get_args(hint)[0] if isinstance(hints[n], TypeVar) else hints[n] for n in names}


def _options(hint: Any) -> list[Any]:
    hint = _unaliased(hint)
    if get_origin(hint) not in (Union, UnionType):
        return [hint]
    return [option for part in get_args(hint) for option in _options(part)]


def _unaliased(hint: Any) -> Any:
    while isinstance(alias := get_origin(hint) or hint, TypeAliasType):
        hint = alias.__value__
    return hint


def _checked(kind: type, data: Json) -> Any:
    if not isinstance(data, kind):
        raise TypeError(f"a {type(data).__name__} stands in place of a {kind.__name__}")
    return data
