"""The landmarks' means, and their regressions on duration."""

from dataclasses import replace

from PySide6.QtWidgets import QVBoxLayout

from core.contours.description.alignment import Alignment, AlignmentSettings
from core.errors import InputError
from core.project.contour_actions import fit_contour_model
from core.project.state import MeasuredTable, Project
from gui.contours.size_unit import SizeUnit
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.plots.alignment import AlignmentPanel
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.files import save_sheet
from gui.widgets.grid import Grid
from gui.widgets.tabs import LazyTabs, Tab, stack
from gui.widgets.text import Text


class AlignmentPage(Page):
    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Fit", fit_contour_model)
        self._saver = self.add_button("Save table…", self._save)
        self.headline = Text(size=1.15)
        self.notes = Text()
        self.by = Choice[str | None](self._divide)
        self.unit = SizeUnit(session)
        self.regressions = RegressionsTab()
        self.means = MeansTab()
        self.tabs = LazyTabs[Alignment]({"On duration": self.regressions, "Means": self.means})
        for widget in (self.headline, self.notes, row("By", self.by, "M in", self.unit, None)):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)

    def display(self, project: Project) -> str | None:
        alignment = project.alignment
        self._saver.setEnabled(alignment is not None)
        if alignment is None:
            if isinstance(project.rises, InputError):
                return f"{project.rises} See the Recordings page."
            return "First measure recordings, or open measurements, on the Recordings page."
        names = [
            name for name in (*project.divisions, *alignment.rises.divisions) if name != "speaker"
        ]
        options = [(None, "(no condition)"), *((name, name.replace("_", " ")) for name in names)]
        self.by.offer(dict(options), alignment.by)
        self.unit.display(project)
        self.headline.say(alignment.sentence())
        self.notes.say(f"In brackets are 95% intervals. {alignment.summary()}")
        self.tabs.display(alignment)
        return None

    def _divide(self, by: str | None) -> None:
        """A table's column must then be saved with the project."""
        source = self.session.project.contours
        if by and isinstance(source, MeasuredTable):
            source = replace(source, picked_columns=source.picked_columns | {by})
        self.session.edit(contours=source, alignment_settings=AlignmentSettings(by))

    def _save(self) -> None:
        if alignment := self.session.project.alignment:
            if self.tabs.currentWidget() is self.means:
                save_sheet(self, alignment.means_sheet(), "means.csv")
            else:
                save_sheet(self, alignment.lines_sheet(), "regressions.csv")


class RegressionsTab(Tab[Alignment]):
    def __init__(self) -> None:
        super().__init__()
        self.plot = AlignmentPanel()
        self.table = Grid()
        stack(self, self.plot, self.table, upper_share=0.6)

    def display(self, shown: Alignment) -> None:
        self.plot.plot(shown)
        self.table.show_sheet(shown.lines_table())


class MeansTab(Tab[Alignment]):
    def __init__(self) -> None:
        super().__init__()
        self.table = Grid()
        layout = QVBoxLayout(self)
        layout.addWidget(self.table, 1)
        layout.addWidget(
            Text(
                "SDs are in brackets. A row for all has the mean and the SD of the speakers' means."
            )
        )

    def display(self, shown: Alignment) -> None:
        self.table.show_sheet(shown.means_table())
