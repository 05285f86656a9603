"""Where the search may go: a unit box, with all but the two anchors on a log scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.contours.description.rises import Rises
from core.contours.model.estimates import ContourSettings

_LOGGED = np.array([False, False, True, True, True, True, True])
_HALF_WIDTHS = np.array([0.5, 0.5, *np.log([3, 4, 50, 50, 50])])
_WIDEST = 3
"""The ranges may grow to this many times their first width."""


def on_search_scale(parameters: Floats) -> Floats:
    return np.where(_LOGGED, np.log(np.maximum(parameters, 1e-300)), parameters)


def from_search_scale(values: Floats) -> Floats:
    return np.where(_LOGGED, np.exp(np.minimum(values, 700)), values)


@dataclass(frozen=True, eq=False)
class Ranges:
    ends: Floats
    """(2, 7), with logs where the search is on a log scale."""

    @cached_property
    def width(self) -> Floats:
        return self.ends[1] - self.ends[0]

    def parameters(self, unit: Floats) -> Floats:
        return from_search_scale(self.ends[0] + unit * self.width)

    def unit(self, parameters: Floats) -> Floats:
        return np.clip((on_search_scale(parameters) - self.ends[0]) / self.width, 0, 1)

    def reached(self, parameters: Floats) -> Mask:
        """(2, 7): which ends the parameters lie on."""
        return np.abs(self.unit(parameters) - [[0], [1]]) < 1e-3

    def stretched(self, times: float) -> Ranges:
        middle = self.ends.mean(axis=0)
        return Ranges(middle + times * (self.ends - middle))

    def widened(self, ends: Mask, limits: Ranges) -> Ranges:
        return Ranges(np.where(ends, limits.ends, self.ends))


SUPPLEMENTS = Ranges(
    np.array(
        [[0.4, 0.7, *np.log([60, 0.1, 1000, 0.1, 0.1])], [0.7, 1, *np.log([90, 0.5, 70_000, 1, 1])]]
    )
)


def ranges_for(rises: Rises, settings: ContourSettings) -> tuple[Ranges, Ranges]:
    return (SUPPLEMENTS, SUPPLEMENTS) if settings.as_supplement else ranges_from_data(rises)


def ranges_from_data(rises: Rises) -> tuple[Ranges, Ranges]:
    """The first ranges and their limits, about the values that the typical rise suggests.

    They scale with the data, so that a voice of twice the range meets the same search.
    """
    syllable, onset, interval = rises.durations_ms
    low, high, size = rises.observed
    duration = np.median(high - low)
    magnitude = np.median(size)
    slope = magnitude / duration
    anchors = np.median(low / syllable), np.median((high - onset) / interval)
    centre = np.r_[anchors, np.log([magnitude, slope, duration**2, slope**2, slope**2])]
    first = Ranges(np.array([centre - _HALF_WIDTHS, centre + _HALF_WIDTHS]))
    return first, first.stretched(_WIDEST)
