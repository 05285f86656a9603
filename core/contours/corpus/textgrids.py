"""TextGrids, in any format that Praat reads: their tiers, and the copies that we write."""

import re
import secrets
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from core.contours.corpus.source import MARKED, Source
from core.contours.corpus.syllables import Interval, Tiers
from core.contours.corpus.tiers import OUR_POINT_TIER
from core.errors import InputError, file_access
from core.progress import Progress, Update
from core.saving import unused_path
from core.text import decode

MOST_BYTES = 100_000_000
_FIELD = re.compile(r'"([^"]*(?:""[^"]*)*)"|(\S+)')


def read_tiers(path: Path, name: str, encoding: str | None = None) -> Tiers:
    """A repeated tier name gets a number. `name` is how messages refer to the file."""
    grid = _open(path, name, encoding)
    with _scratch_file() as copy:
        # Asking Praat for each interval in turn takes 0.5 ms a time. Its own short format is plain.
        call("Text writing preferences", "UTF-8")
        grid.save_as_short_text_file(str(copy))
        text = unicodedata.normalize("NFC", copy.read_text(encoding="utf-8"))
    body = text.partition("<exists>")[2]
    return _tiers(bare or quoted.replace('""', '"') for quoted, bare in _FIELD.findall(body))


def write_marked(
    source: Source, marks: Mapping[str, Mapping[float, str]], parent: Path, progress: Progress
) -> Path:
    """Copies of the named TextGrids, each with a point tier of its marks, in a new folder."""
    folder = unused_path(parent, MARKED)
    for place, (name, own) in enumerate(marks.items()):
        progress(Update(place / len(marks)))
        grid = _open(source.path_of(name), name, source.encoding)
        tier = call(grid, "Get number of tiers") + 1
        call(grid, "Insert point tier", tier, OUR_POINT_TIER)
        for time_s, label in own.items():
            call(grid, "Insert point", tier, time_s, label)
        for earlier in range(tier - 1, 0, -1):
            if call(grid, "Get tier name", earlier) == OUR_POINT_TIER:
                call(grid, "Remove tier", earlier)
        _save(grid, folder / name)
    return folder


def write_tiers(path: Path, tiers: Tiers, duration_s: float) -> None:
    """A new TextGrid. Each tier's intervals are in order, and the rest of it is left blank."""
    grid = parselmouth.TextGrid(0, duration_s, list(tiers), [])
    for number, intervals in enumerate(tiers.values(), start=1):
        edges = {edge for one in intervals for edge in (one.start_s, one.end_s)}
        for edge_s in sorted(edges - {0, duration_s}):
            call(grid, "Insert boundary", number, edge_s)
        for one in intervals:
            place = call(grid, "Get interval at time", number, (one.start_s + one.end_s) / 2)
            call(grid, "Set interval text", number, place, one.label)
    _save(grid, path)


def _save(grid: parselmouth.TextGrid, path: Path) -> None:
    with file_access(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        call("Text writing preferences", "UTF-8")
        try:
            grid.save_as_text_file(str(path))
        except parselmouth.PraatError as error:
            raise OSError(praat_says(error)) from error


def _open(path: Path, name: str, encoding: str | None) -> parselmouth.TextGrid:
    with file_access(path, "opened"), ExitStack() as scratch:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**6} MB.")
        if encoding and not (data := path.read_bytes()).startswith(b"ooBinaryFile"):
            path = scratch.enter_context(_scratch_file())
            path.write_bytes(decode(data, name, encoding)[0].encode())
        try:
            grid = parselmouth.read(str(path))
        except parselmouth.PraatError as error:
            raise InputError(f"{name} cannot be read as a TextGrid: {praat_says(error)}") from error
    if not isinstance(grid, parselmouth.TextGrid):
        raise InputError(f"{name} holds a Praat {grid.class_name}, not a TextGrid.")
    return grid


@contextmanager
def _scratch_file() -> Iterator[Path]:
    """Praat reads and writes only files. A name will do: making the file first is slower."""
    path = Path(tempfile.gettempdir()) / f"tonewright-{secrets.token_hex(12)}.TextGrid"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def praat_says(error: Exception) -> str:
    """Praat's first line is the cause. The rest only retrace its steps."""
    return str(error).partition("\n")[0]


def _tiers(fields: Iterator[str]) -> Tiers:
    tiers: Tiers = {}
    for number in range(1, 1 + int(next(fields, 0))):
        kind, name, _start, _end, size = (next(fields) for _ in range(5))
        width = 3 if kind == "IntervalTier" else 2
        entries = [[next(fields) for _ in range(width)] for _ in range(int(size))]
        unique = f"{name.strip()} (tier {number})" if name.strip() in tiers else name.strip()
        tiers[unique] = tuple(
            Interval(float(times[0]), float(times[-1]), label.strip()) for *times, label in entries
        )
    return tiers
