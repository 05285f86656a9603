"""All the contours at once, and how many tokens were left out where."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSplitter, QVBoxLayout

from core.contours.description.overview import groupings, overview
from core.contours.measurement.measurements import Measurements
from core.contours.results.tables import counts
from core.project.state import Project
from gui.plots.overview import OverviewPanel
from gui.widgets.controls import Choice, row
from gui.widgets.grid import Grid
from gui.widgets.tabs import Tab


class OverviewTab(Tab[Project]):
    _measured: Measurements

    def __init__(self) -> None:
        super().__init__()
        self.by = Choice[str](partial(self._choose, "_by"))
        self.time = Choice[bool](partial(self._choose, "_is_normalised"))
        self.pitch = Choice[bool](partial(self._choose, "_in_semitones"))
        self._by = "speaker"
        self._is_normalised = False
        self._in_semitones = False
        self.plot = OverviewPanel()
        self.counts = Grid()
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.plot)
        splitter.addWidget(self.counts)
        splitter.setSizes([7500, 2500])
        layout = QVBoxLayout(self)
        choices = "Colour by", self.by, "Time", self.time, "Pitch", self.pitch
        layout.addWidget(
            row(*choices, None, QLabel("Thick lines are medians. Click a token to open it."))
        )
        layout.addWidget(splitter, 1)

    def display(self, shown: Project) -> None:
        assert shown.reviewed is not None
        self._measured = shown.reviewed
        names = groupings(shown.reviewed)
        self._by = self._by if self._by in names else names[0]
        self.by.offer({name: name.replace("_", " ") for name in names}, self._by)
        self.time.offer({False: "real", True: "normalised"}, self._is_normalised)
        self.pitch.offer({False: "Hz", True: "semitones"}, self._in_semitones)
        self.counts.show_sheet(counts(self._measured))
        self._draw()

    def _choose(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._draw()

    def _draw(self) -> None:
        self.plot.plot(overview(self._measured, self._by, self._is_normalised, self._in_semitones))
