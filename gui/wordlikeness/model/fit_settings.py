"""The form, the seed, the priors and the sampler's settings. The multiverse has the same."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QVBoxLayout, QWidget

from core.project.state import Project
from core.ratings.model.design import Design
from core.ratings.model.families import FAMILIES, family_of
from core.ratings.model.settings import RatingsSettings, SamplerSettings, ZoibForm
from gui.session import Session
from gui.widgets.controls import Choice, SeedBox, button, row

_FORMS = {
    ZoibForm.ZERO_FIRST: "The bottom, then the top (zero-first)",
    ZoibForm.BRMS: "Either end, then which one (brms)",
}
_PRIORS = {
    "slope": ("Priors: slopes", "The SD of a slope's normal prior. A factor's is 2.5 times this."),
    "mean_intercept": (
        "intercept",
        "The scale of a Student-t(3), on the beta intercept or the thresholds.",
    ),
    "chance_intercept": ("logistic intercepts", "The scale of a logistic distribution."),
    "spread": ("σ", "The scale of each standard deviation's half-Student-t(3)."),
    "lkj": ("LKJ", "Above 1, correlations near zero are favoured."),
    "phi_shape": ("φ shape", "Of the precision's gamma prior."),
    "phi_rate": ("rate", "Of the precision's gamma prior."),
}
_SAMPLER_CHOICES: dict[str, tuple[str, tuple[float, ...]]] = {
    "draws": ("Draws", (500, 1000, 2000, 4000, 8000)),
    "warm_up": ("Warm-up", (200, 500, 1000, 2000)),
    "target_accept": ("Acceptance", (0.8, 0.9, 0.95, 0.99)),
}


class FitSettings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.form = Choice[ZoibForm](partial(self._set, "form"))
        self.seed = SeedBox(partial(self._set, "seed"))
        self.priors = {
            name: QDoubleSpinBox(minimum=0.01, maximum=99, singleStep=0.5) for name in _PRIORS
        }
        self.sampler_choices = {
            name: Choice[float | None](partial(self._set_sampling, name))
            for name in _SAMPLER_CHOICES
        }
        for name, box in self.priors.items():
            box.setKeyboardTracking(False)
            box.setToolTip(_PRIORS[name][1])
            box.valueChanged.connect(partial(self._set_prior, name))
        self.form.setToolTip("How the chances of the scale's two ends are modelled.")
        sampler_choices = [
            part
            for name, c in self.sampler_choices.items()
            for part in (_SAMPLER_CHOICES[name][0], c)
        ]
        priors = [part for name, box in self.priors.items() for part in (_PRIORS[name][0], box)]
        reset = button("Defaults", lambda: session.edit(ratings_settings=RatingsSettings()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(row("Ends", self.form, "Seed", self.seed, *sampler_choices, None))
        layout.addWidget(row(*priors, None, reset))

    def display(self, project: Project) -> None:
        settings = project.ratings_settings
        design = project.study and project.study.design
        optional = {name for family in FAMILIES for name in family.own_settings}
        unused = set[str]()
        if isinstance(design, Design):
            unused = optional.difference(family_of(design.trials).own_settings)
        self.form.setEnabled("form" not in unused)
        for name, box in self.priors.items():
            box.setEnabled(name not in unused)
        self.form.offer(_FORMS, settings.form)
        self.seed.show_seed(settings.seed)
        for name, box in self.priors.items():
            with QSignalBlocker(box):
                box.setValue(getattr(settings.priors, name))
        for name, choice in self.sampler_choices.items():
            values = [
                (None, "auto"),
                *((value, f"{value:,g}") for value in _SAMPLER_CHOICES[name][1]),
            ]
            choice.offer(dict(values), getattr(settings.sampling, name, None))

    def _set(self, name: str, value: Any) -> None:
        settings = self._session.project.ratings_settings
        self._session.edit(ratings_settings=replace(settings, **{name: value}))

    def _set_prior(self, name: str, value: float) -> None:
        self._set("priors", replace(self._session.project.ratings_settings.priors, **{name: value}))

    def _set_sampling(self, name: str, value: Any) -> None:
        sampling = self._session.project.ratings_settings.sampling or SamplerSettings()
        self._set("sampling", None if value is None else replace(sampling, **{name: value}))
