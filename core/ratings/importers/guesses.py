"""Which column is which, where the export does not say."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.ratings.importers.columns import cells_each, people_each
from core.ratings.importers.headers import HEADERS
from core.ratings.importers.personal import is_personal_header, words_of
from core.tables.table import Column, Table

_PARTICIPANT = re.compile(
    r"(?:(?:what is |(?:please )?(?:enter|type) )?your )?"
    r"(?:participant|subject|subj|sub|listener|rater|respondent|ppt|pp)"
    r" ?(?:id|code|number|num|nr|no)?|被[试試](?:编号|編號)?|受[试試]者(?:编号|編號)?"
)
_ITEMS = (*HEADERS["item"], "nonce", "pseudoword", "target", "sound", "audio", "filename", "file")
_MEDIA = r".*\.(?:wav|mp3|ogg|flac|aiff?|m4a|mp4|webm|png|jpe?g|tiff?|bmp|gif)"
_KINDS = ("trial type", "item type", "stimulus type", "type", "kind", "phase", "task", "block")
_NOT_A_TEST = (
    r"(?:.{0,30}[\W_])?(?:practi[cs]e|prac|training|filler|catch|attention|练习|練習).{0,30}"
)
_MOST_KINDS = 20


def participant_column(table: Table) -> Column | None:
    """The column of participants' codes, by its header."""
    plain = replace(
        table, columns=tuple(c for c in table.columns if not is_personal_header(c.name))
    )
    named = (column for column in plain.columns if _PARTICIPANT.fullmatch(words_of(column.name)))
    found = (plain.find(*HEADERS["participant"]), *named)
    return next((column for column in found if column and any(column.texts)), None)


def item_column(candidates: Sequence[Column], people: Column | None) -> Column | None:
    """Among an experiment's own columns: a usual header, else sound files, else varied words."""

    def merit(column: Column) -> tuple[bool, bool, int, bool, bool, bool, int]:
        name = words_of(column.name).removeprefix("spreadsheet ")
        return (
            cells_each(column, people) > 1,
            bool(np.mean(column.matches("|NA|null")) < 0.5),
            -_ITEMS.index(name) if name in _ITEMS else -len(_ITEMS),
            bool(np.mean(column.matches(_MEDIA)) > 0.5),
            not column.is_numeric(),
            not set(name.split()).isdisjoint(_ITEMS),
            len(column.texts),
        )

    filled = (c for c in candidates if any(c.texts) and not is_personal_header(c.name))
    return max(filled, key=merit, default=None)


def kind_column(
    table: Table, people: Column | None, hints: Sequence[str], taken: Sequence[str | None]
) -> Column | None:
    """A column that speaks of practice or fillers, else a likely one that varies."""
    likely = filter(None, map(table.find, (*hints, *_KINDS)))
    few = [
        (column, is_likely)
        for columns, is_likely in ((likely, True), (table.columns, False))
        for column in columns
        if 1 < len(column.texts) <= _MOST_KINDS and column.name not in taken
    ]

    def is_telling(column: Column, is_likely: bool) -> bool:
        rows = column.matches(_NOT_A_TEST)
        if people and not is_likely:
            # Practice comes to everyone. “My attention wandered” is one person's remark.
            rows &= people_each(column, people)[column.codes] >= min(len(people.texts), 2)
            rows &= cells_each(column, people) > 1
        return bool(rows.any() or re.fullmatch(_NOT_A_TEST, words_of(column.name)))

    telling = (column for column, is_likely in few if is_telling(column, is_likely))
    return next(telling, None) or next((column for column, is_likely in few if is_likely), None)
