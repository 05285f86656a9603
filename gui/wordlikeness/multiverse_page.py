"""Fit every pairing of a log-probability with a density, and compare them."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QSplitter, QVBoxLayout

from core.errors import InputError
from core.project.ratings_actions import fit_all_models
from core.project.state import Project
from core.project.study import Study
from core.ratings.multiverse.grid import (
    LACKS_EFFECTS,
    ModelGrid,
    Multiverse,
    Option,
    label,
    options,
)
from core.ratings.multiverse.tables import Axis, MultiverseTable, effects_sheet
from core.ratings.results.ranking import ranking_sheet
from core.wording import counted
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.plots.multiverse import IntervalsPanel, RankingPanel
from gui.session import Session
from gui.widgets.controls import Choice, button, row
from gui.widgets.files import save_sheet
from gui.widgets.grid import Grid
from gui.widgets.tabs import LazyTabs, Tab
from gui.widgets.text import Banner, Text, Tint
from gui.wordlikeness.model.fit_settings import FitSettings
from gui.wordlikeness.model.ranking_view import RankingView

_SCALES = {False: "coefficients, per unit", True: "changes on the rating scale, per SD"}


class EffectsTab(Tab[Multiverse]):
    _shown: Multiverse

    def __init__(self, axis: Axis) -> None:
        super().__init__()
        self._axis = axis
        self._is_implied = False
        self.scale = Choice[bool](self._rescale)
        self.plot = IntervalsPanel()
        self.table = Grid()
        self.scale.offer(_SCALES, False)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.plot)
        splitter.addWidget(self.table)
        splitter.setSizes([6000, 4500])
        layout = QVBoxLayout(self)
        layout.addWidget(row("95% intervals of the", self.scale, None))
        layout.addWidget(splitter, 1)

    def display(self, shown: Multiverse) -> None:
        self._shown = shown
        table = MultiverseTable(shown, self._axis, self._is_implied)
        self.plot.plot(table)
        self.table.show_sheet(table.as_shown())

    def _rescale(self, is_implied: bool) -> None:
        self._is_implied = is_implied
        self.display(self._shown)


class RankingTab(Tab[Multiverse]):
    def __init__(self) -> None:
        super().__init__()
        self.plot = RankingPanel()
        self.view = RankingView()
        layout = QGridLayout(self)
        layout.addWidget(self.plot, 0, 0)
        layout.addWidget(self.view, 0, 1)
        layout.setColumnStretch(0, 1)
        layout.setColumnStretch(1, 2)

    def display(self, shown: Multiverse) -> None:
        self.plot.plot(shown.ranked or None)
        self.view.display(shown.ranked)


class GridTab(Tab[Multiverse]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._options: list[Option] = []
        self.lists = QListWidget(), QListWidget()
        layout = QGridLayout(self)
        for place, title in enumerate(
            ("Columns: measures of probability", "Rows: measures of density")
        ):
            self.lists[place].setAccessibleName(title)
            self.lists[place].itemChanged.connect(self._report)
            layout.addWidget(Text(title, bold=True), 0, place)
            layout.addWidget(self.lists[place], 1, place)
        layout.addWidget(
            Text("Each also has a “none”. The model with neither is not fitted."), 2, 0
        )
        layout.addWidget(row(None, button("The usual grid", lambda: session.edit(grid=None))), 2, 1)

    def display(self, shown: Multiverse) -> None:
        """It shows the choices, whatever has been fitted."""

    def offer(self, study: Study, grid: ModelGrid) -> None:
        offered = options(study.numbers)
        for choices, ticked in zip(self.lists, (grid.probabilities, grid.densities), strict=True):
            with QSignalBlocker(choices):
                if offered != self._options:
                    choices.clear()
                    for option in offered:
                        name = label(option)
                        QListWidgetItem(
                            name if (name,) == option else f"{name}  ({', '.join(option)})", choices
                        )
                for place, option in enumerate(offered):
                    state = Qt.CheckState.Checked if option in ticked else Qt.CheckState.Unchecked
                    choices.item(place).setCheckState(state)
        self._options = offered

    def _report(self) -> None:
        probabilities, densities = (
            tuple(
                o
                for at, o in enumerate(self._options)
                if one.item(at).checkState() == Qt.CheckState.Checked
            )
            for one in self.lists
        )
        self._session.edit(grid=ModelGrid(probabilities, densities))


class MultiversePage(Page):
    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Fit all", fit_all_models)
        self.settings = FitSettings(session)
        self.add_settings(self.settings)
        self.save_button = self.add_button("Save table…", self._save)
        self.save_button.setToolTip("The ranking, or the effects in every model.")
        self.sentence = Text(size=1.1)
        self.notes = Text(size=0.95)
        self.refusal = Banner()
        self.grid = GridTab(session)
        self.ranking = RankingTab()
        self.effects = {axis: EffectsTab(axis) for axis in Axis}
        self.tabs = LazyTabs(
            {
                "Rows and columns": self.grid,
                "Effect of probability": self.effects[Axis.PROBABILITY],
                "Effect of density": self.effects[Axis.DENSITY],
                "Ranking": self.ranking,
            }
        )
        for widget in (self.refusal, self.sentence, self.notes):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)

    def press(self) -> None:
        super().press()
        if self.tabs.currentWidget() is self.grid:
            self.tabs.setTabEnabled(1, True)
            self.tabs.setCurrentIndex(1)

    def display(self, project: Project) -> str | None:
        self.settings.display(project)
        study = project.study
        found = self._multiverse(project)
        is_current = project.is_current(self.step)
        self.save_button.setEnabled(bool(is_current and found and found.fits))
        if study is None or not study.numbers:
            return "First open the ratings and match them to stimuli, on the Ratings page."
        grid = study.grid(project.grid)
        self.grid.offer(study, grid)
        trials = study.grid_trials(grid)
        self.refusal.announce(str(trials) if isinstance(trials, InputError) else "", Tint.CAUTION)
        is_begun = bool(is_current and found and found.fits and not found.is_whole)
        self.rename_main_button(
            "Resume" if is_begun else f"Fit {counted(len(grid.cells), 'model')}"
        )
        for place in range(1, self.tabs.count()):
            self.tabs.setTabEnabled(place, found is not None or self.is_running)
        if found is None:
            self.sentence.say(
                "Each column is fitted with each row, on all cores. Results appear as they come."
            )
            self.notes.say("")
        else:
            self.sentence.say(found.sentence())
            self.notes.say(" ".join([found.trials.summary(), *found.trials.note_texts()]))
            self.tabs.display(found)
        return None

    def why_out_of_date(self, project: Project) -> str:
        found = self._multiverse(project)
        return LACKS_EFFECTS if found and found.lacks_effects else super().why_out_of_date(project)

    def caveat(self, project: Project) -> str:
        found = self._multiverse(project)
        fits = found.fits.values() if found else ()
        failed = ""
        if not all(fit.converged for fit in fits):
            failed = "Some models FAILED their convergence checks."
        return f"{super().caveat(project)} {failed}".strip()

    def _multiverse(self, project: Project) -> Multiverse | None:
        result = project.result(self.step)
        return result.value if result else None

    def _save(self) -> None:
        found = self._multiverse(self.session.project)
        assert found is not None
        if self.tabs.currentWidget() is self.ranking:
            save_sheet(self, ranking_sheet(found.ranked), "multiverse ranking.csv")
        else:
            save_sheet(self, effects_sheet(found), "multiverse effects.csv")
