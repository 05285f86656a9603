"""What a reader should know of a table of rises, and the words for it."""

from dataclasses import dataclass

from core.tables.notes import EarlierNote, EmptyCells, SomeRows


@dataclass(frozen=True)
class NotMeasured:
    rows: SomeRows

    def text(self) -> str:
        return self.rows.left_out_for_having("a status other than “ok”")


@dataclass(frozen=True)
class OneVoice:
    def text(self) -> str:
        return "There is no column “speaker”, so all tokens are taken to be one voice."


type RisesNote = NotMeasured | EmptyCells | OneVoice | EarlierNote
