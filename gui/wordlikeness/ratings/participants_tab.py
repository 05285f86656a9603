"""The ratings' distribution, overall and by participant, with each participant's figures."""

import math
from functools import partial

from PySide6.QtWidgets import QHBoxLayout

from core.ratings.data.descriptives import answer_counts, levels_of
from core.ratings.data.fates import RowFates
from core.ratings.data.screening import Screening
from core.wording import rounded
from gui.plots.answers import Answers, AnswersPanel
from gui.session import Session
from gui.widgets.controls import button, row
from gui.widgets.grid import Grid
from gui.wordlikeness.ratings.screened_tab import ScreenedTab

_HEADER = [
    "Participant",
    "Kept",
    "Mean",
    "Same answer",
    "Catches failed",
    "Median ms",
    "Left out as",
    "Called in the files",
]


class ParticipantsTab(ScreenedTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._labels: list[str] = []
        self.grid = Grid()
        self.plot = AnswersPanel()
        both = QHBoxLayout()
        both.addWidget(self.grid, 3)
        both.addWidget(self.plot, 2)
        self.body.addLayout(both, 1)
        exclude = button("Exclude selected participants", partial(self._exclude, True))
        self.body.addWidget(row(exclude, button("Restore", partial(self._exclude, False)), None))

    def fill(self, screening: Screening, row_fates: RowFates) -> None:
        people = levels_of(screening.participant, screening, row_fates)
        self._labels = people.labels
        codes = [self.study.participant_key[label] for label in people.labels]

        def cell(at: int, column: int) -> str:
            code = people.codes[at]
            return (
                codes[at],
                f"{people.kept[at]:,} of {people.rows[at]:,}",
                rounded(people.mean[at]),
                *(
                    "" if math.isnan(p[code]) else f"{p[code]:.0f}%"
                    for p in (screening.commonest_share, screening.failed_catches)
                ),
                rounded(people.median_ms[at]),
                people.fates[at],
                people.labels[at],
            )[column]

        header = _HEADER[:-1] if codes == people.labels else _HEADER
        self.grid.show_cells(header, len(people.labels), cell)
        counts, steps = answer_counts(screening, people, self.study.ratings.roles.answers)
        self.plot.plot(
            Answers(counts, codes, people.kept > 0, screening.low, screening.high, steps)
        )

    def _exclude(self, excludes: bool) -> None:
        chosen = {self._labels[at] for at in self.grid.selected_rows()}
        before = self.study.ratings.exclusions.participants
        self.exclude(participants=before | chosen if excludes else before - chosen)
