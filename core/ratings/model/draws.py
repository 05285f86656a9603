"""What passes to and from the sampler. These values load without PyMC or numba."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from core.arrays import Floats, Mask

CHAINS = 4
EFFECT_DRAWS = 250
"""Participant and item effects are many, so a chain keeps only this many draws of them."""


@dataclass(frozen=True, eq=False)
class Pilot:
    """A rough normal fit, which steers the sampler."""

    coefficients: Floats
    coefficient_root: Floats
    """The Cholesky factor of the coefficients' covariance, given the item effects."""
    phi: Floats
    gaps: Floats
    """Between the thresholds."""
    item_variance: Floats
    participant_covariance: Floats
    by_item: Floats
    item_information: Floats
    item_pull: Floats
    item_trade: Floats
    """(coefficients, items): how far the coefficients give way as an item's effect rises."""
    loose_directions: Floats
    """(coefficients, items): orthonormal patterns of item effects that the coefficients absorb."""
    looseness: Floats
    """How many times wider the posterior is along each than one item's would suggest."""
    participant_information: Floats
    """(terms, coefficients, participants)"""
    participant_pull: Floats


@dataclass(frozen=True, eq=False)
class Draws:
    """One part's posterior, in the design's units. The first two axes are chain and draw."""

    coefficients: Floats
    auxiliary: Floats
    """Any precision, then any thresholds. These are measured from the middle one, for which minus
    the intercept stands."""
    item_sd: Floats
    participant_sd: Floats
    correlations: Floats
    """Between participant terms, in the order of `numpy.tril_indices`."""
    by_participant: Floats
    """(chains, EFFECT_DRAWS, terms, participants)"""
    by_item: Floats
    """(chains, EFFECT_DRAWS, items)"""
    diverged: Mask

    @classmethod
    def of_chains(cls, chains: Sequence[Self]) -> Self:
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(chain, name) for chain in chains]) for name in names))

    def chain(self, index: int) -> Self:
        return type(self)(*(getattr(self, field.name)[[index]] for field in fields(self)))


def thinned(draws: Floats, count: int = EFFECT_DRAWS) -> Floats:
    """Evenly spaced draws of each chain: by default, those for which the effects are kept."""
    return draws[:, np.arange(count) * draws.shape[1] // count]
