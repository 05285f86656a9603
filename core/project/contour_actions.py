"""Opening recordings or measurements, and measuring and fitting them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.contours.corpus.corpus import Corpus
from core.contours.corpus.naming import propose_naming
from core.contours.corpus.opening import open_corpus
from core.contours.corpus.source import Source, find_files
from core.contours.cutting.jobs import open_word_list
from core.contours.cutting.word_list import WordList
from core.contours.description.rises import Rises
from core.contours.measurement.doubts import doubts
from core.contours.measurement.measurements import Measurements
from core.contours.measurement.measuring import measure
from core.contours.measurement.selection import proposed, settled
from core.contours.model import fitting as contour_fit
from core.contours.results.targets import Targets, weigh_targets
from core.contours.tones.from_table import F0Table, guessed
from core.errors import InputError
from core.pool import ChildModule, Job, Pool
from core.progress import Progress, within
from core.project.action import Action
from core.project.state import CONTOUR_EXAMPLE, MeasuredTable, Project, Recordings, Result
from core.project.steps import Step
from core.tables.table import Table

if TYPE_CHECKING:
    from core.contours.corpus import textgrids
    from core.project import examples
    from core.tables import reader
else:
    examples = ChildModule("core.project.examples")
    textgrids = ChildModule("core.contours.corpus.textgrids")
    reader = ChildModule("core.tables.reader")


def open_measurements(path: Path, encoding: str | None = None, sheet: str | None = None) -> Action:
    def job(pool: Pool, progress: Progress) -> Table:
        table = pool.run(partial(reader.read_table, path, encoding, sheet), progress)
        contour_fit.warm_up(pool)
        return table

    def apply(project: Project, table: Table) -> Project:
        review = project.review
        if isinstance(project.contours, Recordings):
            review = review.carried_over(project.contours.corpus.checksums, {}, False)
        picked: frozenset[str] = frozenset()
        if isinstance(before := project.contours, MeasuredTable):
            picked = before.picked_columns
        measured = MeasuredTable(table, picked_columns=picked)
        return replace(project, contours=measured, word_list=None, review=review)

    return Action(Step.RECORDINGS, f"Opening {path.name}", job, apply, path=path)


def open_f0_table(path: Path, encoding: str | None = None, sheet: str | None = None) -> Action:
    def job(pool: Pool, progress: Progress) -> F0Table:
        source = guessed(pool.run(partial(reader.read_table, path, encoding, sheet), progress))
        _ = Project(f0_table=source).tone_chart  # which is kept, and so spares the window's thread
        return source

    def apply(project: Project, source: F0Table) -> Project:
        settings = replace(project.tone_settings, by=None, compared=None)
        return replace(project, f0_table=source, tone_settings=settings)

    return Action(Step.TONES, f"Opening {path.name}", job, apply, path=path)


def open_example() -> Action:
    def job(pool: Pool, progress: Progress) -> Corpus:
        folder = pool.run(examples.contour_study, within(progress, 0, 0.9, ""))
        return pool.run(partial(open_corpus, folder), within(progress, 0.9, 1, ""))

    return Action(Step.RECORDINGS, "Synthesising recordings", job, with_corpus)


def open_recordings(source: Source | Path) -> Action:
    """Sounds with no TextGrids are opened as a word list, to be cut."""
    own = Source(source) if isinstance(source, Path) else source

    def job(pool: Pool, progress: Progress) -> Corpus | WordList:
        return pool.run(partial(_corpus_or_word_list, own), progress)

    def apply(project: Project, found: Corpus | WordList) -> Project:
        if isinstance(found, WordList):
            return replace(project, word_list=found)
        return with_corpus(project, found)

    path = None if own.only or own.textgrid_folder else own.folder
    return Action(Step.RECORDINGS, f"Reading {own.folder.name}", job, apply, path=path)


def find_recordings(project: Project, folder: Path) -> Action | None:
    """Points the project to the folder that its recordings have moved to."""
    if not isinstance(before := project.contours, Recordings):
        return None
    task = partial(open_corpus, before.corpus.source.moved_to(folder))

    def apply(later: Project, corpus: Corpus) -> Project:
        if not before.corpus.is_continued_by(corpus):
            raise InputError(
                f"{folder} does not hold this project's recordings: they are missing or differ. "
                f"Choose the folder in which {before.corpus.recordings[0].name} lies."
            )
        return with_corpus(later, corpus)

    return Action(
        Step.RECORDINGS,
        f"Reading {folder.name}",
        lambda pool, progress: pool.run(task, progress),
        apply,
    )


def pick_up_changes(project: Project) -> Action | None:
    """Reads the folder again, and measures again what was measured.

    Nothing is done while sounds are missing, since their measurements would be lost.
    """
    before = project.contours
    if not isinstance(before, Recordings) or before.missing:
        return None
    was_measured = project.is_current(Step.LANDMARKS)

    def job(pool: Pool, progress: Progress) -> tuple[Recordings, Measurements | None]:
        reading = partial(open_corpus, before.corpus.source)
        after = _reopened(before, pool.run(reading, within(progress, 0, 0.2, "")))
        if not was_measured or after.fingerprint == before.fingerprint:
            return after, None
        return after, measure(after.corpus, after.selection, pool, within(progress, 0.2, 1, ""))

    def apply(later: Project, answer: tuple[Recordings, Measurements | None]) -> Project:
        after, measurements = answer
        if (after.fingerprint, after.corpus.problems) == (
            before.fingerprint,
            before.corpus.problems,
        ):
            if later.contours != before:
                return later
            # Copying a folder changes its dates. That is no edit: the project stays equal.
            return replace(later, contours=replace(before, later_stamps=after.corpus.stamps))
        result = Result(measurements, after.fingerprint) if measurements else later.measurements
        review = later.review.carried_over(before.corpus.checksums, after.corpus.checksums, True)
        return replace(later, contours=after, measurements=result, review=review)

    title = "Reading the changed files"
    return Action(Step.LANDMARKS, title, job, apply, before.fingerprint, is_quiet=True)


def export_textgrids(
    project: Project, parent: Path, done: Callable[[Path], object]
) -> Action | None:
    if (measured := project.reviewed) is None:
        return None
    corpus = measured.corpus
    task = partial(textgrids.write_marked, corpus.source, measured.marks(), parent)

    def apply(later: Project, folder: Path) -> Project:
        done(folder)
        return later

    return Action(
        Step.LANDMARKS,
        "Writing TextGrids",
        lambda pool, progress: pool.run(task, progress),
        apply,
        project.revision(Step.LANDMARKS),
    )


def measure_recordings(project: Project) -> Action | None:
    source = project.contours
    if not isinstance(source, Recordings) or isinstance(source.settled, InputError):
        return None

    def job(pool: Pool, progress: Progress) -> Measurements:
        if missing := source.check_files().missing:
            raise InputError(f"{missing[0]} is missing. Find the recordings, or go on without.")
        measurements = measure(source.corpus, source.selection, pool, progress)
        contour_fit.warm_up(pool)
        # Both are kept, and would otherwise be worked out on the window's thread.
        doubts(measurements.tokens)
        _ = [token.numbers for token in measurements.tokens]
        return measurements

    return _compute(project, Step.LANDMARKS, "Measuring", job, "measurements")


def fit_contour_model(project: Project) -> Action | None:
    if not isinstance(project.rises, Rises):
        return None
    job = partial(contour_fit.fit_contours, project.rises, project.contour_settings)
    return _compute(project, Step.CONTOUR_MODEL, "Fitting the contours", job, "contour_fit")


def ask_which_targets(project: Project) -> Action | None:
    if project.contour_fit is None or not project.is_current(Step.CONTOUR_MODEL):
        return None
    fit = project.contour_fit.value
    step = Step.CONTOUR_MODEL

    def apply(later: Project, targets: Targets) -> Project:
        return replace(later, targets=Result(targets, fit.optimum_fingerprint))

    job = partial(weigh_targets, fit)
    return Action(step, "Testing the targets", job, apply, project.revision(step))


def _compute(project: Project, step: Step, title: str, job: Job[Any], field: str) -> Action:
    revision = project.revision(step)

    def apply(later: Project, value: object) -> Project:
        changes: dict[str, Any] = {field: Result(value, revision)}
        return replace(later, **changes)

    return Action(step, title, job, apply, revision)


def _corpus_or_word_list(source: Source, progress: Progress) -> Corpus | WordList:
    if source.textgrid_folder or any(one.textgrid for one in find_files(source, progress)):
        return open_corpus(source, progress)
    return open_word_list(source, progress)


def with_corpus(project: Project, corpus: Corpus) -> Project:
    project = replace(project, word_list=None)
    before = project.contours
    measured = project.measurements
    if not isinstance(before, Recordings):
        return replace(
            project,
            contours=_reopened(None, corpus),
            review=project.review.carried_over({}, corpus.checksums, False),
        )
    is_in_place = before.corpus.folder.resolve() == corpus.folder.resolve()
    is_same = is_in_place or before.corpus.is_continued_by(corpus)
    project = replace(
        project,
        review=project.review.carried_over(before.corpus.checksums, corpus.checksums, is_same),
    )
    if not is_same:
        return replace(project, contours=_reopened(None, corpus))
    if measured and measured.value.corpus.source != corpus.source:
        moved = replace(measured.value.corpus, source=corpus.source)
        measured = replace(measured, value=replace(measured.value, corpus=moved))
    return replace(project, contours=_reopened(before, corpus), measurements=measured)


def _reopened(before: Recordings | None, corpus: Corpus) -> Recordings:
    """The user's choices are kept, as far as the files still allow them."""
    if before is None:
        is_example = corpus.folder.name == CONTOUR_EXAMPLE
        return Recordings(corpus.coded(corpus.naming, None), proposed(corpus), is_example)
    selection = before.selection
    try:
        settled(corpus, selection)
    except InputError:
        selection = proposed(corpus)
    is_renamed = before.corpus.naming != propose_naming(before.corpus.fields)
    coded = corpus.coded(before.corpus.naming if is_renamed else corpus.naming, before.corpus)
    return before.with_corpus(coded, selection)
