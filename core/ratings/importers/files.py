"""The files that a request names, each once."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from core.errors import InputError, file_access
from core.ratings.importers.responses import Request
from core.tables.reader import WORKBOOKS
from core.tables.table import natural_order
from core.wording import counted

MOST_FILES = 5_000
MOST_BYTES = 500_000_000
MOST_ENTRIES = 100_000
"""Of any kind, in the folders that are searched."""

_TABLES = {
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".json",
    ".jsonl",
    ".resultsmfc",
    ".table",
    "",
    *WORKBOOKS,
}


def find_files(request: Request) -> tuple[dict[Path, str], list[str]]:
    """Each file with a name that tells it from the rest, and a note on what was passed over."""
    found: dict[Path, Path] = {}
    others = 0
    for path in request.paths:
        for file in _within(path) if path.is_dir() else [path]:
            is_stray = file is not path and (
                file.suffix.lower() not in _TABLES or not file.is_file()
            )
            if is_stray or (
                file.name.startswith("~$") and len(request.paths) + (file is not path) > 1
            ):
                others += 1
            else:
                found.setdefault(file.resolve(), file)
    if request.participants and len(found) > 1:
        found.pop(request.participants.resolve(), None)
    if not found:
        raise InputError("There is no table to read. Choose CSV, text, JSON or spreadsheet files.")
    size = sum(file.stat().st_size for file in found if file.is_file())
    if len(found) > MOST_FILES or size > MOST_BYTES:
        raise InputError(
            f"That is more than the limit of {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB. "
            "Choose only the files that hold the ratings."
        )
    # Text before a workbook of the same name, which PsychoPy fills with summaries.
    files = sorted(
        found.values(),
        key=lambda file: (
            natural_order(str(file.parent / file.stem)),
            file.suffix.lower() != ".csv",
            file.suffix.lower() in WORKBOOKS,
        ),
    )
    note = [f"Passed over, as not tables: {counted(others, 'file')}."] if others else []
    return dict(zip(files, _names(files), strict=True)), note


def fingerprints(path: Path) -> list[str]:
    """What a copy would share with this file: its bytes, or its name before the format's ending."""
    name = path.with_suffix("") if path.suffix.lower() in _TABLES else path
    with file_access(path, "opened"), path.open("rb") as file:
        return [hashlib.file_digest(file, "sha256").hexdigest(), str(name)]


def _within(folder: Path) -> Iterator[Path]:
    entries = 0
    for parent, folders, names in folder.walk():
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        entries += len(folders) + len(names)
        if entries > MOST_ENTRIES:
            raise InputError(
                f"That folder holds more than the limit of {MOST_ENTRIES:,} files and folders. "
                "Choose the one that holds the ratings."
            )
        yield from (parent / name for name in names if not name.startswith("."))


def _names(files: list[Path]) -> list[str]:
    if len({file.stem for file in files}) == len({file.parent / file.stem for file in files}):
        return [file.name for file in files]
    whole = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100, since links keep their names
    shared = len(Path(os.path.commonpath(whole)).parts)
    return ["/".join(file.parts[shared:]) for file in whole]
