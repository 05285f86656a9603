"""Google Forms: a row for each respondent, under the questions' texts."""

import re
from dataclasses import replace

from core.ratings.importers import wide
from core.ratings.importers.columns import named_apart
from core.ratings.importers.extract import Extract
from core.ratings.importers.guesses import participant_column
from core.ratings.importers.headers import HEADERS
from core.ratings.importers.source import NoRatings, Source
from core.tables.table import header_key

NAME = "Google Forms"

_TIMESTAMP = {
    header_key(word)
    for word in (
        "Timestamp", "时间戳记", "時間戳記", "タイムスタンプ", "타임스탬프",
        "Zeitstempel", "Horodateur", "Marca temporal", "Carimbo de data/hora",
        "Informazioni cronologiche", "Tijdstempel",
        "Sygnatura czasowa", "Zaman damgası", "Отметка времени", "Dấu thời gian", "ประทับเวลา",
    )
}  # fmt: skip
_GRID = re.compile(r"(.*?)\s*\[(.+)\]", re.DOTALL)


def read(source: Source) -> Extract | None:
    if source.header_index(lambda keys: keys & _TIMESTAMP) is None:
        return None
    table = source.table
    people = participant_column(table)
    is_long = table.find(*HEADERS["item"]) or (people and len(table) > 2 * len(people.texts))
    if header_key(table.headers[0]) not in _TIMESTAMP or is_long or table.find("rating"):
        return None
    answers = wide.answer_columns(table.columns[1:], people)
    if len(answers) < 2:
        raise NoRatings("this form has no run of questions answered by numbers or on one scale")
    grids = [_GRID.fullmatch(column.name) for column in answers]
    rows = [grid[2] if grid else c.name for grid, c in zip(grids, answers, strict=True)]
    headers = named_apart(column.name for column in answers)
    labels = {"item": rows if len(set(rows)) == len(rows) else headers}
    if any(grids):
        labels |= {"question": [grid[1] if grid else "" for grid in grids], "grid row": rows}
    extract = wide.melted(wide.respondents(table, answers), answers, labels)
    return replace(extract, kinds=("question",))
