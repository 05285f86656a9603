"""Which columns are about who the participants are, where nobody is there to pick among them."""

import re

import numpy as np

from core.ratings.importers import personal
from core.ratings.importers.columns import cells_each, people_each
from core.tables.table import Column

_SHORT_NUMBER = re.compile(r"-?\d{1,4}(?:[.,]\d\d?)?")
_WORD = re.compile(r"[^\W_]{1,12}")
_FEW_CATEGORIES = 4
_MOSTLY = 0.8


def is_identifying(column: Column, people: Column) -> bool:
    """Whether it has a personal header, or gives nearly every participant a text of their own.

    Names, accounts and comments do, under any header. An age or a dialect does not.
    """
    if personal.is_personal_header(column.name):
        return True
    if cells_each(column, people) > 2:
        return False
    if personal.is_doubtful_header(column.name):
        return True
    texts = [text for text in column.texts if text]
    if all(map(_SHORT_NUMBER.fullmatch, texts)):
        return False
    if len(texts) <= _FEW_CATEGORIES and all(map(_WORD.fullmatch, texts)):
        return False
    is_own = people_each(column, people)[np.not_equal(column.texts, "")] == 1
    return bool(is_own.mean() >= _MOSTLY)
