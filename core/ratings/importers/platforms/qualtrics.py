"""Qualtrics: a row for each respondent, under two or three rows of headers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from core.arrays import Mask
from core.ratings.importers import personal, wide
from core.ratings.importers.columns import (
    blanked,
    constant,
    in_ms,
    named_apart,
    where,
    with_columns,
)
from core.ratings.importers.extract import Extract
from core.ratings.importers.guesses import participant_column
from core.ratings.importers.responses import DropReason
from core.ratings.importers.source import NoRatings, Source
from core.tables.reader import Row
from core.tables.table import Column, Table, header_key, placeholder_header

NAME = "Qualtrics"

_METADATA = {
    "startdate", "enddate", "status", "ipaddress", "progress", "duration", "durationinseconds",
    "finished", "recordeddate", "recordid", "responseid", "responseset", "recipientlastname",
    "recipientfirstname", "recipientemail", "externalreference", "externaldatareference", "name",
    "emailaddress", "locationlatitude", "locationlongitude", "locationaccuracy",
    "distributionchannel", "userlanguage",
}  # fmt: skip
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)["'](.*)""", re.DOTALL)
_TIMING = re.compile(r".*(?:first[ _]?click|last[ _]?click|page[ _]?submit|click[ _]?count)", re.I)
_BOOKKEEPING = re.compile(
    r".*_DO(?:_.*)?|DO-.*|Q_[A-Za-z]{3}.*|SC\d+|.*(?:BROWSER|VERSION|_OS|RESOLUTION)"
)
_LOOP = re.compile(r"(\d+)_(?=\D)|.*\((\d+)\)$")
_PREVIEW = r"1|2|9|17|.*(?:preview|test|vorschau|aperçu|vista previa|预览|預覽|プレビュー).*"
_UNFINISHED = r"0|false|falsch|faux|falso|onwaar|no|否|假"


@dataclass(frozen=True)
class _Question:
    tag: str
    text: str
    key: str
    """The import ID, which the author cannot change, or else the tag."""
    column: Column

    @property
    def loop(self) -> str:
        found = _LOOP.match(self.key)
        return (found[1] or found[2]) if found else ""

    @property
    def has_parts(self) -> bool:
        """As a slider has, even if it is alone."""
        return bool(re.search(r"\D.*[_-]\d+(?:\(\d+\))?$", self.key))


def read(source: Source) -> Extract | None:
    headers = _header_rows(source)
    if headers is None:
        return None
    index, rows = headers
    described = [_described(*cells) for cells in zip_longest(*rows, fillvalue="")]
    table = source.below(index, [str(place) for place in range(len(described))], len(rows))
    names = named_apart(
        tag or placeholder_header(place + 1) for place, (tag, _, _) in enumerate(described)
    )
    every = [
        _Question(name, text, key, replace(column, name=name))
        for name, (_, text, key), column in zip(names, described, table.columns, strict=True)
    ]
    metadata = {header_key(q.key): q.column for q in every if header_key(q.key) in _METADATA}
    asked = [
        question
        for question in every
        if header_key(question.key) not in _METADATA
        and not (_is_timing(question) or _BOOKKEEPING.fullmatch(question.key))
    ]
    answers = _answers(asked, has_ids=any("QID" in question.key for question in every))
    if not answers:
        raise NoRatings("this Qualtrics survey has no slider, and no run of questions on one scale")

    rated = {question.tag for question in answers}
    others = [_titled(q) for q in asked if q.tag not in rated and not q.loop]
    private = [
        c for c in metadata.values() if personal.is_personal_header(c.name) or c.name == "Name"
    ]
    columns = _less_unanswered([question.column for question in answers])
    table = replace(table, columns=(*private, *others))
    extract = _respondents(table, metadata.get("recordid") or metadata.get("responseid"))
    long = wide.melted(extract, columns, _labels(answers), _page_times(every, answers))
    states = replace(table, columns=tuple(replace(c, name=key) for key, c in metadata.items()))

    def cells(respondents: Mask) -> Mask:
        return np.repeat(respondents, len(answers))

    is_preview = where(states, "status", _PREVIEW) | where(
        states, "distributionchannel", "preview|test"
    )
    return replace(long, kinds=("question",)).without(
        (DropReason.PREVIEW, cells(is_preview)),
        (DropReason.SPAM, cells(where(states, "status", "8|12|.*spam.*"))),
        (DropReason.UNFINISHED, cells(where(states, "finished", _UNFINISHED))),
    )


def _header_rows(source: Source) -> tuple[int, list[Row]] | None:
    """Where the headers start, and the tags, the texts and the import IDs."""
    top = source.top
    for place, row in enumerate(top[1:], start=1):
        if any(_IMPORT_ID.match(cell.strip()) for cell in row):
            first = max(place - 2, 0)
            return first, top[first : place + 1]
    tags = source.header_index(
        lambda keys: len(keys & _METADATA) > 2 and keys & {"responseid", "recordeddate"}
    )
    if tags is None:
        return None
    if tags and any(re.fullmatch(r"V\d+", cell.strip()) for cell in top[tags - 1]):
        return tags - 1, top[tags - 1 : tags + 1]
    keys = {header_key(cell) for cell in top[tags]}
    if not top[tags + 1 :] or (keys & {"item", "stimulus"} and keys & {"rating", "response"}):
        return None
    has_texts = not any(re.fullmatch(r"\d[\d\s.,:/-]*", cell) for cell in top[tags + 1])
    return tags, top[tags : tags + 1 + has_texts]


def _described(tag: str, *below: str) -> tuple[str, str, str]:
    found = _IMPORT_ID.match(below[-1].strip()) if below else None
    text = " ".join(below[0].split()) if len(below) > bool(found) else ""
    # The legacy layout numbers its metadata, and names them in the second row.
    tag = (
        text
        if re.fullmatch(r"V\d+", tag.strip()) and header_key(text) in _METADATA
        else tag.strip()
    )
    if found is None:
        return tag, text, tag
    return tag, text, found[1] + ("_CHOICE" if "choiceId" in found[2] else "")


def _is_timing(question: _Question) -> bool:
    return any(map(_TIMING.fullmatch, (question.key, question.tag, question.text)))


def _answers(asked: list[_Question], has_ids: bool) -> list[_Question]:
    """Sliders and grids if the survey is made of them, else its run of single questions."""
    questions = [
        question
        for question in asked
        if (
            "QID" in question.key
            if has_ids
            else question.text != question.tag or question.has_parts
        )
        and not question.key.endswith(("_CHOICE", "Topics"))
        and (question.loop or not question.key.endswith("TEXT"))
        and not _is_background(question)
    ]
    sliders, singles = (
        wide.answer_columns([q.column for q in questions if q.has_parts is has_parts])
        for has_parts in (True, False)
    )
    is_fine = any(np.any(column.values > 11) for column in sliders)
    is_run = len(singles) >= 3 and len(singles) > len(sliders) * (4 if is_fine else 1)
    chosen = set(singles if is_run else sliders)
    return [question for question in questions if question.column in chosen]


def _is_background(question: _Question) -> bool:
    """Only short texts count, since instructions may well mention an e-mail or years."""
    return not question.loop and len(question.text) < 100 and wide.is_background(question.text)


def _titled(question: _Question) -> Column:
    """Under its text as well, by which the user knows it and by which it may be personal."""
    if question.text in ("", question.tag):
        return question.column
    return replace(question.column, name=f"{question.tag}: {question.text}")


def _respondents(table: Table, response_id: Column | None) -> Extract:
    code = participant_column(table)
    if response_id is None:
        return wide.respondents(table, ())
    is_sound = code and len(code.texts) == len(table) and not code.is_empty().any()
    people = code if code and is_sound else response_id
    return Extract(with_columns(table, response_id), participant=people.name)


def _less_unanswered(columns: list[Column]) -> list[Column]:
    """An export can mark a question that was seen and left with −99."""
    if any(np.any((column.values < 0) & (column.values != -99)) for column in columns):
        return columns
    return [blanked(column, column.matches("-99")) for column in columns]


def _labels(answers: list[_Question]) -> dict[str, list[str]]:
    """The item is what sets a question's text apart from the others', or else its tag."""
    parts = [re.split(r" [-–] ", question.text) for question in answers]
    uses = Counter(part for text in parts for part in set(text))
    own = [[part for part in text if uses[part] <= max(1, len(answers) / 2)] for text in parts]
    own = [[min(text, key=lambda part: (uses[part], len(part)))] if text else [""] for text in own]
    words = [text[0] for text in own]
    tags = [question.tag for question in answers]
    are_items = len(set(words)) == len(words) > 1 and all(0 < len(word) < 60 for word in words)
    return {
        "item": words if are_items else tags,
        "tag": tags,
        "question": [re.sub(r"^\d+_|(?:_\d+)?(?: ?\(\d+\))?$", "", tag) for tag in tags],
        "question text": [question.text for question in answers],
    }


def _page_times(every: list[_Question], answers: list[_Question]) -> list[Column]:
    """Timers are paired with answers only where each turn of a loop has as many of both, or one."""
    timers = defaultdict(list)
    places = defaultdict(list)
    for question in every:
        if re.search(r"page[ _]?submit$", f"{question.key}\n{question.text}", re.I | re.M):
            timers[question.loop].append(in_ms("", question.column))
    for place, question in enumerate(answers):
        places[question.loop].append(place)
    paired: dict[int, Column] = {}
    for loop, turn in places.items():
        found = timers[loop] * (len(turn) if loop and len(timers[loop]) == 1 else 1)
        paired |= dict(zip(turn, found, strict=True)) if len(found) == len(turn) else {}
    empty = constant("", "", len(answers[0].column.codes))
    return [paired.get(place, empty) for place in range(len(answers))] if paired else []
