"""How long work says how far it is, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Update:
    fraction: float
    stage: str = ""
    detail: object = None
    """A part of the result that can be shown already, such as the search so far."""


type Progress = Callable[[Update], None]
"""Called often by long work. It stops that work by raising `Cancelled`."""


class Cancelled(Exception):
    pass


def unreported(update: Update) -> None:
    """The `Progress` of work that nobody watches."""


def within(progress: Progress, start: float, end: float, stage: str) -> Progress:
    """The progress of one stage, which takes up `start` to `end` of the whole."""

    def report(update: Update) -> None:
        fraction = start + update.fraction * (end - start)
        progress(replace(update, fraction=fraction, stage=update.stage or stage))

    return report


class TimeLeft:
    """Estimates the time left from the pace since the present stage got going."""

    def __init__(self) -> None:
        self._since: tuple[float, Update] | None = None

    def seconds(self, update: Update, now_s: float) -> float | None:
        since = self._since
        if since is None or update.stage != since[1].stage or update.fraction <= since[1].fraction:
            self._since = now_s, update
            return None
        elapsed_s = now_s - since[0]
        gained = update.fraction - since[1].fraction
        return (1 - update.fraction) * elapsed_s / gained if elapsed_s >= 0.5 else None
