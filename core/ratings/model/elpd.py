"""How well a model predicts what is left out of its data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

HIGHEST_K = 0.7


@dataclass(frozen=True, eq=False)
class Elpd:
    """Expected log predictive densities (elpd). The parts' add up, being independent."""

    by_item: Floats
    item_k: Floats
    loo: Floats
    rating_k: Floats
    waic: Floats

    @classmethod
    def of_parts(cls, parts: Sequence[Elpd]) -> Elpd:
        return cls(
            np.sum([part.by_item for part in parts], axis=0),
            np.stack([part.item_k for part in parts]).max(axis=0),
            np.sum([part.loo for part in parts], axis=0),
            np.stack([part.rating_k for part in parts]).max(axis=0),
            np.sum([part.waic for part in parts], axis=0),
        )

    @property
    def doubtful_items(self) -> int:
        return int(np.sum(self.item_k > HIGHEST_K))
