"""The views of a fitted constraint model."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from core.contours.model.estimates import PARAMETER_SETS, ContourFit
from core.contours.model.rivals import SIMULATIONS
from core.contours.results import summaries, tables
from core.contours.results.targets import Targets
from gui.plots.annealing import SearchPanel
from gui.plots.rises import GroupsPanel, ResidualsPanel, RisesPanel
from gui.widgets.controls import Choice, row
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab, stack
from gui.widgets.text import Text


class EstimatesTab(Tab[ContourFit]):
    _fit: ContourFit

    def __init__(self) -> None:
        super().__init__()
        self.plot = RisesPanel()
        self.estimates = Grid()
        self.model = Choice[bool](self._list)
        self._choice = row("Estimates of", self.model, None)
        lower = QWidget()
        layout = QVBoxLayout(lower)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._choice)
        layout.addWidget(self.estimates)
        stack(self, self.plot, lower)

    def display(self, shown: ContourFit) -> None:
        self._fit = shown
        self.plot.plot(shown)
        self._choice.setVisible(shown.leader is not None)
        self.model.offer({True: "the best model, as drawn", False: "the constraint model"}, True)
        self._list(True)

    def _list(self, is_best: bool) -> None:
        table = tables.best_estimates if is_best else tables.estimates
        self.estimates.show_sheet(table(self._fit))


class AgreementTab(Tab[ContourFit]):
    def __init__(self) -> None:
        super().__init__()
        self.plot = ResidualsPanel()
        self.errors = Grid()
        self.sigma = Grid()
        both = QWidget()
        layout = QHBoxLayout(both)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.errors, 3)
        layout.addWidget(self.sigma, 2)
        stack(self, self.plot, both)

    def display(self, shown: ContourFit) -> None:
        self.plot.plot(shown)
        self.errors.show_sheet(tables.errors(shown))
        self.sigma.show_sheet(tables.covariance(shown))


class GroupsTab(Tab[ContourFit]):
    _fit: ContourFit

    def __init__(self, chooser: QWidget) -> None:
        super().__init__()
        self.sentence = Text()
        self.plot = GroupsPanel()
        self.table = Grid()
        self.sets = Choice[str](self._draw)
        self.sets.offer({name: name for name in PARAMETER_SETS}, "targets")
        note = QLabel("With 95% intervals. A dashed one has no bound.")
        choices = row("Also fit each", chooser, "Show their", self.sets, None, note)
        stack(self, self.plot, self.table, choices, self.sentence)

    def display(self, shown: ContourFit) -> None:
        self._fit = shown
        hint = "Choose the speakers or a condition above, and press Fit."
        self.sentence.say(summaries.groups_sentence(shown) if shown.groups else hint)
        self._draw(self.sets.currentText())

    def _draw(self, parameter_set: str) -> None:
        self.plot.plot((self._fit, parameter_set) if self._fit.groups else None)
        self.table.show_sheet(tables.groups(self._fit, parameter_set))


class TargetsTab(Tab[ContourFit]):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = Text(size=1.1)
        self.table = Grid()
        layout = QVBoxLayout(self)
        self.outlook = Text()
        layout.addWidget(self.sentence)
        layout.addWidget(self.outlook)
        layout.addWidget(self.table, 1)
        layout.addWidget(
            Text(
                "ΔAIC above zero favours the full model. p is the share of data sets, simulated "
                f"from the simpler model (up to {SIMULATIONS}), in which the full one gains "
                "as much."
            )
        )

    def display(self, shown: ContourFit) -> None:
        """The targets are tested apart from the fit."""

    def show_targets(self, fit: ContourFit, targets: Targets | None) -> None:
        hint = "To test each target by simulation, press “Which targets are needed?”"
        self.sentence.say(summaries.targets_sentence(fit, targets) if targets else hint)
        self.outlook.say(summaries.outlook(fit) if fit.leader else "")
        self.table.show_sheet(tables.targets(targets or Targets(fit.models)))


class SearchTab(Tab[ContourFit]):
    def __init__(self) -> None:
        super().__init__()
        self.plot = SearchPanel()
        QVBoxLayout(self).addWidget(self.plot)

    def display(self, shown: ContourFit) -> None:
        self.plot.plot(shown.estimation.search)
