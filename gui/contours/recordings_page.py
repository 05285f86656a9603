"""Open recordings and choose what to measure, or open measurements made elsewhere."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from core.contours.cutting.word_list import ALIGNER_ADVICE, WordList
from core.contours.description.rises import Rises
from core.contours.measurement.landmarks import Definition
from core.contours.measurement.selection import Selection, is_a_guess, proposed
from core.errors import InputError
from core.project.action import Action
from core.project.contour_actions import fit_contour_model, measure_recordings, open_recordings
from core.project.state import MeasuredTable, Project, Recordings
from core.project.word_list_actions import cut_recordings, write_and_open
from core.text import ENCODINGS
from core.wording import counted
from gui.contours.missing import MissingRecordings
from gui.contours.recordings.column_choices import ColumnChoices
from gui.contours.recordings.context_tab import ContextTab
from gui.contours.recordings.files_tab import FilesTab
from gui.contours.recordings.labels_tab import LabelsTab
from gui.contours.recordings.word_list_view import WordListView
from gui.contours.size_unit import SizeUnit
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.files import TableSource, choose_folder
from gui.widgets.grid import Grid
from gui.widgets.kept_columns import KeptColumns
from gui.widgets.tabs import LazyTabs
from gui.widgets.text import Banner, ProblemList, Tint

_DEFINITIONS = {
    Definition(
        low, high
    ): f"L is the {'F0 minimum' if low else 'elbow'}, H the {'upper elbow' if high else 'peak'}"
    for low in (False, True)
    for high in (False, True)
}


def _next_action(project: Project) -> Action | None:
    if word_list := project.word_list:
        if not word_list.is_cut:
            return cut_recordings(word_list)
        return write_and_open(word_list, word_list.source.folder) if word_list.words else None
    if isinstance(project.contours, Recordings):
        return measure_recordings(project)
    return fit_contour_model(project)


class RecordingsPage(Page):
    _recordings: Recordings

    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Measure", _next_action)
        self.add_button("Open recordings…", opener.ask_for_recordings)
        self._elsewhere = self.add_button("TextGrids elsewhere…", self._find_textgrids)
        self._elsewhere.setToolTip("Take the TextGrids from another folder, such as an aligner's.")
        self.add_button("Open measurements…", opener.ask_for_measurements)
        self.source = TableSource(partial(opener.open, self.step))
        self.status = Banner()
        self.problems = ProblemList()
        self.preview = Grid()
        self.definition = Choice[Definition](partial(self._select, "definition"))
        self.encoding = Choice[str | None](lambda name: self._reopen(encoding=name))
        self.anchor = QCheckBox("Anchor H to the syllable")
        self.anchor.setToolTip("Rather than to the interval between vowel onsets.")
        self.anchor.clicked.connect(self._set_anchor)
        self._for_recordings = row(self.definition, "TextGrids' encoding", self.encoding)
        self.add_settings(row(None, self.anchor, self._for_recordings))
        self.labels = LabelsTab(lambda recordings: session.edit(contours=recordings))
        self.files = FilesTab(lambda recordings: session.edit(contours=recordings))
        self.context = ContextTab(session)
        self.tabs = LazyTabs[Project](
            {"Labels": self.labels, "Files and speakers": self.files, "Context": self.context}
        )
        self.word_list = WordListView(session)
        self.columns = KeptColumns(self._pick_columns)
        self.unit = SizeUnit(session)
        self.roles = ColumnChoices(lambda source: session.edit(contours=source), self.unit)
        missing = MissingRecordings(session, self)
        for widget in (missing, self.source, self.roles, self.columns, self.status, self.problems):
            self.body.addWidget(widget)
        for view in (self.tabs, self.preview, self.word_list):
            self.body.addWidget(view, 1)

    def press(self) -> None:
        word_list = self.session.project.word_list
        if word_list is None or not word_list.is_cut:
            super().press()
        elif parent := choose_folder(self, "Choose where to make a folder of TextGrids"):
            self.session.start(write_and_open(word_list, parent))

    def display(self, project: Project) -> str | None:
        source = project.word_list or project.contours
        self.anchor.setEnabled(isinstance(source, MeasuredTable))
        self._elsewhere.setVisible(isinstance(source, Recordings | WordList))
        self.word_list.setVisible(isinstance(source, WordList))
        for widget in (self.tabs, self._for_recordings):
            widget.setVisible(isinstance(source, Recordings))
        for table_widget in (self.source, self.roles, self.columns, self.preview):
            table_widget.setVisible(isinstance(source, MeasuredTable))
        self.rename_main_button("Fit" if isinstance(source, MeasuredTable) else "Measure")
        match source:
            case None:
                return (
                    "Open or drop sounds, with TextGrids of the same names if you have them. If L, "
                    "H and M are already measured, open their table instead."
                )
            case WordList():
                return self._show_word_list(project, source)
            case Recordings():
                self._show_recordings(source)
                self.tabs.display(project)
            case MeasuredTable():
                self._show_table(project, source)
        return None

    def _show_table(self, project: Project, source: MeasuredTable) -> None:
        self.problems.show_problems(())
        if self.is_new("source", source.table):
            self.source.show_table(source.table)
            self.preview.show_table(source.table)
        self.roles.display(source)
        self.unit.display(project)
        in_use = source.columns_in_use(project.contour_settings.by)
        self.columns.offer(source.table, in_use, source.picked_columns)
        self.anchor.setChecked(source.anchor_to_syllable)
        if isinstance(rises := project.rises, Rises):
            self.status.announce(" ".join([rises.summary(), *rises.note_texts()]), Tint.GOOD)
        else:
            self.status.announce(str(rises), Tint.CAUTION)

    def _show_word_list(self, project: Project, word_list: WordList) -> str | None:
        self.rename_main_button("Write TextGrids…" if word_list.is_cut else "Cut at the pauses")
        if not word_list.is_cut:
            sounds = counted(len(word_list.recordings), "sound")
            return (
                f"There are no TextGrids with the {sounds} in {word_list.source.folder.name}.\n\n"
                "If you have them in another folder, press “TextGrids elsewhere”.\n\n"
                "If these are words read from a list, press “Cut at the pauses”.\n\n"
                f"{ALIGNER_ADVICE}"
            )
        if not self.is_new("source", word_list) | self.is_new("stimuli", project.stimuli):
            return None
        mismatches = word_list.mismatches() if word_list.words else []
        said = [word_list.summary()]
        if word_list.is_running_speech:
            said.append(f"They are longer than words. {ALIGNER_ADVICE}")
        elif not word_list.words:
            said.append("Now choose their names.")
        elif mismatches:
            said.append("Some names must be wrong. Listen for where they slip, and mend it there.")
        else:
            said.append("There is a piece for every word. Listen to a few, and to the last.")
        self.problems.show_problems([*mismatches, *word_list.problems])
        is_whole = word_list.words and not (mismatches or word_list.is_running_speech)
        self.status.announce(" ".join(said), Tint.GOOD if is_whole else Tint.CAUTION)
        self.word_list.display(project)
        return None

    def _show_recordings(self, recordings: Recordings) -> None:
        self._recordings = recordings
        corpus = recordings.corpus
        selection = recordings.settled
        self.anchor.setEnabled(isinstance(selection, Selection) and bool(selection.phone_tier))
        if not self.is_new("source", recordings):
            return
        self.definition.offer(_DEFINITIONS, recordings.selection.definition)
        self.encoding.offer({None: "As Praat reads it"} | ENCODINGS, corpus.source.encoding)
        if isinstance(selection, InputError):
            self.problems.show_problems(corpus.problems)
            self.status.announce(str(selection), Tint.CAUTION)
            return
        self.anchor.setChecked(selection.anchor_to_syllable)
        problems = [*corpus.problems, *corpus.faults(selection.interval_tiers)]
        self.problems.show_problems(problems)
        said = [
            f"In {corpus.folder.name}: {corpus.summary()}",
            *corpus.renamed_tiers(selection.tiers),
        ]
        is_unsure = is_a_guess(corpus, selection) and selection.tones == proposed(corpus).tones
        if is_unsure:
            said.append("No tier plainly holds tones, so check the tier and the labels to measure.")
        if not selection.phone_tier:
            said.append(
                "No tier gives the vowel onsets, so both ends are anchored to the syllable."
            )
        if problems:
            said.append(f"The rest can be measured despite {counted(len(problems), 'problem')}:")
        self.status.announce(" ".join(said), Tint.CAUTION if problems or is_unsure else Tint.GOOD)

    def _find_textgrids(self) -> None:
        if folder := choose_folder(self, "Choose the folder that the TextGrids are in"):
            self._reopen(textgrid_folder=folder)

    def _reopen(self, **changes: Any) -> None:
        word_list = self.session.project.word_list
        source = word_list.source if word_list else self._recordings.corpus.source
        self.session.start(open_recordings(replace(source, **changes)))

    def _select(self, name: str, value: Any) -> None:
        selection = replace(self._recordings.selection, **{name: value})
        self.session.edit(contours=replace(self._recordings, selection=selection))

    def _pick_columns(self, picked: frozenset[str]) -> None:
        if isinstance(source := self.session.project.contours, MeasuredTable):
            self.session.edit(contours=replace(source, picked_columns=picked))

    def _set_anchor(self, to_syllable: bool) -> None:
        if isinstance(source := self.session.project.contours, MeasuredTable):
            self.session.edit(contours=replace(source, anchor_to_syllable=to_syllable))
        else:
            self._select("anchor_to_syllable", to_syllable)
