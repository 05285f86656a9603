"""How well models predict, and their ranking by leave-one-item-out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.tables.output import Sheet
from core.wording import counted, listed, rounded

HIGHEST_K = 0.7
_CLEAR_ERRORS = 2
_CLEAR_GAP = 4
"""A smaller difference in elpd is too small to matter, whatever its standard error."""


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Expected log predictive densities (elpd). The parts' add up, being independent."""

    by_item: Floats
    item_k: Floats
    loo: Floats
    rating_k: Floats
    waic: Floats

    @classmethod
    def of_parts(cls, parts: Sequence[Accuracy]) -> Accuracy:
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


@dataclass(frozen=True)
class Gap:
    """A model's elpd, and how it stands to that of the model that is ranked first."""

    elpd: float
    difference: float
    error: float

    @classmethod
    def between(cls, own: Floats, best: Floats) -> Gap:
        differences = own.astype(float) - best
        error = np.sqrt(len(own) * differences.var(ddof=1))
        return cls(float(own.sum(dtype=float)), float(differences.sum()), float(error))

    @property
    def is_clear(self) -> bool:
        return -self.difference > max(_CLEAR_ERRORS * self.error, _CLEAR_GAP)


@dataclass(frozen=True)
class Standing:
    name: str
    by_item: Gap
    loo: Gap
    waic: Gap
    doubtful_items: int
    doubtful_ratings: int
    converged: bool


def ranking(models: Mapping[str, tuple[Accuracy, bool]]) -> list[Standing]:
    """Of models of the same ratings, each with whether it passed its checks. The best is first."""
    order = sorted(models, key=lambda name: -models[name][0].by_item.sum())
    standings = []
    for name in order:
        (own, converged), (best, _) = models[name], models[order[0]]
        standings.append(
            Standing(
                name,
                Gap.between(own.by_item, best.by_item),
                Gap.between(own.loo, best.loo),
                Gap.between(own.waic, best.waic),
                own.doubtful_items,
                int(np.sum(own.rating_k > HIGHEST_K)),
                converged,
            )
        )
    return standings


def ranking_sentence(standings: Sequence[Standing]) -> str:
    if len(standings) < 2:
        return "A ranking needs two models of the same ratings."
    best, *others = standings
    close = [one.name for one in others if not one.by_item.is_clear]
    if close:
        said = (
            f"Of these {len(standings)} models, {best.name} predicts new items best, but the data "
            f"do not tell it apart from {listed(close, most=4)}."
        )
        if clear := len(others) - len(close):
            said += f" {counted(clear, 'model')} {'does' if clear == 1 else 'do'} clearly worse."
    else:
        gap = others[0].by_item
        said = (
            f"Of these {len(standings)} models, {best.name} predicts new items best. It leads "
            f"{others[0].name} by {rounded(-gap.difference)} (standard error {rounded(gap.error)})."
        )
    if doubtful := max(one.doubtful_items for one in standings):
        said += (
            f" The estimate is unreliable for up to {counted(doubtful, 'item')} in a model "
            f"(Pareto k above {HIGHEST_K})."
        )
    if failed := [one.name for one in standings if not one.converged]:
        said += f" Convergence checks FAILED for {listed(failed, most=4)}."
    return said


def ranking_sheet(standings: Sequence[Standing]) -> Sheet:
    scores = [
        f"{name}{end}" for name in ("loio", "loo", "waic") for end in ("_elpd", "_diff", "_se_diff")
    ]
    return Sheet(
        ["rank", "model", *scores, "items_high_k", "ratings_high_k", "checks"],
        [
            [
                rank,
                one.name,
                *(
                    v
                    for g in (one.by_item, one.loo, one.waic)
                    for v in (g.elpd, g.difference, g.error)
                ),
                one.doubtful_items,
                one.doubtful_ratings,
                checks(one.converged),
            ]
            for rank, one in enumerate(standings, start=1)
        ],
    )


def checks(passed: bool) -> str:
    return "passed" if passed else "FAILED"
