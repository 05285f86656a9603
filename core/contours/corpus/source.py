"""Where a corpus's files are, and which sound goes with which TextGrid."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from core.errors import InputError
from core.progress import Progress, Update

MOST_FILES = 200_000
MARKED = "TextGrids with L and H"
"""How the folders that we export begin."""
SOUNDS = (".wav", ".flac", ".aiff", ".aif", ".aifc", ".m4a", ".ogg", ".opus", ".mp3")
"""Best first, for a recording that is there in several formats."""
TEXTGRID = ".textgrid"
_PITCH_TIER = ".pitchtier"


@dataclass(frozen=True)
class Source:
    folder: Path
    encoding: str | None = None
    textgrid_folder: Path | None = None
    """Where the TextGrids are, if they are not with the sounds."""
    only: tuple[str, ...] = ()
    """The names of the files, where these were opened and not the whole folder."""

    @classmethod
    def of_paths(cls, paths: Sequence[Path]) -> Self:
        """One folder, a folder of sounds and one of TextGrids, or some files."""
        if len(paths) == 1 and paths[0].is_dir():
            return cls(paths[0])
        if len(paths) == 2 and all(path.is_dir() for path in paths):
            sounds, others = sorted(paths, key=lambda path: not holds(path, SOUNDS))
            if not holds(others, SOUNDS):
                return cls(sounds, textgrid_folder=others)
        paths = [path for path in paths if path.anchor == paths[0].anchor]  # on one drive
        folder = Path(os.path.commonpath([path.absolute().parent for path in paths]))
        names = (path.absolute().relative_to(folder).as_posix() for path in paths)
        return cls(folder, only=tuple(names))

    def absolute(self) -> Self:
        apart = self.textgrid_folder and self.textgrid_folder.absolute()
        return replace(self, folder=self.folder.absolute(), textgrid_folder=apart)

    def moved_to(self, folder: Path) -> Self:
        """A folder of TextGrids that has gone too is sought in the same place relative to it."""
        apart = self.textgrid_folder
        if apart and not apart.is_dir() and apart.anchor == self.folder.anchor:
            apart = Path(os.path.normpath(folder / os.path.relpath(apart, self.folder)))
        return replace(self, folder=folder, textgrid_folder=apart)

    def path_of(self, name: str) -> Path:
        if self.textgrid_folder and name.lower().endswith(TEXTGRID):
            return self.textgrid_folder / name
        return self.folder / name


class Files(NamedTuple):
    """One recording's, by their names from `Source.path_of`."""

    sound: str | None
    textgrid: str | None
    pitch_tier: str | None = None


def holds(folder: Path, suffixes: Sequence[str]) -> bool:
    return any(name.suffix.lower() in suffixes for name in _visible_files(folder))


def find_files(source: Source, progress: Progress) -> list[Files]:
    for folder in filter(None, [source.folder, source.textgrid_folder]):
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
    own = _by_stem(source.folder, source.only, progress)
    others = _by_stem(source.textgrid_folder, (), progress) if source.textgrid_folder else own
    grids = {stem: kinds[TEXTGRID] for stem, kinds in others.items() if TEXTGRID in kinds}
    sounds = {
        stem: sound
        for stem, kinds in own.items()
        if (sound := next((kinds[suffix] for suffix in SOUNDS if suffix in kinds), None))
    }
    partners = _partners(set(sounds), set(grids))
    found = {
        stem: Files(sound, grids.get(partners.get(stem, ())), own[stem].get(_PITCH_TIER))
        for stem, sound in sounds.items()
    }
    if not (source.only and source.textgrid_folder):
        found |= {stem: Files(None, grids[stem]) for stem in grids.keys() - partners.values()}
    return [found[stem] for stem in sorted(found, key="/".join)]


type _Stem = tuple[str, ...]
"""A file's folders and name, less its suffix, its letter case and how its accents are encoded."""


def _partners(sounds: set[_Stem], grids: set[_Stem]) -> dict[_Stem, _Stem]:
    """The TextGrid beside each sound, or else the only one whose path ends as the sound's does."""
    partners = {stem: stem for stem in sounds & grids}
    # A TextGrid in a folder that is named as another folder of sounds belongs to that speaker.
    folders = {stem[-2:-1] for stem in sounds}
    for length in range(max(map(len, sounds), default=0), 0, -1):
        by_ending = defaultdict[_Stem, tuple[list[_Stem], list[_Stem]]](lambda: ([], []))
        for side, stems in enumerate([sounds - partners.keys(), grids - {*partners.values()}]):
            for stem in stems:
                by_ending[stem[-length:]][side].append(stem)
        for own_sounds, own_grids in by_ending.values():
            is_pair = len(own_sounds) == len(own_grids) == 1
            if is_pair and own_grids[0][-2:-1] not in folders - {own_sounds[0][-2:-1], ()}:
                partners[own_sounds[0]] = own_grids[0]
    return partners


def _by_stem(folder: Path, only: Sequence[str], progress: Progress) -> dict[_Stem, dict[str, str]]:
    found: dict[_Stem, dict[str, str]] = defaultdict(dict)
    for count, path in enumerate(_named_files(folder, only) if only else _visible_files(folder)):
        progress(Update(0))
        if count == MOST_FILES:
            raise InputError(f"{folder} holds over {MOST_FILES:,} files. Choose the study's own.")
        found[_stem(path)][path.suffix.lower()] = path.as_posix()
    return found


def _stem(path: PurePosixPath) -> _Stem:
    return tuple(unicodedata.normalize("NFC", one).casefold() for one in path.with_suffix("").parts)


def _named_files(folder: Path, names: Sequence[str]) -> Iterator[PurePosixPath]:
    """With any of the same stem beside them, and all that is in those that are folders."""
    paths = [PurePosixPath(name) for name in names]
    stems = set(map(_stem, paths))
    for parent in {path.parent for path in paths if (folder / path.parent).is_dir()}:
        for entry in (folder / parent).iterdir():
            if _stem(path := parent / entry.name) not in stems:
                continue
            if entry.is_dir():
                yield from (path / inside for inside in _visible_files(entry))
            else:
                yield path


def _visible_files(folder: Path) -> Iterator[PurePosixPath]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX", MARKED))]
        inside = PurePosixPath(Path(parent).relative_to(folder).as_posix())
        yield from (inside / name for name in names if not name.startswith((".", "~$")))
