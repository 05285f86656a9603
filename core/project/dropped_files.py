"""Opens what was dropped on the start page, in the study that it belongs to."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.corpus.source import SOUNDS, TEXTGRID, Source, holds
from core.contours.description.rises_table import looks_like_rises
from core.contours.tones.from_table import looks_like_f0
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
"""A table of measurements is seldom larger, so a larger file need not be read twice."""


def open_anything(paths: Sequence[Path]) -> Action:
    as_ratings = ratings_actions.open_ratings(Request(tuple(paths)))
    as_recordings = contour_actions.open_recordings(Source.of_paths(paths))

    def job(pool: Pool, progress: Progress) -> tuple[Action, object]:
        action = as_ratings
        if pool.run(partial(_any_is, paths, [TEXTGRID]), progress):
            action = as_recordings
        elif len(paths) == 1:
            step = pool.run(partial(_step_for_table, paths[0]), progress)
            if step is Step.RECORDINGS:
                action = contour_actions.open_measurements(paths[0])
            elif step is Step.TONES:
                action = contour_actions.open_f0_table(paths[0])
        try:
            return action, action.job(pool, progress)
        except InputError:
            # An experiment's folder has sounds too, so its ratings come first.
            if action is as_ratings and pool.run(partial(_any_is, paths, SOUNDS), progress):
                return as_recordings, as_recordings.job(pool, progress)
            raise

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


def is_sound_or_textgrid(path: Path) -> bool:
    return path.suffix.lower() in (*SOUNDS, TEXTGRID)


def _any_is(paths: Sequence[Path], suffixes: Sequence[str], _progress: Progress) -> bool:
    return any(holds(p, suffixes) if p.is_dir() else p.suffix.lower() in suffixes for p in paths)


def _step_for_table(path: Path, progress: Progress) -> Step:
    with suppress(InputError, OSError):
        if path.stat().st_size < _SMALL_BYTES:
            table = reader.read_table(path, progress=progress)
            if looks_like_rises(table):
                return Step.RECORDINGS
            if looks_like_f0(table):
                return Step.TONES
    return Step.RATINGS
