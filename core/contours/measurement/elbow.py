"""The elbow at which a rise begins, by a two-piece least-squares line."""

import numpy as np

from core.arrays import Floats


def find_elbow(time: Floats, value: Floats) -> tuple[int, Floats] | None:
    """The frame at which the best two-piece line bends upward into a rise, and that line."""
    straight, _ = np.linalg.qr(np.column_stack([np.ones(len(time)), time]))
    hinges = np.maximum(time[:, None] - time[1:-2], 0)
    hinges -= straight @ (straight.T @ hinges)
    bends = (value @ hinges) / np.sum(hinges**2, axis=0)
    lines = (straight @ (straight.T @ value))[:, None] + hinges * bends
    usable = (bends > 1e-9) & (lines[-1] > lines[-2]) & (value[1:-2] < value[-1])
    if not usable.any():
        return None
    best = int(np.argmax(np.where(usable, bends * (value @ hinges), 0)))
    line = lines[:, best]
    # A first piece over half as steep as the second is itself the rise.
    return None if line[1] - line[0] > (line[-1] - line[-2]) / 2 else (best + 1, line)
