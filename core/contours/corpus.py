"""A folder of recordings, each paired with its TextGrid."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.syllables import Interval, Tiers, count_tones, holds_phones
from core.errors import InputError
from core.pool import ChildModule
from core.progress import Progress, Update, unreported
from core.wording import counted, listed, quoted

if TYPE_CHECKING:
    from core.contours import textgrids
else:
    textgrids = ChildModule("core.contours.textgrids")

MOST_FILES = 200_000
_RATE = re.compile(r"(?<![a-z])(fast|slow)(er|est)?(?![a-z])")
_SOUNDS = (".wav", ".flac", ".aiff", ".aif", ".aifc", ".mp3")
"""Best first, for a recording that is there in several formats."""


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    """The sound's path from the corpus's folder."""
    speaker: str
    tiers: Tiers

    @property
    def end_s(self) -> float:
        return max((tier[-1].end_s for tier in self.tiers.values() if tier), default=0.0)


@dataclass(frozen=True)
class ToneTier:
    tones: dict[str, int]
    """How often each tone occurs, over all recordings."""
    holds_phones: bool

    @property
    def likely_rise(self) -> str:
        """The label of the rising tone in Mandarin and Cantonese, or else the commonest tone."""
        usual = (tone for tone in ("2", "35", "˧˥", "25", "˨˥") if tone in self.tones)
        return next(usual, max(self.tones, key=self.tones.__getitem__))


@dataclass(frozen=True, eq=False)
class Corpus:
    folder: Path
    recordings: tuple[Recording, ...]
    tone_tiers: dict[str, ToneTier]
    """The tiers whose labels bear tones, the likeliest first."""
    problems: tuple[str, ...]
    encoding: str | None

    def summary(self) -> str:
        speakers = list(dict.fromkeys(recording.speaker for recording in self.recordings))
        found = f"{counted(len(self.recordings), 'recording')} in {self.folder.resolve().name}"
        if len(speakers) == 1:
            return f"{found}, taken to be of one speaker. If there are several, give each a folder."
        return (
            f"{found}, of {len(speakers)} speakers, by their folders: {listed(speakers, most=6)}."
        )

    def tier(self, name: str | None) -> str:
        """The tone tier of that name in any letter case, or else the likeliest."""
        for known in self.tone_tiers:
            if name is None or name.casefold() == known.casefold():
                return known
        raise InputError(
            f"No TextGrid in {self.folder} has tones on a tier {quoted(str(name))}. "
            f"There are tones on {listed([quoted(known) for known in self.tone_tiers])}."
        )


def open_corpus(
    folder: Path, encoding: str | None = None, progress: Progress = unreported
) -> Corpus:
    """A file that cannot be used is listed among the problems, and stops nothing else."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    files = _files_by_stem(folder, progress)
    recordings, problems = [], []
    level = _speaker_level([path for kinds in files for s, path in kinds.items() if s in _SOUNDS])
    spellings: dict[str, str] = {}
    for index, kinds in enumerate(files):
        progress(Update(index / len(files)))
        sound = next((kinds[suffix] for suffix in _SOUNDS if suffix in kinds), None)
        grid = kinds.get(".textgrid")
        if sound and grid:
            try:
                tiers = textgrids.read_tiers(folder / grid, grid.as_posix(), encoding)
            except InputError as error:
                problems.append(str(error))
                continue
            tiers = {spellings.setdefault(k.casefold(), k): tier for k, tier in tiers.items()}
            speaker = next(iter(sound.parent.parts[level:]), folder.resolve().name)
            recordings.append(Recording(sound.as_posix(), speaker, tiers))
        elif alone := sound or grid:
            lacking = "TextGrid" if sound else "sound"
            problems.append(f"{alone.as_posix()} has no {lacking} of the same name beside it.")
    if not recordings:
        raise InputError(
            f"{folder} holds no sound (WAV, FLAC, AIFF or MP3) with a readable TextGrid of the "
            f"same name. {' '.join(problems[:3])}".strip()
        )
    return Corpus(
        folder, tuple(recordings), _tone_tiers(folder, recordings), tuple(problems), encoding
    )


def _speaker_level(sounds: list[Path]) -> int:
    """The outermost depth at which the folders differ, and are not named for speech rates."""
    depth = max((len(sound.parent.parts) for sound in sounds), default=0)
    for level in range(depth):
        names = {"".join(sound.parent.parts[level : level + 1]).casefold() for sound in sounds}
        if len(names) > 1 and not any(_RATE.search(name) for name in names):
            return level
    return depth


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
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        inside = Path(parent).relative_to(folder)
        yield from (inside / name for name in names if not name.startswith((".", "~$")))


def _tone_tiers(folder: Path, recordings: list[Recording]) -> dict[str, ToneTier]:
    pooled: dict[str, list[Interval]] = defaultdict(list)
    for recording in recordings:
        for name, intervals in recording.tiers.items():
            pooled[name] += intervals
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
