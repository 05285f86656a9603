"""The ways in which data come in: by a dialog, an example, a drop or the recent list."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.contours.corpus.source import Source
from core.project import contour_actions, ratings_actions, stimulus_actions
from core.project.dropped_files import is_sound_or_textgrid, open_anything
from core.project.file.archive import is_project
from core.project.steps import Step
from core.project.word_list_actions import open_words
from core.ratings.importers.responses import Request
from gui.project_files import ProjectFiles
from gui.session import Session
from gui.widgets.files import choose_exports, choose_folder, choose_table


class Opener:
    def __init__(self, session: Session, parent: QWidget, project_files: ProjectFiles) -> None:
        self._session = session
        self._parent = parent
        self.project_files = project_files

    def write_stimuli(self) -> None:
        self._session.step_requested.emit(Step.STIMULI)

    def ask_for_stimuli(self) -> None:
        if path := choose_table(self._parent, "Import a list of stimuli"):
            self.open(Step.STIMULI, path)

    def ask_for_lexicon(self) -> None:
        if path := choose_table(self._parent, "Open a lexicon"):
            self._session.start(stimulus_actions.open_lexicon(path))

    def ask_for_ratings(self) -> None:
        if paths := choose_exports(self._parent, "Open one or more files of ratings"):
            self.open_all(Step.RATINGS, paths)

    def ask_for_ratings_folder(self) -> None:
        if path := choose_folder(self._parent, "Open a folder of ratings"):
            self.open(Step.RATINGS, path)

    def ask_for_recordings(self) -> None:
        if path := choose_folder(self._parent, "Open a folder of recordings and TextGrids"):
            self.open(Step.RECORDINGS, path)

    def ask_for_measurements(self) -> None:
        if path := choose_table(self._parent, "Open a table of L, H and M"):
            self.open(Step.RECORDINGS, path)

    def ask_for_f0_table(self) -> None:
        if path := choose_table(self._parent, "Open a table of F0 by time"):
            self.open(Step.TONES, path)

    def begin(self, step: Step | None, act: Callable[[], None]) -> None:
        """A new study takes a new project, rather than the place of this one's data."""
        project = self._session.project
        held = {
            Step.RATINGS: project.ratings,
            Step.RECORDINGS: project.contours or project.word_list,
            Step.TONES: project.f0_table,
        }
        is_taken = held.get(step) if step else any(held.values())
        if not is_taken or self.project_files.new():
            act()

    def open_recent(self, step: Step | None, path: Path) -> None:
        if step is None:
            self.project_files.open(path)
        else:
            self.begin(step, partial(self.open, step, path))

    def ratings_example(self) -> None:
        if self.project_files.new():
            self._session.start(ratings_actions.open_example())

    def contours_example(self) -> None:
        if self.project_files.new():
            self._session.start(contour_actions.open_example())

    def open(
        self, step: Step | None, path: Path, encoding: str | None = None, sheet: str | None = None
    ) -> None:
        """With no step, it goes to the study that its contents suggest."""
        if step is Step.STIMULI:
            self._session.start(stimulus_actions.open_stimuli(path, encoding, sheet))
        elif step is Step.TONES and not path.is_dir():
            self._session.start(contour_actions.open_f0_table(path, encoding, sheet))
        elif step not in (Step.RECORDINGS, Step.TONES):
            self.open_all(step, [path])
        elif path.is_dir():
            self._session.start(contour_actions.open_recordings(path))
        else:
            self._session.start(contour_actions.open_measurements(path, encoding, sheet))

    def open_all(self, step: Step | None, paths: Sequence[Path]) -> None:
        """Of tables, only ratings come in several files."""
        if projects := [path for path in paths if is_project(path)]:
            self.project_files.open(projects[0])
        elif step is None:
            self.begin(None, lambda: self._session.start(open_anything(paths)))
        elif any(map(is_sound_or_textgrid, paths)) or (
            step is Step.RECORDINGS and all(path.is_dir() for path in paths)
        ):
            self._session.start(contour_actions.open_recordings(Source.of_paths(paths)))
        elif step is Step.RECORDINGS and self._session.project.word_list and len(paths) == 1:
            self._session.start(open_words(paths[0]))
        elif step is Step.RATINGS or len(paths) > 1:
            self._session.start(ratings_actions.open_ratings(Request(tuple(paths))))
        else:
            self.open(step, paths[0])
