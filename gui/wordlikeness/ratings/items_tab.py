"""Each item with its stimulus. Match what is left by hand, and say which items are not tests."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter

from core.phonology.segments.forms import written
from core.project.item_matching import UNMATCHED
from core.project.ratings_actions import with_items_as_stimuli
from core.project.steps import Step
from core.ratings.data.descriptives import kind_at, levels_of
from core.ratings.data.fates import RowFates, TrialKind
from core.ratings.data.screening import Screening
from core.wording import counted, rounded
from gui.fonts import ipa_font
from gui.session import Session
from gui.widgets.controls import Choice, button, row
from gui.widgets.grid import Grid
from gui.widgets.text import Text
from gui.wordlikeness.ratings.screened_tab import ScreenedTab


class ItemsTab(ScreenedTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._labels: list[str] = []
        self._merged: list[str] = []
        self._unmatched: list[str] = []
        self.summary = Text()
        self.grid = Grid(ipa_font(1.15))
        self.add = button("Add them to the stimuli", self._add)
        self.add.setToolTip("For items whose labels are their transcriptions.")
        self.kind = Choice[TrialKind](self._set_kind)
        self.kind.setPlaceholderText("Choose")
        self.stimulus = QComboBox(editable=True)
        self._stimuli = QStringListModel()
        self.stimulus.setModel(self._stimuli)
        self.stimulus.setFont(ipa_font(1.15))
        self.stimulus.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.stimulus.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.stimulus.setMinimumContentsLength(14)
        completer = QCompleter(self._stimuli, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.stimulus.setCompleter(completer)
        self._match = row(
            "Match to",
            self.stimulus,
            button("Match", lambda: self._set_match(self.stimulus.currentText())),
            button("Unmatch", partial(self._set_match, "")),
        )
        self.body.addWidget(row(self.summary, self.add, stretched=self.summary))
        self.body.addWidget(self.grid, 1)
        self.body.addWidget(row("Treat the selected items as", self.kind, None, self._match))

    def fill(self, screening: Screening, row_fates: RowFates) -> None:
        matching = self.study.matching
        stimuli = self.session.project.stimuli
        assert self.study.labels is not None
        items = levels_of(self.study.labels, screening, row_fates)
        places = [matching.places[code] if matching else UNMATCHED for code in items.codes]
        kinds = [kind_at(screening, at) for at in items.first_row]
        lacks = [p == UNMATCHED and k is TrialKind.TEST for p, k in zip(places, kinds, strict=True)]
        order = sorted(range(len(places)), key=lambda at: not lacks[at])
        self._labels = [items.labels[at] for at in order]
        self._merged = [screening.item.text(items.first_row[at]) for at in order]
        self._unmatched = self._labels[: sum(lacks)]

        def cell(place: int, column: int) -> str:
            at = order[place]
            form = stimuli.scored_list.items[places[at]].form if places[at] != UNMATCHED else None
            unmatched = "not matched" if lacks[at] and matching is not None else ""
            return (
                items.labels[at],
                written(form) if form else unmatched,
                kinds[at],
                f"{items.kept[at]:,} of {items.rows[at]:,}",
                rounded(items.mean[at]),
                items.fates[at],
            )[column]

        header = ["Item", "Stimulus", "Kind", "Ratings kept", "Mean rating", "Left out as"]
        self.grid.show_cells(header, len(order), cell)
        self.kind.offer({kind: kind for kind in TrialKind}, None)
        said = [matching.summary()] if matching and matching.routes else []
        if self._unmatched:
            said.append(f"No stimulus, and so no scores, for {counted(sum(lacks), 'test item')}.")
        if self._unmatched and stimuli.rows and (unread := len(stimuli.scored_list.problems)):
            said.append(
                f"On the Stimuli page, {counted(unread, 'row')} cannot be read with the lexicon "
                f"“{stimuli.lexicon.name}”. Correct them there, or choose another lexicon."
            )
        self.summary.say(" ".join(said))
        self.add.setVisible(not {*self._unmatched} <= {*stimuli.texts})
        self._match.setEnabled(matching is not None)
        if self._stimuli.stringList() != stimuli.texts:
            self._stimuli.setStringList(stimuli.texts)
            self.stimulus.setCurrentIndex(-1)

    def _add(self) -> None:
        self.session.attempt(partial(with_items_as_stimuli, labels=self._unmatched), Step.RATINGS)

    def _set_kind(self, kind: TrialKind) -> None:
        kinds = dict(self.study.ratings.exclusions.item_kinds)
        kinds |= {self._merged[at]: kind for at in self.grid.selected_rows()}
        self.exclude(item_kinds=frozenset(kinds.items()))
        self.kind.setCurrentIndex(-1)

    def _set_match(self, text: str) -> None:
        matches = dict(self.study.ratings.matches)
        matches |= {self._labels[at]: text for at in self.grid.selected_rows()}
        self.session.set_project(
            self.session.project.with_ratings(matches=frozenset(matches.items()))
        )
