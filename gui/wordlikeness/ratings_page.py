"""Open a table of ratings and say what its columns are."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLineEdit, QWidget

from core.errors import InputError
from core.project.actions import fit_ratings_model
from core.project.state import Project, Step
from core.ratings.trials import HEADERS
from core.tables.numbers import typed_number
from gui.opening import Opener
from gui.page import Page
from gui.session import Session
from gui.widgets.controls import Choice, row
from gui.widgets.files import TableSource
from gui.widgets.grid import Grid
from gui.widgets.text import Banner, Tint
from gui.wordlikeness.predictor_list import PredictorList


class RatingsPage(Page):
    step = Step.RATINGS

    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__(session, "Ratings", "Fit", fit_ratings_model)
        self.add_button("Open table…", opener.ask_for_ratings)
        self.source, self.preview = TableSource(partial(opener.open, self.step)), Grid()
        self.status = Banner()
        self.roles = {role: Choice[str](partial(self._set, role)) for role in HEADERS}
        self.ends = {end: QLineEdit() for end in ("low", "high")}
        self.predictors = PredictorList(partial(self._set, "predictors"))

        form = QWidget()
        form.setFixedWidth(24 * self.fontMetrics().height())
        layout = QFormLayout(form)
        layout.setContentsMargins(0, 0, 8, 0)
        for role, choice in self.roles.items():
            choice.setPlaceholderText("Choose a column")
            layout.addRow(role.capitalize(), choice)
        for end, field in self.ends.items():
            field.setPlaceholderText(f"{end} end")
            field.setToolTip("As the slider had it, whether or not anyone chose it.")
            field.textEdited.connect(partial(self._set_end, end))
        layout.addRow("Scale from", row(self.ends["low"], "to", self.ends["high"]))
        layout.addRow(self.predictors)
        columns = QHBoxLayout()
        columns.addWidget(form)
        columns.addWidget(self.preview, 1)
        self.body.addWidget(self.source)
        self.body.addWidget(self.status)
        self.body.addLayout(columns, 1)

    def display(self, project: Project) -> str | None:
        if project.ratings is None:
            return (
                "Open a table with one rating in each row, or drop it here. It needs columns for "
                "the participant, the item and the rating, and one for each predictor."
            )
        table, roles, design = project.ratings.table, project.ratings.roles, project.ratings.design
        if self.is_new("table", table):
            self.source.show_table(table)
            self.preview.show_table(table)
        for role, choice in self.roles.items():
            choice.offer({header: header for header in table.headers}, getattr(roles, role))
        for end, field in self.ends.items():
            if typed_number(field.text()) != (value := getattr(roles, end)):
                field.setText("" if value is None else f"{value:g}")
        self.predictors.offer(table, roles)
        if isinstance(design, InputError):
            self.status.announce(str(design), Tint.CAUTION)
        else:
            bare = ["No predictor is ticked, so only the baselines will be fitted."] * (
                not design.slopes
            )
            said = [design.trials.summary(), *design.trials.notes, *bare]
            self.status.announce(" ".join(said), Tint.CAUTION if len(said) > 1 else Tint.GOOD)
        return None

    def _set(self, role: str, value: object) -> None:
        self.session.set_project(self.session.project.with_roles(**{role: value}))

    def _set_end(self, end: str, text: str) -> None:
        self._set(end, typed_number(text))
