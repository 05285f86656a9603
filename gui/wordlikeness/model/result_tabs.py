"""The views of one fitted model."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from core.ratings.model.family import Part
from core.ratings.results.estimates import Term, TermKind
from core.ratings.results.plot_data import FittedModel
from core.ratings.results.tables import effects, terms
from gui.plots.chains import ChainsPanel
from gui.plots.curves import CurvesPanel
from gui.plots.group_effects import GroupEffectsPanel
from gui.plots.posteriors import PosteriorsPanel
from gui.plots.predictive_check import PredictiveCheckPanel
from gui.widgets.controls import Choice, row
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab
from gui.widgets.text import Banner, Text, Tint

_KINDS = {
    TermKind.SLOPE: "Effects of the predictors",
    TermKind.INTERCEPT: "Baselines",
    TermKind.THRESHOLD: "Thresholds between answers",
    TermKind.SD: "Spread of items and participants",
    TermKind.CORRELATION: "Correlations over participants",
    TermKind.PRECISION: "Precision of the ratings",
}


class _ChoosingTab[Key](Tab[FittedModel]):
    """A drop-down list above what it chooses."""

    model: FittedModel

    def __init__(self, label: str, *views: QWidget) -> None:
        super().__init__()
        self.choice = Choice[Key](self._choose)
        self.caption = Text()
        self._key: Key | None = None
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for view in views:
            splitter.addWidget(view)
        splitter.setSizes([7000, 3000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(row(label, self.choice, self.caption, stretched=self.caption))
        layout.addWidget(splitter, 1)

    def display(self, shown: FittedModel) -> None:
        self.model = shown
        options = self.options()
        self._key = self._key if self._key in options else next(iter(options), None)
        self.choice.offer(options, self._key)
        self.draw(self._key)

    def options(self) -> dict[Key, str]:
        raise NotImplementedError

    def draw(self, key: Key | None) -> None:
        raise NotImplementedError

    def _choose(self, key: Key) -> None:
        self._key = key
        self.draw(key)


class CurvesTab(_ChoosingTab[int]):
    def __init__(self) -> None:
        self.plot = CurvesPanel()
        self.implied = Grid()
        super().__init__("Against", self.plot, self.implied)
        self.caption.say(
            "With 95% bands, and any other predictors held as they are. "
            "Circles are the data, sized by their number, and diamonds their means."
        )

    def options(self) -> dict[int, str]:
        return {place: curve.focal.label for place, curve in enumerate(self.model.curves)}

    def draw(self, key: int | None) -> None:
        self.plot.plot(None if key is None else self.model.curves[key])
        self.implied.show_sheet(effects(self.model.fit))


class CoefficientsTab(_ChoosingTab[TermKind]):
    def __init__(self) -> None:
        self.plot = PosteriorsPanel()
        self.terms = Grid()
        super().__init__("Posteriors of", self.plot, self.terms)
        self.caption.say("With their means and 95% intervals.")

    def options(self) -> dict[TermKind, str]:
        present = {term.kind for part in self.model.fit.parts for term in part.terms}
        return {kind: name for kind, name in _KINDS.items() if kind in present}

    def draw(self, key: TermKind | None) -> None:
        self.plot.plot(key and (self.model.fit, key))
        self.terms.show_sheet(terms(self.model.fit, [key], with_names=True))


class GroupEffectsTab(_ChoosingTab[int]):
    """The key is a participant term's place, or −1 for the items."""

    def __init__(self) -> None:
        self.plot = GroupEffectsPanel()
        super().__init__("Departures of", self.plot)
        self.caption.say("With 95% intervals. Point at one for its name.")

    def options(self) -> dict[int, str]:
        design = self.model.fit.design
        names = ["baseline", *(f"effect of {slope.label}" for slope in design.slopes)]
        people = {at: f"participants: {names[at]}" for at in range(design.participant_terms)}
        return people | ({-1: "items"} if design.item_terms else {})

    def draw(self, key: int | None) -> None:
        model = self.model
        trials = self.model.fit.design.trials
        if key is None:
            self.plot.plot(None)
        elif key < 0:
            self.plot.plot(("Items", trials.items.levels, model.items))
        else:
            bands = {part: band[:, key] for part, band in model.participants.items()}
            self.plot.plot(("Participants", trials.participants.levels, bands))


class ChainsTab(_ChoosingTab[tuple[Part, str]]):
    def __init__(self) -> None:
        self.plot = ChainsPanel()
        super().__init__("Term, worst first", self.plot)

    def options(self) -> dict[tuple[Part, str], str]:
        worst = sorted(self._terms().items(), key=lambda one: (one[1].converged, one[1].ess))
        return {key: f"{key[0]}: {term.meaning}" for key, term in worst}

    def draw(self, key: tuple[Part, str] | None) -> None:
        term = self._terms()[key] if key else None
        self.plot.plot(term)
        if term:
            self.caption.say(
                f"R̂ {term.rhat:.3f}, effective sample size {term.ess:,.0f}. Chains that agree "
                "overlap, and their ranks lie level."
            )

    def _terms(self) -> dict[tuple[Part, str], Term]:
        return {(one.part, term.name): term for one in self.model.fit.parts for term in one.terms}


class PredictiveCheckTab(Tab[FittedModel]):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = Banner()
        self.plot = PredictiveCheckPanel()
        layout = QVBoxLayout(self)
        layout.addWidget(self.verdict)
        layout.addWidget(self.plot, 1)

    def display(self, shown: FittedModel) -> None:
        misfit = shown.predictive_check.caution()
        said = f"{shown.predictive_check.verdict()} {misfit}".strip()
        self.verdict.announce(said, Tint.CAUTION if misfit else Tint.GOOD)
        self.plot.plot(shown.predictive_check)
