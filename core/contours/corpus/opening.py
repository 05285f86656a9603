"""Reads the TextGrids of the recordings in a folder."""

import hashlib
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from core.contours.corpus.corpus import Corpus, Recording, stamp_of
from core.contours.corpus.naming import Naming, propose_naming
from core.contours.corpus.source import Files, Source, find_files
from core.contours.corpus.tiers import TierSummary, summaries, usual_names
from core.errors import InputError, file_access
from core.pool import ChildModule
from core.progress import Progress, Update, unreported

if TYPE_CHECKING:
    from core.contours.corpus import textgrids
else:
    textgrids = ChildModule("core.contours.corpus.textgrids")


def open_corpus(source: Source | Path, progress: Progress = unreported) -> Corpus:
    """A file that cannot be used is listed among the problems, and stops nothing else."""
    if isinstance(source, Path):
        source = Source(source)
    files = find_files(source, progress)
    stamps = _stamps(source, files)
    recordings = []
    problems = []
    checksums: dict[str, str] = {}
    for index, (sound, grid, pitch_tier) in enumerate(files):
        progress(Update(index / len(files)))
        if sound and grid:
            try:
                tiers = textgrids.read_tiers(source.path_of(grid), grid, source.encoding)
                used = filter(None, [sound, grid, pitch_tier])
                checksums |= {name: _checksum(source.path_of(name)) for name in used}
            except InputError as error:
                problems.append(str(error))
            else:
                recordings.append(Recording(sound, tiers, grid, pitch_tier))
        else:
            problems.append(
                f"{sound or grid} has no {'TextGrid' if sound else 'sound'} of the same name."
            )
    if not recordings:
        raise InputError(
            f"{source.folder} holds no sound (WAV, FLAC, AIFF, m4a or MP3) with a readable "
            f"TextGrid of the same name. {' '.join(problems[:3])}".strip()
        )
    recordings, tier_summaries = _with_tiers_named_alike(recordings)
    if not any(tier.size for tier in tier_summaries.values()):
        raise InputError(f"The TextGrids of {source.folder} have no labels.")
    source = source.absolute()
    corpus = Corpus(
        source, tuple(recordings), tier_summaries, tuple(problems), Naming(), checksums, stamps
    )
    return corpus.named(propose_naming(corpus.fields))


def _with_tiers_named_alike(
    recordings: list[Recording],
) -> tuple[list[Recording], dict[str, TierSummary]]:
    spellings: dict[str, str] = {}
    grids = [
        {spellings.setdefault(name.casefold(), name): tier for name, tier in one.tiers.items()}
        for one in recordings
    ]
    usual = usual_names(grids)
    grids = [{usual.get(name, name): tier for name, tier in tiers.items()} for tiers in grids]
    found = summaries(grids)
    for other, name in usual.items():
        found[name] = replace(found[name], other_names=(*found[name].other_names, other))
    return [replace(one, tiers=tiers) for one, tiers in zip(recordings, grids, strict=True)], found


def _stamps(source: Source, files: list[Files]) -> dict[str, int]:
    names = [name for one in files if one.textgrid for name in one if name]
    if not source.only:  # a folder's date tells of a new file
        names += {PurePosixPath(name).parent.as_posix() for name in names}
    return {name: stamp_of(source.path_of(name)) for name in names}


def _checksum(path: Path) -> str:
    with file_access(path, "opened"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
