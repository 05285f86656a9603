"""A list of stimuli as the user typed it, with what it is scored against, and the edits to it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from core.errors import InputError
from core.phonology.lexicons.lexicon import Lexicon, bundled_lexicon
from core.phonology.settings import ScoringSettings
from core.phonology.stimuli.score_cache import ScoreCache, ScoredList, score_cache_for
from core.phonology.transcription.ipa import LoneDigits
from core.phonology.transcription.notation import IPA
from core.tables.table import header_key
from core.wording import quoted

MOST_ROWS = 100_000
MOST_COLUMNS = 200

type StimulusRow = tuple[str, ...]
"""The transcription, then a cell for each of the user's own columns."""


@dataclass(frozen=True)
class Stimuli:
    rows: tuple[StimulusRow, ...] = ()
    columns: tuple[str, ...] = ()
    """The names of the user's own columns."""
    notation: str = IPA
    lone_digits: LoneDigits | None = None
    source: str | Lexicon = "cantonese"
    """A bundled language's name, or the user's lexicon."""
    settings: ScoringSettings = field(default_factory=ScoringSettings)

    def __post_init__(self) -> None:
        refuse_too_large(len(self.rows), len(self.columns))

    @property
    def lexicon(self) -> Lexicon:
        return bundled_lexicon(self.source) if isinstance(self.source, str) else self.source

    @cached_property
    def score_cache(self) -> ScoreCache:
        return score_cache_for(self.lexicon, self.settings, self.notation, self.lone_digits)

    @cached_property
    def texts(self) -> list[str]:
        return [row[0] for row in self.rows]

    @cached_property
    def scored_list(self) -> ScoredList:
        return ScoredList(self.texts, self.score_cache)

    def with_cells(self, cells: Mapping[tuple[int, int], str]) -> Self:
        """Rows and columns are added as far as the cells reach."""
        height = max(len(self.rows), *(row + 1 for row, _ in cells))
        width = max(column for _, column in cells)
        refuse_too_large(height, width)
        wider = self
        while len(wider.columns) < width:
            wider = wider.with_column(wider.unused_name("column"))
        rows = [*wider.rows, *[wider.blank] * (height - len(wider.rows))]
        for (row, column), text in cells.items():
            rows[row] = (*rows[row][:column], text.strip(), *rows[row][column + 1 :])
        while rows and not any(rows[-1]):
            rows.pop()
        return replace(wider, rows=tuple(rows))

    def with_blank_rows(self, before: int, count: int) -> Self:
        return replace(self, rows=self.rows[:before] + (self.blank,) * count + self.rows[before:])

    def without_rows(self, gone: Collection[int]) -> Self:
        return self.in_order([place for place in range(len(self.rows)) if place not in gone])

    def in_order(self, places: Sequence[int]) -> Self:
        return replace(self, rows=tuple(self.rows[place] for place in places))

    def with_column(self, name: str) -> Self:
        self._refuse_name(name, self.columns)
        rows = tuple((*row, "") for row in self.rows)
        return replace(self, rows=rows, columns=(*self.columns, name.strip()))

    def with_column_named(self, old: str, name: str) -> Self:
        self._refuse_name(name, [other for other in self.columns if other != old])
        return replace(self, columns=tuple(name.strip() if c == old else c for c in self.columns))

    def without_column(self, name: str) -> Self:
        place = self.columns.index(name) + 1
        rows = tuple(row[:place] + row[place + 1 :] for row in self.rows)
        return replace(self, rows=rows, columns=tuple(c for c in self.columns if c != name))

    def extended(self, columns: Sequence[str], rows: Sequence[StimulusRow]) -> Self:
        """With further rows below. Their `columns` are matched to ours by name."""
        names = tuple(dict.fromkeys([*self.columns, *columns]))
        padding = ("",) * (len(names) - len(self.columns))
        places = [0, *(columns.index(name) + 1 if name in columns else None for name in names)]
        if places != list(range(len(columns) + 1)):
            rows = [tuple("" if at is None else row[at] for at in places) for row in rows]
        return replace(self, rows=(*(row + padding for row in self.rows), *rows), columns=names)

    def unused_name(self, name: str) -> str:
        return unused(name, self.columns)

    @property
    def blank(self) -> StimulusRow:
        return ("",) * (1 + len(self.columns))

    def _refuse_name(self, name: str, others: Sequence[str]) -> None:
        if not name.strip():
            raise InputError("A column needs a name.")
        if unused(name, others) != name:
            raise InputError(f"There is already a column called {quoted(name.strip())}.")


def unused(name: str, taken: Sequence[str]) -> str:
    keys = {header_key(other) for other in taken}
    names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
    return next(one for one in names if header_key(one) not in keys)


def refuse_too_large(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"A list of stimuli can have {MOST_ROWS:,} rows and {MOST_COLUMNS} columns of your "
            f"own. This would make {rows:,} rows and {columns:,} columns."
        )
