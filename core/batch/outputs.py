"""Refuses, before any work, an output that cannot be written or would spoil another file."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from core.errors import InputError
from core.phonology.lexicons.language import bundled_names
from core.saving import is_same_file, refuse_unwritable


class OutputFile(Path):
    """The type of an option that names a file to write. Any other path is taken for an input."""


def refuse_unsafe_outputs(options: Namespace) -> None:
    paths = list(_paths(options))
    for path in paths:
        if _is_standard_output(path):
            raise InputError(
                f"The printed table is being sent to {path}, which this command also uses. "
                "Send it to another file."
            )
    for output in (path for path in paths if isinstance(path, OutputFile)):
        refuse_unwritable(output)
        for other in paths:
            if other is not output and is_same_file(output, other):
                raise InputError(
                    f"Writing {output} would replace {other}, which this command reads. "
                    "Choose another name."
                )


def _paths(options: Namespace) -> Iterator[Path]:
    for value in vars(options).values():
        values = value if isinstance(value, list) else [value]
        yield from (one for one in values if isinstance(one, Path))
    lexicon = getattr(options, "lexicon", None)
    if lexicon and lexicon.casefold() not in bundled_names():
        yield Path(lexicon)


def _is_standard_output(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False
