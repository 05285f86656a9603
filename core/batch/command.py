"""What the commands share: their answer, their usual options, and their progress line."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.pool import ChildModule, Pool
from core.progress import Update
from core.tables.output import Sheet
from core.tables.table import Table

if TYPE_CHECKING:
    from core.tables import reader
else:
    reader = ChildModule("core.tables.reader")

type Answer = tuple[Sheet, Sequence[str]]
type NewCommand = Callable[[str, str, Callable[[Namespace, Pool], Answer]], ArgumentParser]
"""Makes a command's parser from its name, its help and what it runs."""


def add_sheet(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", help="a workbook's sheet (default: the largest)")


def add_fit_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--seed", type=_seed, default=1, metavar="N")
    add_sheet(parser)


def open_table(options: Namespace) -> Table:
    """In this process, while the children are loading what they will need."""
    return reader.read_table(options.file, options.encoding, options.sheet)


def open_list(path: Path, encoding: str | None, sheet: str | None, headers: Sequence[str]) -> Table:
    """It has a row of headers only if one of these is in it."""
    return reader.read_table(path, encoding, sheet, list_headers=headers)


def counting_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 1000:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 to 999")
    return int(text)


def names(text: str) -> list[str]:
    """A comma within brackets is part of a name."""
    return [name.strip() for name in re.split(r",(?![^(]*\))", text) if name.strip()]


def show_progress(update: Update) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(f"\r{update.fraction:4.0%} {update.stage:<74}\r")


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text} is not a whole number from 0 up")
    return int(text)
