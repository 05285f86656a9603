"""Writing files so that nothing is lost, under names that are safe anywhere."""

import errno
import glob
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from core.errors import file_access

UNSAVED = {"is_saved": False}
"""As the metadata of a dataclass's field, keeps it out of project files."""


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    with file_access(path, "written"):
        target = path.resolve()
        _refuse_irreplaceable(target)
        stem = f".{target.name[:60]}.draft-"
        draft = target.with_name(stem + secrets.token_hex(4))
        try:
            with draft.open("x+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            # A program that was killed may have left one of its own.
            for stray in target.parent.glob(glob.escape(stem) + "????????"):
                with suppress(OSError):
                    stray.unlink()


def refuse_unwritable(path: Path) -> None:
    """Before long work, and without touching any file that is there."""
    with file_access(path, "written"):
        target = path.resolve()
        _refuse_irreplaceable(target)
        TemporaryFile(dir=target.parent).close()


def unused_path(parent: Path, name: str, suffix: str = "") -> Path:
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    paths = (parent / (one + suffix) for one in names)
    return next(path for path in paths if not path.exists())


def is_same_file(one: Path, other: Path) -> bool:
    """Under any spelling of the path, and through any link."""
    return one.exists() and other.exists() and one.samefile(other)


def file_stem(text: str) -> str:
    """Only the letters and digits of the text, so that it can name no other folder."""
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()[:40].strip("-")


def _refuse_irreplaceable(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "it is not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
