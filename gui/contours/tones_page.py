"""All the tones' mean curves, from the recordings or from the user's own table of F0."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from core.contours.tones.chart import Chart, headline
from core.contours.tones.from_table import NEEDED, ROLES, F0Table, with_columns
from core.contours.tones.tracks import MOST_STEPS, Scale
from core.project.contour_actions import measure_recordings
from core.project.state import Project
from core.project.steps import Step
from gui.contours.tone_tabs import ChartTab, CompareTab
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.files import TableSource, save_sheet
from gui.widgets.tabs import LazyTabs
from gui.widgets.text import Banner, Text, Tint

_SCALES = {
    Scale.HERTZ: "Hz",
    Scale.SEMITONES: "semitones",
    Scale.Z: "z-scores",
    Scale.CHAO: "Chao's five levels",
}
_TIMES = {False: "normalised", True: "real"}


class TonesPage(Page):
    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Open a table of F0…")
        self._opener = opener
        self._to_recordings = self.add_button(
            "Use the recordings", lambda: session.edit(f0_table=None)
        )
        self._savers = [
            self.add_button("Save F0, long…", self._save_long),
            self.add_button("Save F0, wide…", self._save_wide),
        ]
        self._savers[0].setToolTip("A row for each step of each token, on every scale, for a GAMM.")
        self._savers[1].setToolTip("A row for each token, on the scale that is shown.")
        self.source = TableSource(partial(opener.open, self.step))
        self.roles = {role: Choice[str | None](partial(self._give_role, role)) for role in ROLES}
        self._roles = row(
            *(part for role, one in self.roles.items() for part in (role.capitalize(), one)), None
        )
        self.scale = Choice[Scale](partial(self._set, "scale"))
        self.time = Choice[bool](partial(self._set, "in_real_time"))
        self.by = Choice[str | None](partial(self._set, "by"))
        self.steps = QSpinBox(
            minimum=2, maximum=MOST_STEPS, value=session.project.tone_settings.steps
        )
        self.steps.setKeyboardTracking(False)
        self.steps.valueChanged.connect(partial(self._set, "steps"))
        self._choices = row(
            "F0 in", self.scale, "Time", self.time, "By", self.by, "Steps", self.steps, None
        )
        self.refusal = Banner()
        self.headline = Text(size=1.15)
        self.notes = Text()
        self.chart = ChartTab()
        self.compare = CompareTab(partial(self._set, "compared"))
        self.tabs = LazyTabs[Project]({"Chart": self.chart, "Compare two": self.compare})
        for widget in (
            self.source,
            self._roles,
            self.refusal,
            self.headline,
            self.notes,
            self._choices,
        ):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)
        self.body.addStretch()

    def press(self) -> None:
        self._opener.ask_for_f0_table()

    def display(self, project: Project) -> str | None:
        source = project.f0_table
        chart = project.tone_chart
        self.main_button.setEnabled(not self.is_running)
        self._to_recordings.setVisible(bool(source and project.reviewed))
        for widget in (self.source, self._roles):
            widget.setVisible(source is not None)
        for saver in self._savers:
            saver.setEnabled(isinstance(chart, Chart))
        for widget in (self.headline, self.notes, self._choices, self.tabs):
            widget.setVisible(isinstance(chart, Chart))
        if chart is None:
            if measure_recordings(project) and not project.is_current(Step.LANDMARKS):
                return "First press Measure, on the Recordings page."
            return (
                "Measure recordings, or open a table that has a row for each moment of each token."
            )
        if source:
            self._show_roles(source)
        self.refusal.announce("" if isinstance(chart, Chart) else str(chart), Tint.CAUTION)
        if isinstance(chart, Chart):
            self._show_chart(project, chart)
        return None

    def _show_roles(self, source: F0Table) -> None:
        self.source.show_table(source.table)
        for role, choice in self.roles.items():
            options = {None: "(choose)" if role in NEEDED else "none"}
            headers = {header: header for header in source.table.headers}
            choice.offer(dict([*options.items(), *headers.items()]), getattr(source.columns, role))

    def _show_chart(self, project: Project, chart: Chart) -> None:
        tracks = chart.tracks
        self.scale.offer(_SCALES, chart.scale)
        self.time.offer(_TIMES, chart.in_real_time)
        self.time.setEnabled(tracks.has_real_time)
        self.by.offer(
            dict([(None, "(no groups)"), *((one, one) for one in tracks.divisions)]), chart.by
        )
        with QSignalBlocker(self.steps):
            self.steps.setValue(tracks.steps)
        self.headline.say(headline(tracks))
        self.notes.say(" ".join([tracks.summary(), *tracks.notes, chart.bands_sentence()]))
        if self.is_new("chart", chart) | self.is_new("settings", project.tone_settings):
            self.tabs.display(project)

    def _give_role(self, role: str, header: str | None) -> None:
        if source := self.session.project.f0_table:
            self.session.edit(f0_table=with_columns(source, **{role: header}))

    def _set(self, name: str, value: Any) -> None:
        settings = self.session.project.tone_settings
        if name == "by":
            settings = replace(settings, compared=None)
        self.session.edit(tone_settings=replace(settings, **{name: value}))

    def _save_long(self) -> None:
        if isinstance(chart := self.session.project.tone_chart, Chart):
            save_sheet(self, chart.tracks.long_sheet(), "F0 long.csv")

    def _save_wide(self) -> None:
        if isinstance(chart := self.session.project.tone_chart, Chart):
            save_sheet(self, chart.tracks.wide_sheet(chart.scale), "F0 wide.csv")
