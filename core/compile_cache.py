"""Where numba keeps the code that it compiles, for our kernels and for PyTensor's.

numba's own store trusts whatever it reads, and notices a change only in a function's own file,
though the code of all that the function calls is compiled into it. Kernels take `njit` from here,
so that this store is in its place before any is defined.
"""

import hashlib
import pickle
import shutil
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import caching, serialize

from core import CACHE
from core.fingerprints import fingerprint

__all__ = ["njit"]

_MOST_BUILDS = 3
"""More than one, so that two installed versions do not take turns at compiling."""
_PACKAGES = ("tonewright", "llvmlite", "numba", "numpy", "pymc", "pytensor", "scipy")
_CONSTANTS = ("contours/model/variants.py", "ratings/model/families/__init__.py")
"""Files that have no kernel, but whose values are compiled into one."""
_DIGEST_BYTES = hashlib.sha256().digest_size


class _Store:
    """One function's code, in a file for each signature. What fails its checksum is absent."""

    def __init__(self, cache_path: str, filename_base: str, source_stamp: object) -> None:
        self._function = filename_base, source_stamp

    def load(self, key: object) -> Any:
        try:
            data = self._path(key).read_bytes()
        except OSError:
            return None
        digest = data[:_DIGEST_BYTES]
        pickled = data[_DIGEST_BYTES:]
        if hashlib.sha256(pickled).digest() != digest:
            return None
        stored_key, code = pickle.loads(pickled)
        return code if stored_key == key else None

    def save(self, key: object, code: object) -> None:
        path = self._path(key)
        pickled = serialize.dumps((key, code))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(hashlib.sha256(pickled).digest() + pickled)

    def _path(self, key: object) -> Path:
        return _build_folder() / fingerprint(self._function, str(key))[:32]


@cache
def _build_folder() -> Path:
    """The folder for these kernels and these libraries."""
    folder = CACHE / "machine code" / _build_name()
    folder.mkdir(parents=True, exist_ok=True)
    folder.touch()
    with suppress(OSError):  # another process may be at the same work
        _remove_old_builds(folder)
    return folder


def _build_name() -> str:
    core = Path(__file__).parent
    sources = [path.read_bytes() for path in sorted(core.rglob("*.py"))]
    kernels = [source for source in sources if b"@njit" in source or b"@compiled" in source]
    constants = [(core / name).read_bytes() for name in _CONSTANTS]
    return fingerprint(*kernels, *constants, sys.version, *map(version, _PACKAGES))[:16]


def _remove_old_builds(current: Path) -> None:
    others = [path for path in current.parent.iterdir() if path != current]
    others.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    for old in others[_MOST_BUILDS - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    for left in CACHE.rglob("*.nb[ci]"):  # by numba's own store, in an earlier Tonewright
        left.unlink()


caching.IndexDataCacheFile = _Store
