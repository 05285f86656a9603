"""The full constraint model, and the rivals that it is compared with."""

from enum import IntEnum

import numpy as np

from core.arrays import Mask


class Variant(IntEnum):
    FULL = 0
    NO_SLOPE = 1
    NO_SIZE = 2
    NO_START = 3
    NO_END = 4
    DURATION = 5
    """A rival, with a target for the duration in place of that for the slope."""
    FIXED_OFFSETS = 6
    CONSTANT_SHAPE = 7
    UNRESTRICTED = 8

    @property
    def free(self) -> Mask:
        """Which of A_L, A_H, T_M, T_S, w_S, w_H and w_L it has. Not for the `LINEAR` ones."""
        places = (range(7), (0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2, 3), (0, 1, 2, 3, 5, 6))[self]
        return np.isin(np.arange(7), places)

    @property
    def target(self) -> str:
        """The one that it goes without, or for the rival the one that it has."""
        return ("", "slope", "size", "start's timing", "end's timing", "duration")[self]


REDUCED = (Variant.NO_SLOPE, Variant.NO_SIZE, Variant.NO_START, Variant.NO_END)
LINEAR = (Variant.FIXED_OFFSETS, Variant.CONSTANT_SHAPE, Variant.UNRESTRICTED)
