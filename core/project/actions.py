"""The long things that a user can do to a project."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.contours.corpus import Corpus, open_corpus
from core.contours.fit import fit_contours
from core.contours.measuring import Selection, measure
from core.contours.rises import Rises
from core.pool import ChildModule, Job, Pool, Task
from core.progress import Progress
from core.project.state import MeasuredTable, Project, Ratings, Recordings, Result, Step
from core.ratings.design import Design
from core.ratings.fit import fit_ratings, warm_up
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

    def is_wanted(self, project: Project) -> bool:
        """False once the inputs have changed: the answer would be to an old question."""
        return project.revision(self.step) == self.revision


def open_ratings(path: Path, encoding: str | None = None, sheet: str | None = None) -> Action:
    return _load_ratings(f"Opening {path.name}", partial(reader.read_table, path, encoding, sheet))


def open_ratings_example() -> Action:
    return _load_ratings("Simulating ratings", examples.ratings_table)


def fit_ratings_model(project: Project) -> Action | None:
    if project.ratings is None or not isinstance(project.ratings.design, Design):
        return None
    job = partial(fit_ratings, project.ratings.design, project.ratings_settings)
    return _compute(project, Step.RATINGS_MODEL, "Fitting the ratings", job, "ratings_fit")


def open_recordings(folder: Path, encoding: str | None = None) -> Action:
    def apply(project: Project, corpus: Corpus) -> Project:
        tier = corpus.tier(None)
        selection = Selection(corpus.tone_tiers[tier].likely_rise, tier)
        return replace(project, contours=Recordings(corpus, selection))

    job = partial(_run, partial(open_corpus, folder, encoding))
    return Action(Step.RECORDINGS, f"Reading the TextGrids in {folder.name}", job, apply)


def open_measurements(path: Path, encoding: str | None = None, sheet: str | None = None) -> Action:
    task = partial(reader.read_table, path, encoding, sheet)
    return _load_measurements(f"Opening {path.name}", task)


def open_contours_example() -> Action:
    return _load_measurements("Simulating rises", examples.rises_table)


def measure_recordings(project: Project) -> Action | None:
    if not isinstance(project.contours, Recordings):
        return None
    job = partial(measure, project.contours.corpus, project.contours.selection)
    return _compute(project, Step.LANDMARKS, "Measuring", job, "measurements")


def fit_contour_model(project: Project) -> Action | None:
    if not isinstance(project.rises, Rises):
        return None
    job = partial(fit_contours, project.rises, project.contour_settings)
    return _compute(project, Step.CONTOUR_MODEL, "Fitting the contours", job, "contour_fit")


def _compute(project: Project, step: Step, title: str, job: Job[Any], field: str) -> Action:
    revision = project.revision(step)

    def apply(later: Project, value: object) -> Project:
        changes: dict[str, Any] = {field: Result(value, revision)}
        return replace(later, **changes)

    return Action(step, title, job, apply, revision)


def _load_ratings(title: str, task: Task[Table]) -> Action:
    def job(pool: Pool, progress: Progress) -> Table:
        table = pool.run(task, progress)
        warm_up(pool)
        return table

    def apply(project: Project, table: Table) -> Project:
        before = project.ratings
        # A file that was corrected and opened again keeps the roles that the user gave it.
        if before and (before.table.path, before.table.headers) == (table.path, table.headers):
            return replace(project, ratings=Ratings(table, before.roles))
        return replace(project, ratings=Ratings(table, propose_roles(table)))

    return Action(Step.RATINGS, title, job, apply)


def _load_measurements(title: str, task: Task[Table]) -> Action:
    def apply(project: Project, table: Table) -> Project:
        return replace(project, contours=MeasuredTable(table))

    return Action(Step.RECORDINGS, title, partial(_run, task), apply)


def _run[Answer](task: Task[Answer], pool: Pool, progress: Progress) -> Answer:
    return pool.run(task, progress)
