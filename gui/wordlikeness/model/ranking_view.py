"""Models in the order of how well they predict new items."""

from collections.abc import Sequence

from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.ratings.results.ranking import RankedModel
from core.ratings.results.tables import ranking
from gui.widgets.grid import Grid
from gui.widgets.text import Text


class RankingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.grid, 1)
        layout.addWidget(
            Text(
                "These are elpd, and higher is better. The ranking leaves out one item at a time. "
                "PSIS-LOO and WAIC "
                "leave out one rating, which lets each item's own effect hide the differences. "
                "High k counts the items, then the ratings, whose estimates are unreliable."
            )
        )

    def display(self, ranked: Sequence[RankedModel]) -> None:
        self.grid.show_sheet(ranking(ranked))
