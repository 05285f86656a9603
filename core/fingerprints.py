"""Short names for the contents of values, the same in every run of the program."""

import hashlib
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum

import numpy as np


def fingerprint(*values: object) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, Enum):
        yield value.name.encode()  # its value may be wording, which is free to change
    elif isinstance(value, frozenset):
        yield repr(sorted(map(fingerprint, value))).encode()  # a set's order differs between runs
    elif is_dataclass(value):
        yield type(value).__name__.encode()
        yield from _pieces(tuple(getattr(value, field.name) for field in fields(value)))
    elif isinstance(value, tuple) and not all(type(one) is str for one in value):
        for one in value:
            yield from _pieces(one)
    else:
        yield repr(value).encode()
    yield b";"
