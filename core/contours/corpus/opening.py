"""Finds the recordings in a folder, pairs each with its TextGrid, and reads their tiers."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.corpus.corpus import MARKED, Corpus, Recording, ToneTier, stamp_of
from core.contours.corpus.naming import Naming, propose_naming
from core.contours.corpus.syllables import (
    Interval,
    count_tones,
    holds_phones,
)
from core.errors import InputError, file_access
from core.pool import ChildModule
from core.progress import Progress, Update, unreported
from core.wording import listed, quoted

if TYPE_CHECKING:
    from core.contours.corpus import textgrids
else:
    textgrids = ChildModule("core.contours.corpus.textgrids")

MOST_FILES = 200_000
_SOUNDS = (".wav", ".flac", ".aiff", ".aif", ".aifc", ".mp3")
"""Best first, for a recording that is there in several formats."""


def open_corpus(
    folder: Path, encoding: str | None = None, progress: Progress = unreported
) -> Corpus:
    """A file that cannot be used is listed among the problems, and stops nothing else."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = _files_by_stem(folder, progress)
    recordings = []
    problems = []
    watched = (path for kinds in files if ".textgrid" in kinds for path in kinds.values())
    stamps = {one.as_posix(): stamp_of(folder, one) for p in watched for one in (p, p.parent)}
    spellings: dict[str, str] = {}
    checksums: dict[str, str] = {}
    for index, kinds in enumerate(files):
        progress(Update(index / len(files)))
        sound = next((kinds[suffix] for suffix in _SOUNDS if suffix in kinds), None)
        grid = kinds.get(".textgrid")
        if sound and grid:
            try:
                tiers = textgrids.read_tiers(folder / grid, grid.as_posix(), encoding)
                used = filter(None, [sound, grid, kinds.get(".pitchtier")])
                checksums |= {one.as_posix(): _checksum(folder / one) for one in used}
            except InputError as error:
                problems.append(str(error))
                continue
            tiers = {spellings.setdefault(k.casefold(), k): tier for k, tier in tiers.items()}
            drawn = kinds[".pitchtier"].as_posix() if ".pitchtier" in kinds else None
            recordings.append(Recording(sound.as_posix(), tiers, grid.as_posix(), drawn))
        elif alone := sound or grid:
            lacking = "TextGrid" if sound else "sound"
            problems.append(f"{alone.as_posix()} has no {lacking} of the same name beside it.")
    if not recordings:
        raise InputError(
            f"{folder} holds no sound (WAV, FLAC, AIFF or MP3) with a readable TextGrid of the "
            f"same name. {' '.join(problems[:3])}".strip()
        )
    pooled: dict[str, list[Interval]] = defaultdict(list)
    for recording in recordings:
        for name, intervals in recording.tiers.items():
            pooled[name] += intervals
    phone_tiers = sorted(
        (n for n in pooled if holds_phones(pooled[n])), key=lambda n: -len(pooled[n])
    )
    corpus = Corpus(
        folder.absolute(),
        tuple(recordings),
        _tone_tiers(folder, pooled),
        tuple(problems),
        encoding,
        tuple(phone_tiers),
        Naming(),
        checksums,
        stamps,
    )
    return corpus.named(propose_naming(corpus.fields))


def _checksum(path: Path) -> str:
    with file_access(path, "opened"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_by_stem(folder: Path, progress: Progress) -> list[dict[str, Path]]:
    found: dict[str, dict[str, Path]] = defaultdict(dict)
    for count, path in enumerate(_visible_files(folder)):
        progress(Update(0))
        if count == MOST_FILES:
            raise InputError(f"{folder} holds over {MOST_FILES:,} files. Choose the study's own.")
        found[path.with_suffix("").as_posix().casefold()][path.suffix.lower()] = path
    return [found[stem] for stem in sorted(found)]


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX", MARKED))]
        inside = Path(parent).relative_to(folder)
        yield from (inside / name for name in names if not name.startswith((".", "~$")))


def _tone_tiers(folder: Path, pooled: dict[str, list[Interval]]) -> dict[str, ToneTier]:
    tones: dict[str, Counter[str]] = {name: count_tones(tier) for name, tier in pooled.items()}
    tiers = {
        name: ToneTier(dict(sorted(tones[name].items())), holds_phones(tier))
        for name, tier in pooled.items()
        if tones[name]
    }
    if not tiers:
        raise InputError(
            f"No label in the TextGrids of {folder} bears a tone, as a2, ma2, má, a˧˥ or t2 would. "
            f"Their interval tiers are: {listed([quoted(name) for name in pooled]) or 'none'}."
        )
    # Phones come first if they bear about as many tones, since they alone give the vowel onset.
    rank = {name: tones[name].total() * (1 + tier.holds_phones) for name, tier in tiers.items()}
    return {name: tiers[name] for name in sorted(tiers, key=lambda name: -rank[name])}
