"""Several files' extracts as one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from core.arrays import Mask
from core.ratings.importers.columns import constant, free_name, named_apart, stacked
from core.ratings.importers.extract import Extract
from core.ratings.importers.responses import Dropped, DropReason, Layout
from core.tables.reader import refuse_too_large
from core.tables.table import Column, Table, header_key

_FEWEST_IN_A_COPY = 5
"""Fewer rows than this could be the same by chance."""


def merged(extracts: Sequence[Extract], name: str) -> Extract:
    if len(extracts) == 1:
        return extracts[0]
    rows: Counter[str | None] = Counter()
    for extract in extracts:
        rows[extract.rating] += len(extract.table)
    lead = max(extracts, key=lambda extract: (rows[extract.rating], len(extract.table)))
    tables = [_headed_as(lead, extract) for extract in extracts]
    # The leading file's spelling of a header wins, since the guesses are in its words.
    keyed = [_keyed(table) for table in tables]
    names = {key: column.name for columns in keyed for key, column in columns.items()}
    names |= {key: column.name for key, column in _keyed(lead.table).items()}
    size = sum(map(len, tables))
    refuse_too_large(name, size, size * len(names))
    blanks = [constant("", "", len(table)) for table in tables]
    columns = [
        stacked(header, [own.get(key, blank) for own, blank in zip(keyed, blanks, strict=True)])
        for key, header in names.items()
    ]
    files = stacked(
        free_name("file", names.values()), [constant("", t.name, len(t)) for t in tables]
    )
    row_numbers = np.concatenate([table.row_numbers for table in tables])
    encodings = Counter(table.encoding for table in tables if table.encoding)
    table = replace(
        lead.table,
        name=name,
        columns=(*columns, files),
        row_numbers=row_numbers,
        path=None,
        encoding=max(encodings, key=lambda one: (one != "utf_8", encodings[one]), default=None),
        files=files,
    )
    whole = replace(
        lead,
        table=table,
        scale=lead.scale if all(extract.scale == lead.scale for extract in extracts) else None,
        items=tuple(dict.fromkeys(chain.from_iterable(extract.items for extract in extracts))),
        dropped=_summed([dropped for extract in extracts for dropped in extract.dropped]),
    )
    if lead.participant is None:
        return whole
    copies = _copies(columns, table.column(lead.participant), files)
    return whole.without((DropReason.COPY, copies))


def _headed_as(lead: Extract, extract: Extract) -> Table:
    """One file's `subject` is another's `participant`. Two sliders, though, are two questions."""
    pairs = [(extract.participant, lead.participant)]
    if lead.layout is Layout.LONG:
        pairs += [
            (extract.item, lead.item),
            (extract.rating, lead.rating),
            (extract.time, lead.time),
        ]
    names = {own: wanted for own, wanted in pairs if own and wanted and own != wanted}
    displaced = {wanted: free_name(wanted, [wanted]) for wanted in names.values()}
    columns = (
        replace(c, name=(displaced | names).get(c.name, c.name)) for c in extract.table.columns
    )
    return replace(extract.table, columns=tuple(columns))


def _keyed(table: Table) -> dict[str, Column]:
    keys = [header_key(header) for header in table.headers]
    uses = Counter(keys)
    exact = (key if uses[key] == 1 else c.name for key, c in zip(keys, table.columns, strict=True))
    return dict(zip(named_apart(exact), table.columns, strict=True))


def _summed(dropped: Sequence[Dropped]) -> tuple[Dropped, ...]:
    alike = defaultdict(list)
    for part in dropped:
        alike[part.reason].append(part)
    return tuple(replace(parts[0], count=sum(p.count for p in parts)) for parts in alike.values())


def _copies(columns: Sequence[Column], people: Column, files: Column) -> Mask:
    """A later download of a study holds the earlier participants again."""
    cells = pd.DataFrame({place: column.codes for place, column in enumerate(columns)})
    visits = pd.util.hash_pandas_object(cells, index=False).groupby([people.codes, files.codes])
    rows = pd.DataFrame(
        {"sum": visits.transform("sum"), "size": visits.transform("size"), "file": files.codes}
    )
    first = rows.groupby(["sum", "size"])["file"].transform("min")
    return ((rows["file"] != first) & (rows["size"] >= _FEWEST_IN_A_COPY)).to_numpy()
