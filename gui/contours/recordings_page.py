"""Open recordings and choose what to measure, or open measurements made elsewhere."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from core.contours.description.rises import Rises
from core.contours.measurement.landmarks import Definition
from core.contours.measurement.measuring import settled
from core.contours.measurement.tokens import Direction
from core.project.action import Action
from core.project.contour_actions import fit_contour_model, measure_recordings
from core.project.state import MeasuredTable, Project, Recordings
from core.text import ENCODINGS
from core.wording import counted
from gui.contours.missing import MissingRecordings
from gui.contours.recordings.context_tab import ContextTab
from gui.contours.recordings.files_tab import FilesTab
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.files import TableSource
from gui.widgets.grid import Grid
from gui.widgets.kept_columns import KeptColumns
from gui.widgets.tabs import LazyTabs
from gui.widgets.text import Banner, ProblemList, Tint

_DIRECTIONS = {None: "as the contours show", Direction.RISE: "a rise", Direction.FALL: "a fall"}
_DEFINITIONS = {
    Definition(
        low, high
    ): f"L is the {'F0 minimum' if low else 'elbow'}, H the {'upper elbow' if high else 'peak'}"
    for low in (False, True)
    for high in (False, True)
}


def _next_action(project: Project) -> Action | None:
    return measure_recordings(project) or fit_contour_model(project)


class RecordingsPage(Page):
    _recordings: Recordings

    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Measure", _next_action)
        self.add_button("Open recordings…", opener.ask_for_recordings)
        self.add_button("Open measurements…", opener.ask_for_measurements)
        self.source = TableSource(partial(opener.open, self.step))
        self.status = Banner()
        self.problems = ProblemList()
        self.preview = Grid()
        self.tier = Choice[str](self._pick_tier)
        self.tone = Choice[str](partial(self._select, "tone"))
        self.phones = Choice[str](partial(self._select, "phone_tier"))
        self.direction = Choice[Direction | None](partial(self._select, "direction"))
        self.definition = Choice[Definition](partial(self._select, "definition"))
        self.encoding = Choice[str | None](
            lambda name: opener.open(self.step, self._recordings.corpus.folder, name)
        )
        self.anchor = QCheckBox("Anchor H to the syllable")
        self.anchor.setToolTip("Rather than to the interval between vowel onsets.")
        self.anchor.clicked.connect(self._set_anchor)
        self._phones_row = row("Phones on", self.phones)
        self._choices = row(
            *(
                "Tones on",
                self.tier,
                self._phones_row,
                "Tone",
                self.tone,
                "Measure",
                self.direction,
            ),
            *(None, "Encoding", self.encoding),
        )
        self.add_settings(row(None, self.anchor, self.definition))
        self.files = FilesTab(lambda recordings: session.edit(contours=recordings))
        self.context = ContextTab(session)
        self.tabs = LazyTabs[Project]({"Files and speakers": self.files, "Context": self.context})
        missing = MissingRecordings(session, self)
        self.columns = KeptColumns(self._pick_columns)
        for widget in (
            missing,
            self.source,
            self.columns,
            self.status,
            self.problems,
            self._choices,
        ):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.preview, 1)

    def display(self, project: Project) -> str | None:
        source = project.contours
        self.rename_main_button("Fit" if isinstance(source, MeasuredTable) else "Measure")
        self.anchor.setEnabled(source is not None)
        for widget in (self._choices, self.tabs, self.definition):
            widget.setVisible(isinstance(source, Recordings))
        if source is None:
            return (
                "Open or drop a folder of sounds, each with a TextGrid of the same name. If L, H "
                "and M are already measured, open their table instead."
            )
        for table_widget in (self.source, self.columns, self.preview):
            table_widget.setVisible(isinstance(source, MeasuredTable))
        if isinstance(source, Recordings):
            self._show_recordings(source)
            self.tabs.display(project)
            return None
        self.problems.show_problems(())
        if self.is_new("source", source.table):
            self.source.show_table(source.table)
            self.preview.show_table(source.table)
        in_use = source.columns_in_use(project.contour_settings.by)
        self.columns.offer(source.table, in_use, source.picked_columns)
        self.anchor.setChecked(source.anchor_to_syllable)
        if isinstance(rises := project.rises, Rises):
            self.status.announce(" ".join([rises.summary(), *rises.note_texts()]), Tint.GOOD)
        else:
            self.status.announce(str(rises), Tint.CAUTION)
        return None

    def _show_recordings(self, recordings: Recordings) -> None:
        self._recordings = recordings
        corpus = recordings.corpus
        selection = settled(corpus, recordings.selection)
        self.anchor.setEnabled(selection.phone_tier is not None)
        if not self.is_new("source", recordings):
            return
        tier = corpus.tone_tiers[str(selection.tier)]
        self.tier.offer({known: known for known in corpus.tone_tiers}, selection.tier)
        tones = {tone: f"{tone} ({counted(n, 'token')})" for tone, n in tier.tones.items()}
        self.tone.offer(tones, selection.tone)
        self.phones.offer({known: known for known in corpus.phone_tiers}, selection.phone_tier)
        self._phones_row.setVisible(selection.phone_tier not in (None, selection.tier))
        self.direction.offer(_DIRECTIONS, selection.direction)
        self.definition.offer(_DEFINITIONS, selection.definition)
        self.encoding.offer({None: "As Praat reads it"} | ENCODINGS, corpus.encoding)
        self.anchor.setChecked(selection.anchor_to_syllable)
        problems = [*corpus.problems, *corpus.faults([selection.tier, selection.phone_tier])]
        self.problems.show_problems(problems)
        said = [f"In {corpus.folder.name}: {corpus.summary()}"]
        if selection.phone_tier is None:
            said.append(
                "No tier of phones gives the vowel onsets, so both ends are anchored "
                "to the syllable."
            )
        if problems:
            said.append(f"The rest can be measured despite {counted(len(problems), 'problem')}:")
        self.status.announce(" ".join(said), Tint.CAUTION if problems else Tint.GOOD)

    def _pick_tier(self, name: str) -> None:
        selection = self._recordings.selection
        tier = self._recordings.corpus.tone_tiers[name]
        tone = selection.tone if selection.tone in tier.tones else tier.likely_rise
        self.session.edit(
            contours=replace(self._recordings, selection=replace(selection, tier=name, tone=tone))
        )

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
