"""The user's own L and H, from a point tier: whose they are, and how far ours agree."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.contours.corpus.syllables import Interval, SpokenSyllable
from core.contours.corpus.tiers import LANDMARK
from core.contours.measurement.tokens import Token
from core.wording import counted

AGREEING_MS = 25
_FURTHEST_S = 0.4
"""From a syllable to the start of its movement."""


def own_marks_s(
    toned: Sequence[SpokenSyllable], points: Sequence[Interval]
) -> dict[SpokenSyllable, tuple[float, float]]:
    """Each movement goes to the nearest syllable with a tone, and no syllable gets two."""
    starts = [one.start_s for one in toned]
    offers = []
    for pair in _movements(points):
        last = bisect_right(starts, pair[0])
        for place in range(max(last - 1, 0), min(last + 1, len(toned))):
            own = toned[place]
            if max(own.start_s - pair[0], pair[0] - own.end_s) < _FURTHEST_S:
                # A movement may start or end outside its syllable, but seldom ends before it.
                early_s = max(own.start_s - pair[0], 0) + max(own.start_s - pair[1], 0)
                late_s = max(pair[0] - own.end_s, 0)
                is_inside = own.start_s <= pair[0] < own.end_s
                offers.append((early_s + late_s, not is_inside, place, pair))
    marks: dict[SpokenSyllable, tuple[float, float]] = {}
    taken = set()
    for _, _, place, pair in sorted(offers):
        if toned[place] not in marks and pair not in taken:
            marks[toned[place]] = pair
            taken.add(pair)
    return marks


def _movements(points: Sequence[Interval]) -> Iterator[tuple[float, float]]:
    """An L and the H after it. A tier with more pairs the other way round marks falls so."""
    letters = [
        (letter, point.start_s)
        for point in points
        if (found := LANDMARK.fullmatch(point.label))
        for letter in found[1].upper()
    ]
    pairs: dict[str, list[tuple[float, float]]] = {"LH": [], "HL": []}
    for (first, start_s), (second, end_s) in pairwise(letters):
        if first != second and end_s > start_s:
            pairs[first + second].append((start_s, end_s))
    yield from max(pairs.values(), key=len)


@dataclass(frozen=True)
class Agreement:
    marked: int
    """Tokens with the user's L and H."""
    gaps_ms: tuple[list[float], list[float]]
    """For L and for H, ours less theirs, in those that we measured too."""

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> Agreement:
        marked = [token for token in tokens if token.own_marks_ms]
        both = [(t.our_marks_ms, t.own_marks_ms) for t in marked if t.our_marks_ms]
        low, high = ([ours[at] - theirs[at] for ours, theirs in both if theirs] for at in (0, 1))
        return cls(len(marked), (low, high))

    def share(self, landmark: int) -> float:
        """Within `AGREEING_MS`. A token that we did not measure is a miss."""
        return float(np.sum(np.abs(self.gaps_ms[landmark]) <= AGREEING_MS) / self.marked)

    def text(self) -> str:
        if not self.gaps_ms[0]:
            return ""
        low_ms, high_ms = (f"{np.median(gaps):+z.0f}".replace("-", "−") for gaps in self.gaps_ms)
        return (
            f"Of {counted(self.marked, 'token')} with L and H on the point tier, Tonewright's H is "
            f"within {AGREEING_MS} ms of that mark in {self.share(1):.0%} and its L in "
            f"{self.share(0):.0%}, counting the {self.marked - len(self.gaps_ms[0]):,} that it "
            f"could not measure as misses. Its median differences are {high_ms} and {low_ms} ms."
        )
