"""Which tokens most need a look, and why."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

import numpy as np

from core.contours.measurement.landmarks import UNMENDABLE, TokenStatus
from core.contours.measurement.tokens import Token

_UNUSUAL = 3
_OF_STATUS = {TokenStatus.OCTAVE_JUMP: 3.0, TokenStatus.CREAKY: 2.0}
"""These are on the scale of a measured token's doubt, which is a robust z-score."""
_ADVICE = {
    TokenStatus.UNVOICED: "Part of the syllable has no F0. Another pitch range may find it.",
    TokenStatus.HIDDEN_PEAK: "Voicing stops at the peak, so F0 may have gone on rising unseen.",
    TokenStatus.CREAKY: "F0 is irregular or weak on the way to the peak.",
    TokenStatus.OCTAVE_JUMP: "F0 halves or doubles between two frames. Try the candidates.",
    TokenStatus.ABSENT: "F0 moves by less than half a semitone, or for less than 20 ms.",
    TokenStatus.NO_PEAK: "F0 is still moving where the window ends.",
    TokenStatus.NO_ELBOW: "F0 is already moving at the first voiced frame, so its start is unseen.",
    TokenStatus.MARK_UNVOICED: "There is no F0 within 25 ms of a mark, and so no M.",
    TokenStatus.ONE_MARK: "Drag the other one too.",
}


class Feature(Enum):
    """With the words for less and for more of it."""

    LOW_TIME = "L", "early", "late"
    HIGH_TIME = "H", "early", "late"
    LOW_F0 = "F0 at L", "low", "high"
    HIGH_F0 = "F0 at H", "low", "high"
    SIZE = "M", "small", "large"


@dataclass(frozen=True)
class Doubt:
    score: float
    feature: Feature | None = None
    """In which a measured token is least like its speaker's others."""
    is_above: bool = False

    def text(self) -> str:
        if self.feature is None or self.score < _UNUSUAL:
            return ""
        name, below, above = self.feature.value
        return f"{name} is {above if self.is_above else below} for this speaker"


def advice(status: TokenStatus) -> str:
    return _ADVICE.get(status, "")


@lru_cache(maxsize=1)
def doubts(tokens: tuple[Token, ...]) -> list[Doubt]:
    found = [Doubt(-1 if t.status in UNMENDABLE else _OF_STATUS.get(t.status, 0)) for t in tokens]
    by_speaker = defaultdict(list)
    for place, token in enumerate(tokens):
        if token.landmarks:
            by_speaker[token.speaker].append(place)
    features = list(Feature)
    for places in by_speaker.values():
        shapes = np.array([_shape(tokens[place]) for place in places])
        offsets = shapes - np.median(shapes, axis=0)
        scores = offsets / np.maximum(1.4826 * np.median(np.abs(offsets), axis=0), 0.02)
        for place, own, worst in zip(places, scores, np.abs(scores).argmax(axis=1), strict=True):
            found[place] = Doubt(abs(own[worst]), features[worst], own[worst] > 0)
    return found


def _shape(token: Token) -> list[float]:
    """In the order of `Feature`."""
    assert token.landmarks is not None
    marks = token.landmarks
    times = np.divide([marks.L_ms, marks.H_ms], token.window.syllable_ms)
    return [*times, *np.log([marks.L_hz, marks.H_hz, 1 + marks.M_hz])]
