"""Move the targets, the weights and the speech rate, and watch the predicted rise."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QSlider, QWidget

from core.contours.model.costs import best_rise
from core.contours.model.estimates import PARAMETERS, SUPPLEMENT, Parameter
from core.contours.results import summaries
from core.project.state import Project
from core.wording import rounded
from gui.glossary import explanation
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.plots.predicted_rise import ExploredPanel
from gui.session import Session
from gui.widgets.text import Banner, Text, Tint

_RATE = Parameter("syllable", "Speech rate: the syllable's duration", "ms")
_SPANS = [(0, 1.2), (0, 1.2), (5, 200), (0.02, 1.5), (10, 1e7), (1e-3, 100), (1e-3, 100), (80, 500)]
_STEPS = 500
_OTHER_SYLLABLES_MS = (120, 200, 300, 400)


class ExplorePage(Page):
    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Start from my fit")
        self.add_button("Start from Flemming && Cho's values", lambda: self._start_from(SUPPLEMENT))
        self._values = np.r_[SUPPLEMENT, 250.0]
        self.origin = Banner()
        self.sentence = Text(size=1.1)
        self.plot = ExploredPanel()
        self.sliders = [QSlider(Qt.Orientation.Horizontal) for _ in _SPANS]
        self._readings = [QLabel() for _ in _SPANS]
        side = QWidget()
        side.setFixedWidth(23 * self.fontMetrics().height())
        grid = QGridLayout(side)
        grid.setContentsMargins(0, 0, 12, 0)
        for place, parameter in enumerate((*PARAMETERS, _RATE)):
            name = parameter.meaning
            if parameter is not _RATE:
                name += f" ({parameter.name})"
            self.sliders[place].setAccessibleName(name)
            self.sliders[place].setToolTip(explanation(parameter.name) or "")
            self.sliders[place].setMaximum(_STEPS)
            self.sliders[place].setPageStep(_STEPS // 20)
            self.sliders[place].valueChanged.connect(lambda step, at=place: self._slide(at, step))
            grid.addWidget(QLabel(name), 3 * place, 0)
            grid.addWidget(self._readings[place], 3 * place, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(self.sliders[place], 3 * place + 1, 0, 1, 2)
            grid.setRowStretch(3 * place + 2, 1)
        both = QHBoxLayout()
        both.addWidget(side)
        both.addWidget(self.plot, 1)
        self.body.addWidget(self.origin)
        self.body.addWidget(self.sentence)
        self.body.addLayout(both, 1)
        self._start_from(SUPPLEMENT)

    def press(self) -> None:
        if fit := self.session.project.contour_fit:
            self._start_from(fit.value.estimation.optimum.parameters.tolist())
            warnings = summaries.warnings(fit.value)
            said = [f"Started from the fit to {fit.value.rises.summary()}", *warnings]
            self.origin.announce(" ".join(said), Tint.CAUTION if warnings else Tint.GOOD)

    def display(self, project: Project) -> None:
        fit = project.contour_fit
        self.main_button.setEnabled(fit is not None and not fit.value.rises.in_semitones)

    def _start_from(self, parameters: Sequence[float]) -> None:
        self._values[:7] = parameters
        self.origin.say("")
        for place, slider in enumerate(self.sliders):
            scale = math.log if _is_weight(place) else float
            share = np.interp(
                scale(self._values[place]), list(map(scale, _SPANS[place])), [0, _STEPS]
            )
            with QSignalBlocker(slider):
                slider.setValue(round(share))
        self._redraw()

    def _slide(self, place: int, step: int) -> None:
        spaced = np.geomspace if _is_weight(place) else np.linspace
        self._values[place] = spaced(*_SPANS[place], _STEPS + 1)[step]
        self._redraw()

    def _redraw(self) -> None:
        parameters = self._values[:7]
        for reading, value, one in zip(
            self._readings, self._values, (*PARAMETERS, _RATE), strict=True
        ):
            reading.setText(
                f"{f'{value:.0%}' if one.name.startswith('A_') else rounded(value)} {one.unit}"
            )
        rise = best_rise(parameters, self._values[7])
        self.plot.show_rise(
            parameters, rise, [best_rise(parameters, ms) for ms in _OTHER_SYLLABLES_MS]
        )
        self.sentence.say(
            f"The rise of least cost starts at {rise.L_ms:z.0f} ms, ends at {rise.H_ms:.0f} ms and "
            f"spans {rise.M_hz:.0f} Hz. The size has a weight of 1."
        )


def _is_weight(place: int) -> bool:
    return 4 <= place < 7
