"""The interval tiers of a TextGrid, in any format that Praat reads."""

import re
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from core.contours.syllables import Interval, Tiers
from core.errors import InputError, file_access
from core.text import decode

MOST_BYTES = 100_000_000
_FIELD = re.compile(r'"([^"]*(?:""[^"]*)*)"|(\S+)')


def read_tiers(path: Path, name: str, encoding: str | None = None) -> Tiers:
    """A repeated tier name gets a number. `name` is how messages refer to the file."""
    with file_access(path, "opened"), tempfile.TemporaryDirectory() as folder:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**6} MB.")
        copy = Path(folder) / "copy.TextGrid"
        if encoding and not (data := path.read_bytes()).startswith(b"ooBinaryFile"):
            copy.write_bytes(decode(data, name, encoding)[0].encode())
            path = copy
        try:
            grid = parselmouth.read(str(path))
        except parselmouth.PraatError as error:
            raise InputError(f"{name} cannot be read as a TextGrid: {praat_says(error)}") from error
        if not isinstance(grid, parselmouth.TextGrid):
            raise InputError(f"{name} holds a Praat {grid.class_name}, not a TextGrid.")
        # Asking Praat for each interval in turn takes 0.5 ms a time. Its own short format is plain.
        call("Text writing preferences", "UTF-8")
        grid.save_as_short_text_file(str(copy))
        text = unicodedata.normalize("NFC", copy.read_text(encoding="utf-8"))
    body = text.partition("<exists>")[2]
    return _tiers(bare or quoted.replace('""', '"') for quoted, bare in _FIELD.findall(body))


def praat_says(error: Exception) -> str:
    """Praat's first line is the cause. The rest only retrace its steps."""
    return str(error).partition("\n")[0]


def _tiers(fields: Iterator[str]) -> Tiers:
    tiers: Tiers = {}
    for number in range(1, 1 + int(next(fields, 0))):
        kind, name, _start, _end, count = (next(fields) for _ in range(5))
        width = 3 if kind == "IntervalTier" else 2
        entries = [[next(fields) for _ in range(width)] for _ in range(int(count))]
        if kind == "IntervalTier":
            unique = f"{name.strip()} (tier {number})" if name.strip() in tiers else name.strip()
            tiers[unique] = tuple(Interval(float(a), float(b), c.strip()) for a, b, c in entries)
    return tiers
