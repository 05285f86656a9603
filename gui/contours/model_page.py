"""The fitted constraint model: its targets and weights, its fit, its groups and its rivals."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer

from core.contours.model.estimates import ContourFit, ContourSettings, Search
from core.contours.results import summaries
from core.progress import Update
from core.project.action import Action
from core.project.contour_actions import ask_which_targets, fit_contour_model
from core.project.state import Project
from gui.contours.result_tabs import AgreementTab, EstimatesTab, GroupsTab, SearchTab, TargetsTab
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.plots.annealing import SearchPanel
from gui.session import Session
from gui.widgets.controls import Choice, SeedBox, row
from gui.widgets.files import save_sheet
from gui.widgets.tabs import LazyTabs
from gui.widgets.text import Banner, Text, Tint

_SPEAKERS = {False: "each with a pitch-range factor", True: "pooled"}
_INTERVALS = {
    ContourSettings.resamples: f"from {ContourSettings.resamples:,} resamples",
    0: "none (quicker)",
}
_SEARCHES = {False: "in ranges from the data", True: "as in the supplement"}


class ContourModelPage(Page):
    _latest_search: Search

    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Fit", fit_contour_model)
        self.speakers = Choice[bool](partial(self._set, "pooled"))
        self.intervals = Choice[int](partial(self._set, "resamples"))
        self.preset = Choice[bool](partial(self._set, "as_supplement"))
        self.preset.setToolTip(
            "The supplement's ranges, starting values and 27,000 steps suit its own speakers."
        )
        self.by = Choice[str | None](partial(self._set, "by"))
        self.seed = SeedBox(partial(self._set, "seed"))
        self.add_settings(
            row(
                None,
                "Speakers",
                self.speakers,
                "Intervals",
                self.intervals,
                "Search",
                self.preset,
                "Seed",
                self.seed,
            )
        )
        self.save_button = self.add_button("Save table…", self._save)
        self.targets_button = self.add_button("Which targets are needed?", self._ask)
        self.headline = Text(size=1.15)
        self.notes = Text()
        self.warnings = Banner()
        self.estimates = EstimatesTab()
        self.agreement = AgreementTab()
        self.groups = GroupsTab(self.by)
        self.targets = TargetsTab()
        self.live_search = SearchPanel()
        self.tabs = LazyTabs[ContourFit](
            {
                "Estimates": self.estimates,
                "Residuals": self.agreement,
                "Speakers and conditions": self.groups,
                "Rivals and targets": self.targets,
                "Search": SearchTab(),
            }
        )
        for widget in (self.headline, self.notes, self.warnings):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.live_search, 1)
        session.progressed.connect(self._note_search)
        # News can come faster than it can be drawn, so only the latest is.
        self._redraw = QTimer(self, singleShot=True, interval=100)
        self._redraw.timeout.connect(lambda: self.live_search.plot(self._latest_search))

    def display(self, project: Project) -> str | None:
        settings = project.contour_settings
        result = project.contour_fit
        self.speakers.offer(_SPEAKERS, settings.pooled)
        self.intervals.offer(_INTERVALS, settings.resamples)
        self.preset.offer(_SEARCHES, settings.as_supplement)
        self.seed.show_seed(settings.seed)
        divisions = [*project.divisions, *filter(None, [settings.by])]
        self.by.offer(
            dict([(None, "(no groups)"), *((d, d.replace("_", " ")) for d in divisions)]),
            settings.by,
        )
        self.save_button.setEnabled(project.is_current(self.step))
        self.targets_button.setEnabled(project.is_current(self.step) and not self.is_running)
        self.tabs.setVisible(result is not None)
        self.live_search.setVisible(result is None)
        if result is None:
            self.headline.say("Searching for the targets and weights that fit best…")
            self.notes.say("")
            self.warnings.say("")
            if self.is_running:
                return None
            self.live_search.plot(None)
            if fit_contour_model(project):
                return "Press Fit."
            return "First measure recordings, or open measurements, on the Recordings page."
        tested = project.tested_targets
        self.targets.show_targets(result.value, tested.value if tested else None)
        if self.is_new("fit", result):
            fit = result.value
            self.headline.say(summaries.headline(fit))
            notes = [summaries.comparison(fit), *summaries.notes(fit)]
            self.notes.say(" ".join(notes).strip())
            warnings = summaries.warnings(fit)
            if warnings:
                warnings.append(summaries.outlook(fit))
            self.warnings.announce(" ".join(warnings).strip(), Tint.CAUTION)
            self.tabs.display(fit)
        return None

    def _ask(self) -> None:
        self.tabs.setCurrentWidget(self.targets)
        self.session.start(ask_which_targets(self.session.project))

    def _save(self) -> None:
        fit = self.session.project.contour_fit
        tested = self.session.project.tested_targets
        if tested and self.tabs.currentWidget() is self.targets:
            save_sheet(self, tested.value.sheet(), "contour targets.csv")
        elif fit:
            save_sheet(self, summaries.estimates_sheet(fit.value), "contour model.csv")

    def _note_search(self, _action: Action, update: Update) -> None:
        if isinstance(update.detail, Search) and self.live_search.isVisible():
            self._latest_search = update.detail
            if not self._redraw.isActive():
                self._redraw.start()

    def _set(self, name: str, value: Any) -> None:
        settings = self.session.project.contour_settings
        self.session.edit(contour_settings=replace(settings, **{name: value}))
