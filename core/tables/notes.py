"""Notes on rows of a table that are not used."""

from dataclasses import dataclass

from core.wording import counted, quoted


@dataclass(frozen=True)
class SomeRows:
    count: int
    first_row: int
    first_file: str | None
    """Where the table joins several."""

    def left_out_for_having(self, what: str) -> str:
        first = f"row {self.first_row}"
        if self.first_file:
            first = f"{self.first_file}, {first}"
        return f"Left out for having {what}: {counted(self.count, 'row')} (first: {first})."


@dataclass(frozen=True)
class EmptyCells:
    column: str
    rows: SomeRows

    def text(self) -> str:
        return self.rows.left_out_for_having(f"no {quoted(self.column)}")


@dataclass(frozen=True)
class EarlierNote:
    """From a project of format 1, which kept only the words."""

    words: str

    def text(self) -> str:
        return self.words
