"""What each tier of a corpus seems to hold, and which tiers are one under several names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.contours.corpus.syllables import Interval, Tiers, is_consonant, is_pause, tone_of

OUR_POINT_TIER = "L/H"
LANDMARK = re.compile(r"[+!^]?(L|H|LH|HL)[\d*+-]*", re.IGNORECASE)
"""A point's label. Two letters are one token's end and the next one's start."""
_ACCENT = re.compile(r"[^a-z]*\*[^a-z]*")
_MOVEMENT = re.compile(r"(ris|fall|dipp|level|high|low)(e|ing)?\b.*", re.IGNORECASE)
_INDEXED = re.compile(r"[A-SU-Z]\d*")
"""Such as V1 and V2, whose digits count vowels and are no tones."""
_VOWEL_TIER = re.compile(r"vow|rh?[iy]me|nucle|final|韵|韻", re.IGNORECASE)
_MOST_LABELS = 200


class TierKind(Enum):
    ACCENTS = auto()
    """Labels that name a movement, such as `L*H` or `rising`."""
    PHONES = auto()
    VOWELS = auto()
    """Vowels or rimes alone."""
    LANDMARKS = auto()
    OTHER = auto()


@dataclass(frozen=True)
class TierSummary:
    kind: TierKind
    is_points: bool
    has_tones: bool
    """Whether its labels bear lexical tones, as `ma2` does."""
    labels: dict[str, int]
    """How often each of those tones occurs, or else each of its commonest labels."""
    size: int
    """How many intervals or points are labelled."""
    other_names: tuple[str, ...] = ()
    """What it is called in other files."""


def summarise(name: str, intervals: Sequence[Interval]) -> TierSummary:
    found = Counter(one.label for one in intervals)
    labels = Counter({label: count for label, count in found.items() if not is_pause(label)})
    is_points = bool(intervals) and all(one.start_s == one.end_s for one in intervals)
    kind = _kind(name, labels, is_points)
    tones = Counter[str]()
    if kind not in (TierKind.ACCENTS, TierKind.LANDMARKS) and _share(labels, _INDEXED) < 0.8:
        for label, count in labels.items():
            if tone := tone_of(label):
                tones[tone] += count
    if tones.total() > 0.1 * labels.total():
        return TierSummary(kind, is_points, True, dict(sorted(tones.items())), labels.total())
    usual = dict(_in_one_case(labels).most_common(_MOST_LABELS))
    return TierSummary(kind, is_points, False, usual, labels.total())


def summaries(grids: Iterable[Tiers]) -> dict[str, TierSummary]:
    pooled: dict[str, list[Interval]] = defaultdict(list)
    for tiers in grids:
        for name, intervals in tiers.items():
            pooled[name] += intervals
    return {name: summarise(name, intervals) for name, intervals in pooled.items()}


def usual_names(grids: Sequence[Tiers]) -> dict[str, str]:
    """For a tier that other files have under another name, the commonest of those names.

    Two names are of one tier if no file has both, they hold the same kind of label, and they stand
    in the same place or no third tier could be meant.
    """
    found = summaries(grids)
    files = defaultdict[str, set[int]](set)
    places: dict[str, int] = {}
    for number, tiers in enumerate(grids):
        for place, name in enumerate(tiers):
            files[name].add(number)
            places.setdefault(name, place)
    usual: dict[str, str] = {}
    kept: list[str] = []
    for name in sorted(found, key=lambda name: -len(files[name])):
        alike = [
            other
            for other in kept
            if files[other].isdisjoint(files[name]) and _are_alike(found[other], found[name])
        ]
        if len(alike) > 1 or not _is_telling(found[name]):
            alike = [other for other in alike if places[other] == places[name]]
        if alike:
            usual[name] = alike[0]
            files[alike[0]] |= files[name]
        else:
            kept.append(name)
    return usual


def _are_alike(one: TierSummary, other: TierSummary) -> bool:
    return (one.kind, one.is_points, one.has_tones) == (
        other.kind,
        other.is_points,
        other.has_tones,
    )


def _is_telling(tier: TierSummary) -> bool:
    return tier.has_tones or tier.kind is not TierKind.OTHER


def _kind(name: str, labels: Counter[str], is_points: bool) -> TierKind:
    if _share(labels, _ACCENT) + _share(labels, _MOVEMENT) > 0.4:
        return TierKind.ACCENTS
    if is_points:
        is_ours = name == OUR_POINT_TIER
        return TierKind.LANDMARKS if is_ours or _share(labels, LANDMARK) > 0.4 else TierKind.OTHER
    if _share(labels, re.compile(r"[CV]\d*")) > 0.8:
        return TierKind.VOWELS
    consonants = sum(count for label, count in labels.items() if is_consonant(label))
    if consonants > 0.1 * labels.total() and consonants < 0.9 * labels.total():
        return TierKind.PHONES
    return TierKind.VOWELS if _VOWEL_TIER.search(name) else TierKind.OTHER


def _share(labels: Counter[str], pattern: re.Pattern[str]) -> float:
    matching = sum(count for label, count in labels.items() if pattern.fullmatch(label))
    return matching / max(labels.total(), 1)


def _in_one_case(labels: Mapping[str, int]) -> Counter[str]:
    spellings: dict[str, str] = {}
    merged = Counter[str]()
    for label, count in Counter(labels).most_common():
        merged[spellings.setdefault(label.casefold(), label)] += count
    return merged
