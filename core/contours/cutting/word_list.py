"""Recordings of a word list, and the name that each of their pieces takes from it."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from statistics import median
from typing import Self

from core.contours.corpus.source import Source
from core.contours.cutting.pieces import CutRecording
from core.errors import InputError
from core.tables.output import Cell, Sheet
from core.tables.table import Table
from core.wording import counted

WORD_HEADERS = (
    "word",
    "words",
    "item",
    "label",
    "syllable",
    "stimulus",
    "pinyin",
    "jyutping",
    "ipa",
)
MOST_WORDS = 100_000
ALIGNER_ADVICE = (
    "For running speech, use a forced aligner such as the Montreal Forced Aligner, and open its "
    "TextGrids here."
)
_LONGEST_WORD_S = 1.5


@dataclass(frozen=True)
class WordList:
    source: Source
    recordings: tuple[CutRecording, ...]
    is_cut: bool = False
    problems: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    repetitions: int = 1
    repeats_each_word: bool = True
    """Or else the whole list is read again."""

    @cached_property
    def spoken(self) -> list[str]:
        """What one speaker says, in order."""
        if self.repeats_each_word:
            return [word for word in self.words for _ in range(self.repetitions)]
        return list(self.words) * self.repetitions

    @cached_property
    def readings(self) -> list[list[int]]:
        """The recordings of each reading of the list: one each, or a folder's together."""
        places = range(len(self.recordings))
        if not places or median(len(one.pieces) for one in self.recordings) > 0.75 * len(
            self.spoken
        ):
            return [[place] for place in places]
        by_folder: dict[PurePosixPath, list[int]] = {}
        for place in places:
            by_folder.setdefault(PurePosixPath(self.recordings[place].name).parent, []).append(
                place
            )
        return list(by_folder.values())

    @cached_property
    def names(self) -> list[list[str]]:
        """For each recording's pieces. One that is skipped, or past the list's end, has none."""
        return self._named[0]

    def mismatches(self) -> list[str]:
        """A sentence on each reading that does not end where the list does."""
        said = []
        for reading, reached in zip(self.readings, self._named[1], strict=True):
            surplus = reached - len(self.spoken)
            where = self.recordings[reading[0]].name
            if len(reading) > 1:
                where += f" to {self.recordings[reading[-1]].name}"
            if surplus > 0:
                said.append(
                    f"{where}: {counted(surplus, 'piece')} more than the list has words for."
                )
            elif surplus < 0:
                said.append(
                    f"{where}: no piece for the last {counted(-surplus, 'word')} of the list."
                )
        return said

    def summary(self) -> str:
        pieces = sum(not piece.is_skipped for one in self.recordings for piece in one.pieces)
        found = f"{counted(pieces, 'piece')} in {counted(len(self.recordings), 'recording')}"
        if not self.words:
            return f"{found}."
        return f"{found}, named from a list of {counted(len(self.words), 'word')}."

    @property
    def is_running_speech(self) -> bool:
        lengths = [piece.end_s - piece.start_s for one in self.recordings for piece in one.pieces]
        return bool(lengths) and median(lengths) > _LONGEST_WORD_S

    def with_recording(self, place: int, recording: CutRecording) -> Self:
        others = self.recordings
        return replace(self, recordings=(*others[:place], recording, *others[place + 1 :]))

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = [
            [recording.name, name, *(round(s, 4) for s in (one.start_s, one.end_s, one.rime_s))]
            for recording, names in zip(self.recordings, self.names, strict=True)
            for one, name in zip(recording.pieces, names, strict=True)
            if name
        ]
        return Sheet(["file", "label", "start_s", "end_s", "rime_start_s"], rows)

    @cached_property
    def _named(self) -> tuple[list[list[str]], list[int]]:
        """The names, and how far into the list each reading gets."""
        places: dict[str, list[int]] = {}
        for at, word in enumerate(self.spoken):
            places.setdefault(word, []).append(at)
        names: list[list[str]] = [[] for _ in self.recordings]
        reached = []
        for reading in self.readings:
            at = 0
            for place in reading:
                for piece in self.recordings[place].pieces:
                    if piece.is_skipped:
                        names[place].append("")
                        continue
                    if piece.name in places:
                        at = _nearest(places[piece.name], at)
                    listed_name = self.spoken[at] if at < len(self.spoken) else ""
                    names[place].append(piece.name or listed_name)
                    at += 1
            reached.append(at)
        return names, reached


def words_of(table: Table) -> tuple[str, ...]:
    """From the column that is headed as words, or else the first that is not of numbers."""
    unnumbered = (one for one in table.columns if not one.is_numeric())
    column = table.find(*WORD_HEADERS) or next(unnumbered, table.columns[0])
    if len(table) > MOST_WORDS:
        raise InputError(f"{table.name} has more words than the limit of {MOST_WORDS:,}.")
    return tuple(word for word in column.cells() if word)


def _nearest(places: list[int], at: int) -> int:
    after = bisect_left(places, at)
    return min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(place - at - 0.25))
