"""The views of the Tones page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QVBoxLayout

from core.contours.tones.chart import Chart, CurveName
from core.project.state import Project
from gui.fonts import ipa_font
from gui.plots.tones import ChartPanel, DifferencePanel
from gui.widgets.controls import Choice, row
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab, stack
from gui.widgets.text import Text


class ChartTab(Tab[Project]):
    def __init__(self) -> None:
        super().__init__()
        self.limit = Text()
        self.plot = ChartPanel()
        self.table = Grid(ipa_font(1.1))
        stack(self, self.plot, self.table, self.limit, upper_share=0.7)

    def display(self, shown: Project) -> None:
        chart = shown.tone_chart
        assert isinstance(chart, Chart)
        self.plot.plot(chart)
        self.table.show_sheet(chart.table())
        self.limit.say(chart.limit_sentence())
        self.limit.setVisible(bool(chart.limit_sentence()))


class CompareTab(Tab[Project]):
    def __init__(self, chosen: Callable[[tuple[CurveName, CurveName] | None], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._pair: list[CurveName | None] = [None, None]
        self.curves = [Choice[CurveName | None](partial(self._pick, side)) for side in (0, 1)]
        self.sentence = Text(size=1.1)
        self.plot = DifferencePanel()
        layout = QVBoxLayout(self)
        layout.addWidget(row("Compare", self.curves[1], "with", self.curves[0], None))
        layout.addWidget(self.sentence)
        layout.addWidget(self.plot, 1)

    def display(self, shown: Project) -> None:
        chart = shown.tone_chart
        assert isinstance(chart, Chart)
        self._pair = [
            one if one in chart.curves else None
            for one in shown.tone_settings.compared or (None, None)
        ]
        options = dict([(None, "(choose)"), *((name, name.text()) for name in chart.curves)])
        for choice, name in zip(self.curves, self._pair, strict=True):
            choice.offer(options, name)
        difference = shown.tone_difference
        hint = "Choose two tones. To compare conditions, first divide the chart by them, above."
        self.sentence.say(difference.sentence() if difference else hint)
        self.plot.plot(difference)

    def _pick(self, side: int, name: CurveName | None) -> None:
        self._pair[side] = name
        first, second = self._pair
        if first and second:
            self._chosen((first, second))
        elif name is None:
            self._chosen(None)
