"""The table's other columns, to tick as predictors, each as a number or a factor."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from core.ratings.trials import Predictor, Roles, looks_like_factor
from core.tables.table import Table
from gui.widgets.controls import Choice

_KINDS = {False: "number", True: "factor"}


class PredictorList(QTreeWidget):
    def __init__(self, changed: Callable[[tuple[Predictor, ...]], object]) -> None:
        super().__init__()
        self._changed = changed
        self._table: Table | None = None
        self._chosen: dict[str, bool] = {}
        self.items: dict[str, QTreeWidgetItem] = {}
        self.kinds: dict[str, Choice[bool]] = {}
        self.setHeaderLabels(["Predictors", "Treat as"])
        self.setRootIsDecorated(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._ticked)

    def offer(self, table: Table, roles: Roles) -> None:
        self._chosen = {predictor.column: predictor.is_factor for predictor in roles.predictors}
        with QSignalBlocker(self):
            if table is not self._table:
                self._table, self.kinds = table, {}
                self.clear()
                self.items = {
                    name: QTreeWidgetItem(self, [name]) for name in dict.fromkeys(table.headers)
                }
            for name, item in self.items.items():
                ticked = name in self._chosen
                item.setHidden(name in (roles.participant, roles.item, roles.rating) and not ticked)
                item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                if ticked and name not in self.kinds:
                    self.kinds[name] = Choice[bool](partial(self._choose, name))
                    self.setItemWidget(item, 1, self.kinds[name])
                    self.setTabOrder(self, self.kinds[name])
                if name in self.kinds:
                    self.kinds[name].setEnabled(ticked)
                    self.kinds[name].offer(_KINDS, self._chosen.get(name))

    def _ticked(self, item: QTreeWidgetItem) -> None:
        column = self._table.find(item.text(0)) if self._table else None
        ticked = item.checkState(0) == Qt.CheckState.Checked
        self._choose(item.text(0), looks_like_factor(column) if ticked and column else None)

    def _choose(self, name: str, is_factor: bool | None) -> None:
        chosen = self._chosen | {name: is_factor}
        kinds = ((column, chosen.get(column)) for column in self.items)
        self._changed(tuple(Predictor(column, kind) for column, kind in kinds if kind is not None))
