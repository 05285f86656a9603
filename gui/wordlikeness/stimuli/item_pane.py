"""The selected item: where its log-probability comes from, and its neighbours."""

from PySide6.QtWidgets import QGridLayout, QWidget

from core.phonology.stimuli import summaries
from core.predictor_names import PREDICTORS
from core.wording import counted
from gui.fonts import ipa_font
from gui.widgets.controls import Choice, button, row
from gui.widgets.files import save_sheet
from gui.widgets.grid import Grid
from gui.widgets.text import Text
from gui.wordlikeness.stimuli.sheet import StimulusSheet


class ItemPane(QWidget):
    def __init__(self, sheet: StimulusSheet) -> None:
        super().__init__()
        self._sheet = sheet
        self._model = ""
        self.heading = Text()
        self._count = Text()
        self.model = Choice[str](self._choose)
        self.mend = button("", sheet.take_suggestions)
        self.terms = Grid(ipa_font(1.15))
        self.neighbours = Grid(ipa_font(1.15))
        self.save = button("Save neighbours…", self._save)
        self.save.setToolTip("Of all the selected rows.")
        for widget in (self.heading, self.mend):
            widget.setFont(ipa_font(1.25))
        self._reading = [
            row("Model", self.model),
            self.terms,
            self._count,
            self.save,
            self.neighbours,
        ]
        layout = QGridLayout(self)
        layout.setContentsMargins(8, 4, 8, 6)
        layout.addWidget(self.heading, 0, 0)
        layout.addWidget(self._reading[0], 0, 1)
        layout.addWidget(self.mend, 0, 2)
        layout.addWidget(self._count, 0, 2)
        layout.addWidget(self.save, 0, 3)
        layout.addWidget(self.terms, 1, 0, 1, 2)
        layout.addWidget(self.neighbours, 1, 2, 1, 2)
        for column in (0, 2):
            layout.setColumnStretch(column, 1)
        layout.setRowStretch(1, 1)

    def refresh(self) -> None:
        cells = self._sheet.cells
        at = self._sheet.current_row
        stimuli = cells.stimuli
        item = cells.item(at)
        mended = cells.suggestion(at)
        self.mend.setText(f"Change it to {mended}".replace("&", "&&"))
        self.mend.setVisible(mended is not None)
        for widget in self._reading:
            widget.setVisible(item.form is not None)
        if item.form is None:
            self.heading.say(item.problem.cause if item.problem else "Select an item in the list.")
            return
        scorer = stimuli.score_cache.scorer
        models = {n: PREDICTORS[n].label for n in scorer.predictors if n.startswith("lp_")}
        model = self._model if self._model in models else next(iter(models))
        self.model.offer(models, model)
        self.model.setToolTip(PREDICTORS[model].meaning)
        self.heading.say(summaries.portrait(stimuli, item))
        self.terms.show_rows(*summaries.working(stimuli, item.form, model))
        near = summaries.neighbours_sheet(stimuli, [item.form])
        shown = [
            [f"{c:,.10g}" if isinstance(c, float) else str(c) for c in r[1:]] for r in near.rows
        ]
        self.neighbours.show_rows([name.capitalize() for name in near.header[1:]], shown)
        self._count.say(f"{counted(len(shown), 'neighbour')} in the lexicon")

    def _choose(self, model: str) -> None:
        self._model = model
        self.refresh()

    def _save(self) -> None:
        cells = self._sheet.cells
        items = dict.fromkeys(cells.item(at) for at in self._sheet.selected_rows())
        forms = [item.form for item in items if item.form]
        save_sheet(self, summaries.neighbours_sheet(cells.stimuli, forms), "neighbours.csv")
