"""Whose each recording is, and of which condition, from its folders and its name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

_RATE = re.compile(r"(?<![a-z])(fast|slow)(er|est)?(?![a-z])")
_SPEAKER = re.compile(r"(s|sp|spk|spkr|speaker|subj|subject|talker|p|f|m)\d+[fm]?")
_NAME_PARTS = 6


class PathField(NamedTuple):
    """One level of a recording's folders, or one part of its name."""

    is_folder: bool
    number: int

    def text(self) -> str:
        return f"{'folder' if self.is_folder else 'name part'} {self.number}"


@dataclass(frozen=True)
class Naming:
    speaker: PathField | None = None
    condition: PathField | None = None
    """The fields that they are read from."""
    speakers: frozenset[tuple[str, str]] = frozenset()
    conditions: frozenset[tuple[str, str]] = frozenset()
    """Recordings that the user has named by hand."""


def fields_of(names: Sequence[str]) -> dict[PathField, list[str]]:
    """Each level of folders and each part of a name in which the recordings differ."""
    paths = [PurePosixPath(name) for name in names]
    folders = [path.parent.parts for path in paths]
    name_parts = [tuple(re.split(r"[\s_.-]+", path.stem)[:_NAME_PARTS]) for path in paths]
    fields = {
        PathField(is_folder, at + 1): ["".join(parts[at : at + 1]) for parts in split]
        for is_folder, split in ((True, folders), (False, name_parts))
        for at in range(max(map(len, split), default=0))
    }
    return {
        field: values for field, values in fields.items() if len({v.casefold() for v in values}) > 1
    }


def propose_naming(fields: dict[PathField, list[str]]) -> Naming:
    """The speakers are the outermost folders that are not rates, or else codes such as F01."""
    counts = {
        field: Counter(value.casefold() for value in values) for field, values in fields.items()
    }
    recurring = [field for field in counts if min(counts[field].values()) > 1]
    rates = [field for field in counts if any(map(_RATE.search, counts[field]))]
    folders = [field for field in counts if field.is_folder and field not in rates]
    codes = [field for field in recurring if all(map(_SPEAKER.fullmatch, counts[field]))]
    speaker = next(iter(folders + codes), None)
    # A rate that is named once is a word in a sentence.
    conditions = [field for field in rates if field in recurring or field.is_folder]
    conditions += [field for field in folders[1:] if _recurs(fields[field], fields[folders[0]])]
    return Naming(speaker, next(iter(conditions), None))


def _recurs(inner: list[str], outer: list[str]) -> bool:
    """A condition's folder recurs under several speakers. Others may be named after people."""
    return len({*zip(inner, outer, strict=True)}) >= 1.5 * len({*inner})
