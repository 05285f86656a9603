"""The steps of the two studies, and the states that one can be in."""

from enum import Enum, StrEnum, auto


class Step(Enum):
    STIMULI = auto()
    RATINGS = auto()
    RATINGS_MODEL = auto()
    MULTIVERSE = auto()
    RECORDINGS = auto()
    LANDMARKS = auto()
    TONES = auto()
    ALIGNMENT = auto()
    CONTOUR_MODEL = auto()
    EXPLORE = auto()
    REPORT = auto()


class StepState(StrEnum):
    EMPTY = "empty"
    READY = "ready"
    RUNNING = "running"
    OUT_OF_DATE = "out of date"
    NEEDS_ATTENTION = "needs attention"
