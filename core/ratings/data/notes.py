"""What a reader should know of the ratings that were fitted, and the words for it."""

from dataclasses import dataclass

from core.ratings.data.fates import Fate
from core.tables.notes import EarlierNote, EmptyCells, SomeRows
from core.wording import counted, listed, quoted


@dataclass(frozen=True)
class Excluded:
    rows: tuple[tuple[Fate, int], ...]

    def text(self) -> str:
        counts = [f"{counted(count, 'row')} ({fate.text()})" for fate, count in self.rows]
        return f"Left out: {listed(counts)}."


@dataclass(frozen=True)
class Unrated:
    rows: SomeRows

    def text(self) -> str:
        return self.rows.left_out_for_having("no rating")


@dataclass(frozen=True)
class RatedAgain:
    count: int

    def text(self) -> str:
        ratings = counted(self.count, "rating")
        return f"Kept: {ratings} of an item that the participant had rated before."


@dataclass(frozen=True)
class UnchosenAnswers:
    labels: tuple[str, ...]

    def text(self) -> str:
        labels = listed([quoted(label) for label in self.labels], 19)
        return f"Nobody chose {labels}, which the model keeps on the scale."


@dataclass(frozen=True)
class ConstantParticipants:
    count: int

    def text(self) -> str:
        return f"Kept: {counted(self.count, 'participant')} who always gave one answer."


type TrialsNote = (
    Excluded
    | Unrated
    | EmptyCells
    | RatedAgain
    | UnchosenAnswers
    | ConstantParticipants
    | EarlierNote
)
