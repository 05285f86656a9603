"""The long things that a user can do to a project."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.contours import fit as contour_fit
from core.contours.corpus import Corpus, open_corpus
from core.contours.measuring import measure
from core.contours.rises import Rises, looks_like_rises
from core.contours.tokens import Measurements, Selection
from core.pool import ChildModule, Job, Pool, Task
from core.progress import Progress
from core.project.state import MeasuredTable, Project, Ratings, Recordings, Result, Step
from core.ratings import fit as ratings_fit
from core.ratings.design import Design
from core.ratings.trials import propose_roles
from core.tables.table import Table

if TYPE_CHECKING:
    from core.project import examples
    from core.tables import reader
else:
    examples = ChildModule("core.project.examples")
    reader = ChildModule("core.tables.reader")


@dataclass(frozen=True, eq=False)
class Action:
    step: Step
    title: str
    job: Job[Any]
    apply: Callable[[Project, Any], Project]
    """The project, with the job's answer in it."""
    revision: object = None
    path: Path | None = None
    """The file or folder that it opens."""
    destination: Callable[[Any], Step] | None = None
    """The step that the answer belongs to, where only the answer can tell."""

    def is_wanted(self, project: Project) -> bool:
        """False once the inputs have changed: the answer would be to an old question."""
        return project.revision(self.step) == self.revision


def open_table(
    step: Step | None, path: Path, encoding: str | None = None, sheet: str | None = None
) -> Action:
    """With no step, the table goes to the study that its headers suggest."""
    task = partial(reader.read_table, path, encoding, sheet)
    return replace(_load_table(step, f"Opening {path.name}", task), path=path)


def open_ratings_example() -> Action:
    return _load_table(Step.RATINGS, "Simulating ratings", examples.ratings_table)


def open_contours_example() -> Action:
    return _load_table(Step.RECORDINGS, "Simulating rises", examples.rises_table)


def fit_ratings_model(project: Project) -> Action | None:
    if project.ratings is None or not isinstance(project.ratings.design, Design):
        return None
    job = partial(ratings_fit.fit_ratings, project.ratings.design, project.ratings_settings)
    return _compute(project, Step.RATINGS_MODEL, "Fitting the ratings", job, "ratings_fit")


def open_recordings(folder: Path, encoding: str | None = None) -> Action:
    def apply(project: Project, corpus: Corpus) -> Project:
        tier = corpus.tier(None)
        selection = Selection(corpus.tone_tiers[tier].likely_rise, tier)
        return replace(project, contours=Recordings(corpus, selection))

    def job(pool: Pool, progress: Progress) -> Corpus:
        return pool.run(partial(open_corpus, folder, encoding), progress)

    return Action(Step.RECORDINGS, f"Reading {folder.name}", job, apply, path=folder)


def measure_recordings(project: Project) -> Action | None:
    if not isinstance(project.contours, Recordings):
        return None
    corpus, selection = project.contours.corpus, project.contours.selection

    def job(pool: Pool, progress: Progress) -> Measurements:
        measurements = measure(corpus, selection, pool, progress)
        contour_fit.warm_up(pool)
        return measurements

    return _compute(project, Step.LANDMARKS, "Measuring", job, "measurements")


def fit_contour_model(project: Project) -> Action | None:
    if not isinstance(project.rises, Rises):
        return None
    job = partial(contour_fit.fit_contours, project.rises, project.contour_settings)
    return _compute(project, Step.CONTOUR_MODEL, "Fitting the contours", job, "contour_fit")


def _compute(project: Project, step: Step, title: str, job: Job[Any], field: str) -> Action:
    revision = project.revision(step)

    def apply(later: Project, value: object) -> Project:
        changes: dict[str, Any] = {field: Result(value, revision)}
        return replace(later, **changes)

    return Action(step, title, job, apply, revision)


def _load_table(step: Step | None, title: str, task: Task[Table]) -> Action:
    def destination(table: Table) -> Step:
        return step or (Step.RECORDINGS if looks_like_rises(table) else Step.RATINGS)

    def job(pool: Pool, progress: Progress) -> Table:
        table = pool.run(task, progress)
        (ratings_fit if destination(table) is Step.RATINGS else contour_fit).warm_up(pool)
        return table

    def apply(project: Project, table: Table) -> Project:
        if destination(table) is Step.RECORDINGS:
            return replace(project, contours=MeasuredTable(table))
        before = project.ratings
        # A file that was corrected and opened again keeps the roles that the user gave it.
        if before and (before.table.path, before.table.headers) == (table.path, table.headers):
            return replace(project, ratings=Ratings(table, before.roles))
        return replace(project, ratings=Ratings(table, propose_roles(table)))

    return Action(step or Step.RATINGS, title, job, apply, destination=destination)
