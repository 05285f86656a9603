"""The fitted ZOIB: what it says, its posteriors, its tables and its checks."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from core.project.actions import fit_ratings_model
from core.project.state import Project, Step
from core.ratings import findings
from core.ratings.parts import Form
from core.ratings.result import Estimate, Kind, RatingsFit
from core.wording import counted, rounded
from gui.page import Page
from gui.plots.posteriors import PosteriorsPanel
from gui.session import Session
from gui.widgets.controls import Choice, SeedBox, row
from gui.widgets.files import save_sheet
from gui.widgets.grid import Grid
from gui.widgets.text import Banner, Text, Tint

_FORMS = {
    Form.ZERO_FIRST: "The bottom, then the top (zero-first)",
    Form.BRMS: "Either end, then which one (brms)",
}
_KINDS = {
    Kind.SLOPE: "Effects of the predictors",
    Kind.INTERCEPT: "Baselines",
    Kind.SD: "Spread of items and participants",
    Kind.CORRELATION: "Correlations over participants",
    Kind.PRECISION: "Precision of the ratings",
}
_MOST_SENTENCES = 3


class RatingsModelPage(Page):
    step = Step.RATINGS_MODEL
    _fit: RatingsFit

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Model of the ratings", "Fit", fit_ratings_model)
        self.form = Choice[Form](lambda form: self._set(form=form))
        self.seed = SeedBox(lambda seed: self._set(seed=seed))
        self.add_settings(row(None, "The scale's ends", self.form, "Seed", self.seed))
        self.save_button = self.add_button("Save table…", self._save)
        self.sentences, self.notes, self.verdict = Text(size=1.15), Text(), Banner()
        self.kind, self.posteriors = Choice[Kind](self._plot), PosteriorsPanel()
        self.implied, self.terms, self.tabs = Grid(), Grid(), QTabWidget()
        self.tabs.addTab(self.implied, "On the rating scale")
        self.tabs.addTab(self.terms, "All terms")
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.posteriors)
        splitter.addWidget(self.tabs)
        splitter.setSizes([3000, 2000])
        for widget in (self.sentences, self.notes, self.verdict):
            self.body.addWidget(widget)
        self.body.addWidget(row("Posteriors, with means and 95% intervals, of", self.kind, None))
        self.body.addWidget(splitter, 1)

    def display(self, project: Project) -> str | None:
        self.form.offer(_FORMS, project.ratings_settings.form)
        self.seed.show_seed(project.ratings_settings.seed)
        self.save_button.setEnabled(project.is_current(self.step))
        if project.ratings_fit is None:
            if fit_ratings_model(project):
                return "Press Fit."
            return "First open the ratings and say what their columns are, on the Ratings page."
        if self.is_new("fit", project.ratings_fit):
            self._show_fit(project.ratings_fit.value)
        return None

    def _show_fit(self, fit: RatingsFit) -> None:
        self._fit = fit
        said = [findings.effect_sentence(fit, effect) for effect in findings.clearest_first(fit)]
        if len(said) > _MOST_SENTENCES + 1:
            rest = counted(len(said) - _MOST_SENTENCES, "more effect")
            said[_MOST_SENTENCES:] = [f"The table below has {rest}."]
        self.sentences.say("\n".join(said) or findings.overall_sentence(fit))
        trials = fit.design.trials
        self.notes.say(" ".join([f"From {trials.source}.", trials.summary(), *findings.notes(fit)]))
        self.verdict.announce(fit.verdict(), Tint.GOOD if fit.converged else Tint.BAD)
        self._plot(Kind.SLOPE if fit.effects else Kind.INTERCEPT)
        self.implied.show_rows(
            [
                "Mean (95% interval)",
                "Expected rating",
                "Chance of the bottom rating (% or % points)",
                "Chance of the top rating (% or % points)",
            ],
            [
                [name, _span(it.rating), _span(it.bottom.times(100)), _span(it.top.times(100))]
                for name, it in findings.implied_rows(fit)
            ],
        )
        self.terms.show_rows(
            ["Part", "Meaning", "Mean (95% interval)", "Per SD", "R̂", "ESS", "Term"],
            [
                [
                    part.part,
                    term.meaning,
                    _span(term.estimate),
                    rounded(term.estimate.mean * term.predictor_sd),
                    f"{term.rhat:.3f}",
                    f"{term.ess:,.0f}",
                    term.name,
                ]
                for part in fit.parts
                for term in part.terms
            ],
        )

    def _plot(self, kind: Kind) -> None:
        present = {term.kind for part in self._fit.parts for term in part.terms}
        self.kind.offer({key: name for key, name in _KINDS.items() if key in present}, kind)
        self.posteriors.plot((self._fit, kind))

    def _set(self, **changes: Any) -> None:
        self.session.edit(
            ratings_settings=replace(self.session.project.ratings_settings, **changes)
        )

    def _save(self) -> None:
        if self.tabs.currentWidget() is self.implied:
            save_sheet(self, findings.implied_sheet(self._fit), "rating effects.csv")
        else:
            save_sheet(self, findings.terms_sheet(self._fit), "rating model.csv")


def _span(estimate: Estimate) -> str:
    return f"{rounded(estimate.mean)}  ({rounded(estimate.low)} to {rounded(estimate.high)})"
