"""Files and folders to one long table of ratings."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from core.progress import Progress, Update, unreported, within
from core.ratings.importers import guesses, long, wide
from core.ratings.importers.columns import is_answered
from core.ratings.importers.extract import Extract
from core.ratings.importers.files import find_files, fingerprints
from core.ratings.importers.merging import merged
from core.ratings.importers.participants import joined
from core.ratings.importers.personal import without_embedded_ids
from core.ratings.importers.platforms import (
    google_forms,
    gorilla,
    jspsych,
    pcibex,
    praat,
    psychopy,
    qualtrics,
)
from core.ratings.importers.responses import Layout, Request, Responses
from core.ratings.importers.source import NoRatings, Source
from core.tables.reader import read_contents, refuse_too_large
from core.tables.table import Table
from core.wording import counted, listed

# Formats that are not rows of cells come first, since cutting them into cells could fail.
_PLATFORMS = (pcibex, jspsych, praat, gorilla, psychopy, qualtrics, google_forms)
_MOST_NOTES = 20
"""On files that were skipped."""


def import_ratings(request: Request, progress: Progress = unreported) -> Responses:
    files, notes = find_files(request)
    public_notes = []
    found, skipped = _read_files(request, files, within(progress, 0, 0.9, "Reading the ratings"))
    if not found:
        message, *others = skipped
        if others:
            message += f" Nor can {counted(len(others), 'other file')} be used."
        raise InputError(message)
    platform = _main_platform(found)
    extracts = found.pop(platform)
    if any(extract.rating for extract in extracts):
        skipped += [f"{e.table.name} has no column of ratings." for e in extracts if not e.rating]
        extracts = [extract for extract in extracts if extract.rating]
    for other, strays in found.items():
        skipped += [f"{e.table.name} is {other}, unlike the other files." for e in strays]
    if skipped:
        public_notes.append(f"Skipped, as copies or as unusable: {counted(len(skipped), 'file')}.")
    notes += [f"Skipped: {reason}" for reason in skipped[:_MOST_NOTES]]
    if len(skipped) > _MOST_NOTES:
        notes.append(f"Skipped: {counted(len(skipped) - _MOST_NOTES, 'more file')}.")

    whole = merged(extracts, _name(request, len(extracts)))
    table = whole.table if whole.layout is Layout.LONG else _less_empty_columns(whole)
    candidates = (c for c in table.columns if c.name in whole.items and c.name != whole.participant)
    people = table.find(whole.participant) if whole.participant else None
    guess = guesses.item_column(list(candidates), people)
    item = whole.item or (guess.name if guess else None)
    roles = (whole.participant, item, whole.rating, whole.time, whole.start)
    kind = guesses.kind_column(
        table, people, whole.kinds, (*roles, table.files.name if table.files else None)
    )
    notes += whole.notes
    if request.participants:
        table, said = joined(table, whole.participant, _known(request.participants))
        notes += said
        public_notes.append("What was known of the participants came from a second table.")
    columns = (c if c in (people, table.files) else without_embedded_ids(c) for c in table.columns)
    table = replace(table, columns=tuple(columns))
    progress(Update(1))
    participant, item, rating, time, start, kind_name = (
        name if name in table.headers else None for name in (*roles, kind.name if kind else None)
    )
    return Responses(
        request,
        table,
        platform,
        whole.layout,
        participant,
        item,
        rating,
        time,
        start,
        kind_name,
        whole.scale,
        len(table) + sum(dropped.count for dropped in whole.dropped),
        whole.dropped,
        tuple(notes),
        tuple(public_notes),
    )


def _read_files(
    request: Request, files: dict[Path, str], progress: Progress
) -> tuple[dict[str, list[Extract]], list[str]]:
    """The extracts by platform, and why the other files gave none."""
    found = defaultdict(list)
    skipped = []
    seen: dict[str, str] = {}
    rows = cells = 0
    for index, (path, name) in enumerate(files.items()):
        step = within(progress, index / len(files), (index + 1) / len(files), "")
        step(Update(0))
        source = Source(path, name)
        try:
            marks = fingerprints(path) if len(files) > 1 else []
            if twin := next((seen[mark] for mark in marks if mark in seen), None):
                skipped.append(f"{source.name} is taken for a copy of {twin}.")
                continue
            source.open(read_contents(path, request.encoding, request.sheet, step))
            platform, extract = _extract(source, request.layout, len(files) > 1)
        except NoRatings as error:
            skipped.append(f"{source.name} holds no ratings: {error}.")
        except InputError as error:
            if path in request.paths:
                raise
            skipped.append(str(error))
        else:
            seen |= dict.fromkeys(marks if extract.rating else (), source.name)
            found[platform].append(extract)
            rows += len(extract.table)
            cells += len(extract.table) * len(extract.table.columns)
            refuse_too_large("The whole of these files", rows, cells)
    return found, skipped


def _extract(source: Source, layout: Layout | None, is_one_of_many: bool) -> tuple[str, Extract]:
    for platform in _PLATFORMS:
        if extract := platform.read(source):
            name = platform.NAME
            break
    else:
        table = source.table
        if layout is Layout.WIDE or (layout is None and wide.is_wide(table)):
            name = wide.NAME
            extract = wide.read(table)
        else:
            name = long.NAME
            extract = long.read(table, source.owner if is_one_of_many else None)
    if not len(extract.table):
        reasons = listed([dropped.reason for dropped in extract.dropped])
        raise NoRatings(f"every row is dropped, as {reasons}")
    rating = extract.table.find(extract.rating) if extract.rating else None
    # In someone's own table, the guess may just be wrong.
    if rating and not is_answered(rating).any() and (is_one_of_many or name != long.NAME):
        raise NoRatings("every answer is missing")
    return name, extract


def _main_platform(found: dict[str, list[Extract]]) -> str:
    """Plain tables beside a platform's exports are its stimuli or its summaries."""
    known = [name for name in found if name not in (long.NAME, wide.NAME)]
    if len(known) > 1:
        examples = listed([f"{name} ({found[name][0].table.name})" for name in known])
        raise InputError(f"These files come from {examples}. Read one platform's at a time.")
    if known:
        return known[0]
    return max(found, key=lambda name: sum(len(e.table) for e in found[name] if e.rating))


def _name(request: Request, count: int) -> str:
    folders = {(path if path.is_dir() else path.parent).resolve() for path in request.paths}
    where = f" in {folders.pop().name}" if len(folders) == 1 else ""
    return counted(count, "file") + where


def _less_empty_columns(extract: Extract) -> Table:
    columns = (column for column in extract.table.columns if any(column.texts))
    return replace(extract.table, columns=tuple(columns))


def _known(path: Path) -> Table:
    source = Source(path, path.name)
    try:
        source.open(read_contents(path))
        return source.table
    except NoRatings as error:
        raise InputError(f"{source.name} lists no participants: {error}.") from None
