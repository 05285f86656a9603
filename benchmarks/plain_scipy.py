"""The pooled contour fit as a coder would write it. As a program, it fits the table given."""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import dual_annealing

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.description.rises_table import rises_of_table
from core.contours.model.parameter_ranges import ranges_from_data
from core.tables.reader import read_table

_MOST_ROUNDS = 4
_STILL = 5e-5


def log_likelihood(rises: Rises) -> float:
    ranges, _ = ranges_from_data(rises)
    x = np.c_[np.ones(len(rises)), rises.durations_ms.T]
    unit = np.full(7, 0.5)
    errors = rises.observed - (x @ np.linalg.lstsq(x, rises.observed.T)[0]).T

    def residuals(point: Floats) -> Floats:
        return rises.observed - _predict(ranges.parameters(point), rises.durations_ms)

    def objective(point: Floats, precision: Floats) -> float:
        errors = residuals(point)
        return float(np.sum(errors * (precision @ errors))) / 2

    for _ in range(_MOST_ROUNDS):
        before = ranges.parameters(unit)
        precision = np.linalg.inv(errors @ errors.T / len(rises))
        unit = dual_annealing(objective, [(0, 1)] * 7, (precision,), x0=unit, rng=1).x
        errors = residuals(unit)
        if np.allclose(ranges.parameters(unit), before, rtol=_STILL):
            break
    sigma = errors @ errors.T / len(rises)
    return -len(rises) / 2 * (np.linalg.slogdet(2 * np.pi * sigma)[1] + 3)


def _predict(parameters: Floats, durations_ms: Floats) -> Floats:
    """Gauss–Newton steps to a local minimum. Ours finds the global one, which is more work."""
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    syllable, onset, interval = durations_ms
    anchored = onset + a_h * interval - a_l * syllable
    k = w_l * w_h / (w_l + w_h)
    d = np.maximum(anchored, 1)
    for _ in range(8):
        scale = np.sqrt(w_s / (d * d + w_s))
        miss = (t_s * d - t_m) * scale
        slope = (t_s * w_s + t_m * d) * scale / (d * d + w_s)
        d = np.maximum(d - (miss * slope + k * (d - anchored)) / (slope * slope + k), 0)
    low = a_l * syllable - (d - anchored) * w_h / (w_l + w_h)
    return np.array([low, low + d, d * (t_m * d + w_s * t_s) / (d * d + w_s)])


if __name__ == "__main__":
    print(log_likelihood(rises_of_table(read_table(Path(sys.argv[1])))))
