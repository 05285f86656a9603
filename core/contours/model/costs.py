"""One rise straight from the definition of its cost, light enough for the window to explore."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

CONSTRAINTS = ("Start's timing", "End's timing", "Size", "Slope")
VOWEL_ONSET = 0.3
"""As a share of the syllable. The interval is taken to be as long as the syllable."""
_TRIED = 4001


@dataclass(frozen=True, eq=False)
class Rise:
    syllable_ms: float
    anchors_ms: tuple[float, float]
    L_ms: float
    H_ms: float
    M_hz: float
    costs: Floats

    @property
    def shares(self) -> Floats:
        """Of the cost, by constraint. All are zero if every target is met."""
        return self.costs / self.costs.sum() if self.costs.sum() > 1e-6 else 0 * self.costs


def best_rise(parameters: Floats, syllable_ms: float) -> Rise:
    """Tries many durations. For each, the best L and the best M are weighted means."""
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    start = a_l * syllable_ms
    end = (VOWEL_ONSET + a_h) * syllable_ms
    d = np.maximum(np.linspace(end - start, t_m / t_s, _TRIED), 1e-3)
    low = (w_l * start + w_h * (end - d)) / (w_l + w_h)
    size = d * (t_m * d + w_s * t_s) / (d * d + w_s)
    misses = np.array([low - start, low + d - end, size - t_m, size / d - t_s])
    costs = np.array([[w_l], [w_h], [1], [w_s]]) * misses**2
    best = costs.sum(axis=0).argmin()
    return Rise(
        syllable_ms, (start, end), low[best], low[best] + d[best], size[best], costs[:, best]
    )
