"""A folder of recordings, each paired with its TextGrid."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath

from core.contours.corpus.naming import Naming, PathField, fields_of
from core.contours.corpus.source import Source
from core.contours.corpus.syllables import (
    Interval,
    Tiers,
    first_overlap_s,
)
from core.contours.corpus.tiers import TierSummary
from core.errors import InputError
from core.fingerprints import fingerprint
from core.tables.codes import Key, key_for
from core.wording import counted, listed, quoted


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
class FileCheck:
    has_changed: bool
    missing: tuple[str, ...]
    """The sounds that are not in their place."""


@dataclass(frozen=True, eq=False)
class Corpus:
    source: Source
    recordings: tuple[Recording, ...]
    tiers: dict[str, TierSummary]
    problems: tuple[str, ...]
    naming: Naming
    checksums: dict[str, str]
    """The SHA-256 of each recording's files."""
    stamps: dict[str, int]
    """When each file and folder was last changed. These only spare us reading them again."""

    @property
    def folder(self) -> Path:
        return self.source.folder

    @cached_property
    def fields(self) -> dict[PathField, list[str]]:
        """What could name each recording's speaker or condition."""
        return fields_of([recording.name for recording in self.recordings])

    @cached_property
    def fingerprint(self) -> str:
        """Equal for corpora that would be measured alike, wherever they lie."""
        labels = [(one.speaker, one.condition) for one in self.recordings]
        return fingerprint(self.checksums, self.source.encoding, labels)

    def check_files(self, stamps: Mapping[str, int]) -> FileCheck:
        """The files as they are now, against when they were last known to be changed."""
        now = {name: stamp_of(self.source.path_of(name)) for name in stamps}
        missing = tuple(one.name for one in self.recordings if not now.get(one.name))
        return FileCheck(now != stamps, missing)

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

    def _labels(self, source: PathField | None, usual: str) -> list[str]:
        if source is None or source not in self.fields:
            return [usual] * len(self.recordings)
        return [label or usual for label in self.fields[source]]

    def _overruled(self, labels: list[str], by_hand: Iterable[tuple[str, str]]) -> list[str]:
        own = dict(by_hand)
        return [own.get(r.name) or label for r, label in zip(self.recordings, labels, strict=True)]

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

    def tier_called(self, name: str) -> str:
        """In any letter case, and by any file's name for it."""
        for known, tier in self.tiers.items():
            if name.casefold() in (one.casefold() for one in (known, *tier.other_names)):
                return known
        raise InputError(
            f"No TextGrid in {self.folder} has a tier {quoted(name)}. "
            f"Their tiers are {listed([quoted(known) for known in self.tiers], 20)}."
        )

    def renamed_tiers(self, names: Iterable[str | None]) -> list[str]:
        """A sentence on each of these that has other names."""
        said = []
        for name in dict.fromkeys(filter(None, names)):
            if others := [quoted(other) for other in self.tiers[name].other_names]:
                said.append(f"In some files {quoted(name)} is called {listed(others, 3)}.")
        return said


def stamp_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
