"""What a reader should know of the rises that were fitted, and the words for it."""

from dataclasses import dataclass

from core.tables.notes import EarlierNote, EmptyCells, SomeRows
from core.wording import counted


@dataclass(frozen=True)
class NotMeasured:
    rows: SomeRows

    def text(self) -> str:
        return self.rows.left_out_for_having("a status other than “ok”")


@dataclass(frozen=True)
class OneVoice:
    def text(self) -> str:
        return "There is no column “speaker”, so all tokens are taken to be one voice."


@dataclass(frozen=True)
class NoInterval:
    count: int

    def text(self) -> str:
        return (
            f"Left out of the fit: {counted(self.count, 'measured token')} with no next vowel "
            "onset, as before a pause. They count if H is anchored to the syllable."
        )


type RisesNote = NoInterval | NotMeasured | EmptyCells | OneVoice | EarlierNote
