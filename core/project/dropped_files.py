"""Opens what was dropped on the start page, in the study that it belongs to."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.description.rises import looks_like_rises
from core.errors import InputError
from core.pool import ChildModule, Pool
from core.progress import Progress
from core.project import contour_actions, ratings_actions
from core.project.action import Action
from core.project.state import Project
from core.project.steps import Step
from core.ratings.importers.responses import Request

if TYPE_CHECKING:
    from core.tables import reader
else:
    reader = ChildModule("core.tables.reader")

_SMALL_BYTES = 20_000_000
"""A table of measurements is never larger, so a larger file need not be read twice."""


def open_anything(paths: Sequence[Path]) -> Action:
    as_ratings = ratings_actions.open_ratings(Request(tuple(paths)))

    def job(pool: Pool, progress: Progress) -> tuple[Action, object]:
        action = as_ratings
        if len(paths) == 1 and pool.run(partial(_holds_contours, paths[0]), progress):
            action = (
                contour_actions.open_recordings
                if paths[0].is_dir()
                else contour_actions.open_measurements
            )(paths[0])
        return action, action.job(pool, progress)

    def apply(project: Project, answer: tuple[Action, object]) -> Project:
        return answer[0].apply(project, answer[1])

    return Action(
        Step.RATINGS,
        as_ratings.title,
        job,
        apply,
        path=as_ratings.path,
        destination=lambda answer: answer[0].step,
        is_rehearsed=True,
    )


def _holds_contours(path: Path, progress: Progress) -> bool:
    if path.is_dir():
        return any(path.rglob("*.textgrid", case_sensitive=False))
    with suppress(InputError, OSError):
        return path.stat().st_size < _SMALL_BYTES and looks_like_rises(
            reader.read_table(path, progress=progress)
        )
    return False
