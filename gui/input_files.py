"""The files that data have been read from, remembered so that no export replaces one unasked."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSettings

from core.fingerprints import fingerprint
from core.project.state import MeasuredTable, Project

_MOST = 2000


def remember_sources(project: Project) -> None:
    """By a hash of the path, since files' names can be participants' own."""
    if names := list(map(_hashed, _sources(project))):
        kept = list(dict.fromkeys([*names, *_remembered()]))[:_MOST]
        QSettings().setValue("sources", " ".join(kept))


def is_source(path: Path) -> bool:
    """Whether it was read, by itself or with its folder."""
    target = path.resolve()
    return target.exists() and not set(_remembered()).isdisjoint(
        map(_hashed, [target, *target.parents])
    )


def _sources(project: Project) -> Iterator[Path]:
    if project.imported and project.imported.table.path:
        yield project.imported.table.path
    if isinstance(project.contours, MeasuredTable) and project.contours.table.path:
        yield project.contours.table.path
    if project.ratings:
        request = project.ratings.responses.request
        yield from request.paths
        if request.participants:
            yield request.participants


def _remembered() -> list[str]:
    return str(QSettings().value("sources", "")).split()


def _hashed(path: Path) -> str:
    return fingerprint(str(path.resolve()).casefold())[:16]
