"""The two example studies. Their names say that they are simulated wherever they appear."""

from core.contours.model.simulation import simulate_rises
from core.progress import Progress
from core.ratings.simulation import simulate_ratings
from core.tables.reader import tabulate
from core.tables.table import Table


def ratings_table(_progress: Progress) -> Table:
    return tabulate("the simulated example", simulate_ratings())


def rises_table(_progress: Progress) -> Table:
    return tabulate("the simulated example", simulate_rises())
