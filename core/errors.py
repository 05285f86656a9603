"""Failures that are put to the user in words."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """The user's files or choices cannot be used. The text says where, why and what to do."""


class CrashError(Exception):
    """A child process died before it answered."""


def explain(error: BaseException) -> str:
    """The message to show for any failure. What was not foreseen is also logged."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("tonewright").info("Unexpected failure", exc_info=error)
    if isinstance(error, CrashError | MemoryError):
        return (
            "The calculation stopped unexpectedly, perhaps for lack of memory. "
            "Your data are unchanged. Close other programs and try again."
        )
    return (
        f"Tonewright could not finish this step ({type(error).__name__}: {error}). "
        "Your data are unchanged."
    )


@contextmanager
def file_access(path: Path, verb: str) -> Iterator[None]:
    """Turn the system's refusal to open or write `path` into a message."""
    try:
        yield
    except OSError as error:
        message = f"{path} cannot be {verb}: {error.strerror or error}."
        if isinstance(error, PermissionError) and sys.platform == "win32":
            message += " If it is open in Word, Excel or another program, close it and try again."
        raise InputError(message) from error
