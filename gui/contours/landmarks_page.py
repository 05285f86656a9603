"""Each token's F0 with its L, H and M, to check and to correct, and all of them together."""

from pathlib import Path

from PySide6.QtWidgets import QListWidget, QVBoxLayout

from core.contours.description import survival
from core.contours.measurement.review import unplaced
from core.errors import InputError
from core.project.contour_actions import export_textgrids, fit_contour_model, measure_recordings
from core.project.state import MeasuredTable, Project
from core.wording import counted
from gui.contours.landmarks.overview_tab import OverviewTab
from gui.contours.landmarks.tokens_tab import TokensTab
from gui.contours.missing import MissingRecordings
from gui.opening import Opener
from gui.page import Page
from gui.page_list import PageEntry
from gui.session import Session
from gui.widgets.files import choose_folder, save_sheet
from gui.widgets.grid import Grid
from gui.widgets.tabs import LazyTabs, Tab
from gui.widgets.text import Banner, Text, Tint


class LandmarksPage(Page):
    def __init__(self, entry: PageEntry, session: Session, opener: Opener) -> None:
        super().__init__(entry, session, "Fit", fit_contour_model)
        self.measure_button = self.add_button(
            "Measure", lambda: session.start(measure_recordings(session.project))
        )
        self._savers = [
            self.add_button("Save table…", self._save_table),
            self.add_button("Save TextGrids…", self._save_textgrids),
        ]
        self._savers[1].setToolTip("Copies with an L/H tier, in a new folder.")
        self.summary = Text()
        self.refusal = Banner()
        self.saved = Banner()
        self.tokens = TokensTab(session)
        self.overview = OverviewTab()
        self.method = MethodTab()
        self.tabs = LazyTabs[Project](
            {
                "Tokens": self.tokens,
                "Overview": self.overview,
                "By context": ContextsTab(),
                "Method and problems": self.method,
            }
        )
        self.overview.plot.token_clicked.connect(self._open_token)
        for widget in (MissingRecordings(session, self), self.summary, self.refusal, self.saved):
            self.body.addWidget(widget)
        self.body.addWidget(self.tabs, 1)

    def display(self, project: Project) -> str | None:
        found = project.reviewed
        current = project.is_current(self.step)
        can_measure = measure_recordings(project) is not None
        self.measure_button.setVisible(can_measure and not current and not self.is_running)
        for saver in self._savers:
            saver.setEnabled(current and not self.is_running)
        if isinstance(project.contours, MeasuredTable):
            return f"The landmarks come from {project.contours.table.name}, which has no contours."
        if found is None:
            return "Press Measure." if can_measure else "First open recordings, on the page above."
        refused = current and isinstance(project.rises, InputError)
        self.refusal.announce(str(project.rises) if refused else "", Tint.CAUTION)
        if self.is_new("measurements", found):
            said = [found.summary(), *filter(None, [survival.sentence(found), found.agreement()])]
            if checked := sum(bool(token.review) for token in found.tokens):
                said.append(f"You have checked {checked:,}.")
            if lost := unplaced(found, project.review):
                corrections = counted(lost, "correction")
                said.append(f"Kept but unused: {corrections} where there is no such token.")
            if found.problems:
                problems = counted(len(found.problems), "problem")
                said.append(f"{problems} with the files: see the last tab.")
            self.summary.say(" ".join(said))
            self.saved.say("")
            self.tabs.display(project)
        return None

    def _open_token(self, place: int) -> None:
        self.tabs.setCurrentWidget(self.tokens)
        self.tokens.open_token(place)

    def _save_table(self) -> None:
        if measured := self.session.project.reviewed:
            save_sheet(self, measured.sheet(), "landmarks.csv")

    def _save_textgrids(self) -> None:
        def say_where(folder: Path) -> None:
            self.saved.announce(f"The TextGrids with an L/H tier are in {folder}.", Tint.GOOD)

        if parent := choose_folder(self, "Choose where to make a folder of TextGrids"):
            self.session.start(export_textgrids(self.session.project, parent, say_where))


class ContextsTab(Tab[Project]):
    def __init__(self) -> None:
        super().__init__()
        self.table = Grid()
        QVBoxLayout(self).addWidget(self.table)

    def display(self, shown: Project) -> None:
        assert shown.reviewed is not None
        self.table.show_sheet(survival.table(shown.reviewed))


class MethodTab(Tab[Project]):
    def __init__(self) -> None:
        super().__init__()
        self.method = Text()
        self.problems = QListWidget()
        layout = QVBoxLayout(self)
        layout.addWidget(self.method)
        layout.addWidget(self.problems, 1)

    def display(self, shown: Project) -> None:
        assert shown.reviewed is not None
        self.method.say(f"{shown.reviewed.tiers_used()} {shown.reviewed.method()}")
        self.problems.clear()
        self.problems.addItems(shown.reviewed.problems or ["Every file could be used."])
