"""Cutting and naming recordings of a word list, and going on with their new TextGrids."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.corpus.corpus import Corpus
from core.contours.corpus.opening import open_corpus
from core.contours.cutting.jobs import cut_at_pauses, write_textgrids
from core.contours.cutting.word_list import WORD_HEADERS, WordList, words_of
from core.pool import ChildModule, Pool
from core.progress import Progress, within
from core.project.action import Action
from core.project.contour_actions import with_corpus
from core.project.state import Project
from core.project.steps import Step
from core.saving import unused_path

if TYPE_CHECKING:
    from core.tables import reader
else:
    reader = ChildModule("core.tables.reader")


def cut_recordings(word_list: WordList) -> Action:
    def apply(later: Project, cut: WordList) -> Project:
        if later.word_list is None or later.word_list.source != cut.source:
            return later
        cut = replace(
            later.word_list, recordings=cut.recordings, is_cut=True, problems=cut.problems
        )
        return replace(later, word_list=cut)

    return Action(
        Step.RECORDINGS, "Cutting at the pauses", partial(cut_at_pauses, word_list), apply
    )


def open_words(path: Path) -> Action:
    def job(pool: Pool, progress: Progress) -> tuple[str, ...]:
        task = partial(reader.read_table, path, None, None, list_headers=WORD_HEADERS)
        return words_of(pool.run(task, progress))

    return Action(Step.RECORDINGS, f"Opening {path.name}", job, with_words)


def with_words(project: Project, words: tuple[str, ...]) -> Project:
    return replace(project, word_list=project.word_list and replace(project.word_list, words=words))


def write_and_open(word_list: WordList, parent: Path) -> Action:
    def job(pool: Pool, progress: Progress) -> Corpus:
        task = partial(write_textgrids, word_list, unused_path(parent, "TextGrids"))
        source = pool.run(task, within(progress, 0, 0.5, ""))
        return pool.run(partial(open_corpus, source), within(progress, 0.5, 1, ""))

    return Action(Step.RECORDINGS, "Writing TextGrids", job, with_corpus)
