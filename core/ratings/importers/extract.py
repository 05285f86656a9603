"""The candidate ratings of one file or several, with an account of the other rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.arrays import Indices, Mask
from core.ratings.importers import personal
from core.ratings.importers.columns import blanked, either, free_name, with_columns
from core.ratings.importers.guesses import participant_column
from core.ratings.importers.responses import Dropped, DropReason, Layout
from core.tables.table import Column, Table

_NOBODY = r"|null|undefined|NA|\$\{.*\}|\{\{.*\}\}"
"""What is logged when a link brought no ID."""


@dataclass(frozen=True, eq=False)
class Extract:
    table: Table
    participant: str | None = None
    item: str | None = None
    rating: str | None = None
    time: str | None = None
    start: str | None = None
    scale: tuple[float, float] | None = None
    layout: Layout | None = None
    items: tuple[str, ...] = ()
    """Where `item` is not known, the columns among which it is guessed."""
    kinds: tuple[str, ...] = ()
    """Columns in which this platform tends to tell kinds of trial apart."""
    dropped: tuple[Dropped, ...] = ()
    notes: tuple[str, ...] = ()

    def without(self, *reasons: tuple[DropReason, Mask]) -> Extract:
        """Each row is dropped for the first reason that holds for it."""
        kept = np.ones(len(self.table), dtype=bool)
        dropped = list(self.dropped)
        for reason, rows in reasons:
            if (gone := rows & kept).any():
                dropped.append(
                    Dropped(reason, int(gone.sum()), self.table.place(int(gone.argmax())))
                )
                kept &= ~gone
        if kept.all():
            return self
        return replace(self, table=self.table.take(np.flatnonzero(kept)), dropped=tuple(dropped))

    def keeping(self, headers: Iterable[str]) -> Extract:
        """Personal columns stay too, as keys to a table of participants."""
        kept = {*headers, self.participant, self.item, self.rating, self.time, self.start}
        columns = (
            c for c in self.table.columns if c.name in kept or personal.is_personal_header(c.name)
        )
        return replace(self, table=replace(self.table, columns=tuple(columns)))

    def identified(self, fallback: Column, runs: Indices | None = None, *also: str) -> Extract:
        """With a participant in every row: by a logged code, a personal ID, or the fallback.

        An ID that is logged once holds for its whole run. `also` are further headers of codes.
        """
        table = self.table
        code = participant_column(table) or table.find(*also)
        name = code.name if code else free_name("participant", table.headers)
        people = replace(fallback, name=name)
        # A `name` in an experiment's trials is as likely to be the stimulus's.
        ids = [
            c for c in personal.identifying(table.columns) if personal.is_personal_header(c.name)
        ]
        for column in filter(None, [*ids[:1], code]):
            logged = _spread(blanked(column, column.matches(_NOBODY)), runs)
            people = either(~logged.is_empty(), logged, people)
        table = with_columns(table, people)
        return replace(self, table=table, participant=name)


def _spread(column: Column, runs: Indices | None) -> Column:
    if runs is None:
        return column
    rows = pd.Series(np.arange(len(runs))).where(~column.is_empty())
    nearest = rows.groupby(runs).ffill().groupby(runs).bfill()
    return column.take(np.where(nearest.isna(), np.arange(len(runs)), nearest).astype(int))
