"""A step from each format to the next. `docs/project-file.md` says how to add one."""

from collections.abc import Callable
from typing import NamedTuple

from core.project.file.codec import Json
from core.project.file.migrations import format_1_records, from_format_1
from core.project.state import Project


class Migration(NamedTuple):
    reshape: Callable[[dict[str, Json]], None]
    """Changes one record of the file's JSON, in place, to the next format's fields."""
    complete: Callable[[Project], Project]
    """Works out what takes today's code, once all is read."""


MIGRATIONS = {1: Migration(format_1_records.reshape, from_format_1.complete)}
"""By the format that each starts from."""
FORMAT_VERSION = max(MIGRATIONS) + 1


def migrations_from(version: int) -> list[Migration]:
    return [MIGRATIONS[start] for start in range(version, FORMAT_VERSION)]
