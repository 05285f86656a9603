"""The first Σ and the first parameters (steps 1 and 2 of the supplement's procedure)."""

import numpy as np
from scipy.optimize import least_squares

from core.arrays import Floats
from core.contours.model.parameter_ranges import Ranges


def linear_residuals(durations_ms: Floats, observed: Floats) -> Floats:
    """What linear models on the three durations leave of L, H and M."""
    design = np.vstack([np.ones(durations_ms.shape[1]), durations_ms]).T
    return observed - (design @ np.linalg.lstsq(design, observed.T)[0]).T


def starting_values(durations_ms: Floats, observed: Floats, ranges: Ranges) -> Floats:
    """Least squares on the cost's three stationarity conditions, with measured L, H and M in them.

    ∂C/∂M = 0 gives M from the duration D. With it, the other two become

        L = a_L + M (M − T_M) / (w_L D)        H = a_H − M (M − T_M) / (w_H D)

    Each is fitted alone, and the three estimates of T_M are averaged.
    """
    usable = observed[1] > observed[0]
    syllable, onset, interval = durations_ms[:, usable]
    low, high, size = observed[:, usable]
    d = high - low

    def residuals(unit: Floats, condition: int) -> Floats:
        a_l, a_h, t_m, t_s, w_s, w_h, w_l = ranges.parameters(unit)
        if condition == 0:
            return low - a_l * syllable - size * (size - t_m) / (w_l * d)
        if condition == 1:
            return high - onset - a_h * interval + size * (size - t_m) / (w_h * d)
        return size - d * (t_m * d + w_s * t_s) / (d * d + w_s)

    def fitted(condition: int, free: list[int]) -> Floats:
        def placed(values: Floats, others: float) -> Floats:
            unit = np.full(7, others)
            unit[free] = values
            return unit

        def own_residuals(values: Floats) -> Floats:
            return residuals(placed(values, 0.5), condition)

        found = least_squares(own_residuals, np.full(3, 0.5), bounds=(0, 1), ftol=1e-4)
        return ranges.parameters(placed(found.x, np.nan))

    return np.nanmean([fitted(0, [0, 2, 6]), fitted(1, [1, 2, 5]), fitted(2, [2, 3, 4])], axis=0)
