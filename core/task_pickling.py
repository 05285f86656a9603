"""Packs a task for a child process without stalling the window's thread."""

import copyreg
import io
import pickle
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from core.progress import Progress

_LARGE_BYTES = 2**21


class PickledTask:
    """Packed when its turn comes, and unpacked when it is called.

    A failure in either is the task's own. Left to pebble, it would hang the job.
    """

    def __init__(self, task: Callable[[Progress], Any], folder: Path) -> None:
        self._task = task
        self._folder = folder

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            _Pickler(packed := _Yielding(), self._folder).dump(self._task)
        except Exception as error:
            return partial, (_fail, error)
        return partial, (_unpack_and_run, packed.getvalue())


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, folder: Path) -> None:
        super().__init__(file)
        self._folder = folder

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.nbytes > _LARGE_BYTES:
            return NotImplemented if value.dtype.hasobject else self._by_file(value)
        if not (is_dataclass(value) and hasattr(value, "__dict__")) or isinstance(value, type):
            return NotImplemented
        # Only the fields: meanwhile the window may add to what is cached on it.
        state = {field.name: getattr(value, field.name) for field in fields(value)}
        return copyreg.__newobj__, (type(value),), state  # type: ignore[attr-defined]

    def _by_file(self, array: np.ndarray) -> Any:
        """Writing lets go of the interpreter's lock, and copying into a message does not."""
        path = self._folder / f"{uuid.uuid4()}.npy"
        try:
            np.save(path, array)
        except OSError:  # a full disk must not stop a fit, nor be left full
            with suppress(OSError):
                path.unlink()
            return NotImplemented
        return _collect, (path,)


class _Yielding(io.BytesIO):
    """Passes through Python at each write, so that pickling lets the window's thread have turns."""

    def write(self, data: Any) -> int:
        return super().write(data)


def _collect(path: Path) -> Any:
    array = np.load(path)
    path.unlink()
    return array


def _unpack_and_run(packed: bytes, progress: Progress) -> Any:
    return pickle.loads(packed)(progress)


def _fail(error: Exception, _progress: Progress) -> None:
    raise error
