"""A folder of recordings, each paired with its TextGrid."""

import hashlib
import os
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from core.contours.naming import Naming, fields_of, propose_naming
from core.contours.syllables import Interval, Tiers, count_tones, first_overlap_s, holds_phones
from core.errors import InputError, file_access
from core.fingerprints import fingerprint
from core.pool import ChildModule
from core.progress import Progress, Update, unreported
from core.tables.codes import Key, key_for
from core.wording import counted, listed, quoted

if TYPE_CHECKING:
    from core.contours import textgrids
else:
    textgrids = ChildModule("core.contours.textgrids")

MOST_FILES = 200_000
MARKED = "TextGrids with L and H"
"""How the folders that we export begin."""
_SOUNDS = (".wav", ".flac", ".aiff", ".aif", ".aifc", ".mp3")
"""Best first, for a recording that is there in several formats."""


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    """The sound's path from the corpus's folder."""
    tiers: Tiers
    textgrid: str
    pitch_tier: str | None = None
    speaker: str = ""
    condition: str = ""

    def __post_init__(self) -> None:
        for path in map(PurePath, self.files):
            if path.anchor or ".." in path.parts:
                raise ValueError(f"{path} lies outside the folder of recordings")

    @property
    def files(self) -> list[str]:
        return [self.name, self.textgrid, *filter(None, [self.pitch_tier])]

    def between(self, tier: str, start_s: float, end_s: float) -> Sequence[Interval]:
        intervals = self.tiers[tier]
        first = bisect_right(intervals, start_s, key=lambda interval: interval.end_s)
        return intervals[first : bisect_right(intervals, end_s, key=lambda one: one.start_s)]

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


@dataclass(frozen=True)
class Look:
    has_changed: bool
    missing: tuple[str, ...]
    """The sounds that are not in their place."""


@dataclass(frozen=True, eq=False)
class Corpus:
    folder: Path
    recordings: tuple[Recording, ...]
    tone_tiers: dict[str, ToneTier]
    """The tiers whose labels bear tones, the likeliest first."""
    problems: tuple[str, ...]
    encoding: str | None
    phone_tiers: tuple[str, ...]
    naming: Naming
    checksums: dict[str, str]
    """The SHA-256 of each recording's files."""
    stamps: dict[str, int]
    """When each file and folder was last changed. These only spare us reading them again."""

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """What could name each recording's speaker or condition."""
        return fields_of([recording.name for recording in self.recordings])

    @cached_property
    def fingerprint(self) -> str:
        """Equal for corpora that would be measured alike, wherever they lie."""
        labels = [(one.speaker, one.condition) for one in self.recordings]
        return fingerprint(self.checksums, self.encoding, labels)

    def look_again(self, stamps: Mapping[str, int]) -> Look:
        """The files as they are now, against when they were last known to be changed."""
        now = {name: _stamp(self.folder, name) for name in stamps}
        missing = tuple(one.name for one in self.recordings if not now.get(one.name))
        return Look(now != stamps, missing)

    def is_continued_by(self, other: Corpus) -> bool:
        """Whether most of these sounds are there too, under the same names."""
        names = [one.name for one in self.recordings]
        return 2 * sum(self.checksums[n] == other.checksums.get(n) for n in names) > len(names)

    def named(self, naming: Naming, key: Key | None = None) -> Corpus:
        """With the speakers as the paths have them, or as `key` codes those."""
        speakers = self.speaker_labels(naming)
        if key:
            speakers = [key[label] for label in speakers]
        speakers = self._overruled(speakers, naming.speakers)
        conditions = self._overruled(self._labels(naming.condition, ""), naming.conditions)
        recordings = (
            replace(recording, speaker=speaker, condition=condition)
            for recording, speaker, condition in zip(
                self.recordings, speakers, conditions, strict=True
            )
        )
        return replace(self, recordings=tuple(recordings), naming=naming)

    def coded(self, naming: Naming, earlier: Corpus | None) -> Corpus:
        """With codes for the speakers. Those of an `earlier` reading keep theirs."""
        labels = self.speaker_labels(naming)
        taken = {code for _, code in naming.speakers}
        known: dict[str, str] = {}
        if earlier and earlier.naming.speaker == naming.speaker:
            codes = {one.name: one.speaker for one in earlier._not_named_by_hand()}
            pairs = zip(self.recordings, labels, strict=True)
            known = {label: codes[one.name] for one, label in pairs if one.name in codes}
            taken |= set(codes.values())
        return self.named(naming, key_for(labels, "S", known, taken))

    def with_speakers_renamed(self, key: Key) -> Corpus:
        recordings = tuple(replace(one, speaker=key[one.speaker]) for one in self.recordings)
        by_hand = frozenset((file, key[who]) for file, who in self.naming.speakers if who in key)
        return replace(self, recordings=recordings, naming=replace(self.naming, speakers=by_hand))

    def speaker_labels(self, naming: Naming) -> list[str]:
        """Each recording's, from its path. With one speaker it is the folder's name."""
        return self._labels(naming.speaker, self.folder.resolve().name)

    def speaker_key(self) -> Key:
        pairs = zip(self.recordings, self.speaker_labels(self.naming), strict=True)
        from_paths = set(self._not_named_by_hand())
        return {label: one.speaker for one, label in pairs if one in from_paths}

    def recording_key(self) -> Key:
        return {one.name: f"recording {n}" for n, one in enumerate(self.recordings, start=1)}

    def _not_named_by_hand(self) -> list[Recording]:
        by_hand = dict(self.naming.speakers)
        return [one for one in self.recordings if not by_hand.get(one.name)]

    def _labels(self, source: str | None, usual: str) -> list[str]:
        return [one or usual for one in self.fields.get(source or "", [""] * len(self.recordings))]

    def _overruled(self, labels: list[str], by_hand: Iterable[tuple[str, str]]) -> list[str]:
        own = dict(by_hand)
        return [own.get(r.name) or label for r, label in zip(self.recordings, labels, strict=True)]

    def phone_tier_for(self, tier: str) -> str | None:
        """The likeliest source of the vowel onsets."""
        return tier if self.tone_tiers[tier].holds_phones else next(iter(self.phone_tiers), None)

    def faults(self, tiers: Iterable[str | None]) -> list[str]:
        """What is wrong with these tiers in any recording."""
        said = []
        for name in dict.fromkeys(filter(None, tiers)):
            for one in self.recordings:
                if name not in one.tiers:
                    said.append(f"{one.name} has no tier {quoted(name)}.")
                elif (at_s := first_overlap_s(one.tiers[name])) is not None:
                    said.append(
                        f"{one.textgrid} has overlapping intervals on {quoted(name)} "
                        f"at {at_s:.2f} s."
                    )
        return said

    def summary(self) -> str:
        speakers = list(dict.fromkeys(recording.speaker for recording in self.recordings))
        found = counted(len(self.recordings), "recording")
        if len(speakers) == 1:
            return f"{found}, taken to be of one speaker."
        return f"{found}, of {len(speakers)} speakers: {listed(speakers, most=6)}."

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
    watched = (path for kinds in files if ".textgrid" in kinds for path in kinds.values())
    stamps = {one.as_posix(): _stamp(folder, one) for p in watched for one in (p, p.parent)}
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


def _stamp(folder: Path, name: str | Path) -> int:
    try:
        return (folder / name).stat().st_mtime_ns
    except OSError:
        return 0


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
