"""Which targets are needed: the full model against each simpler one."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

from core.contours.model.estimates import ContourFit
from core.contours.model.rivals import Rival
from core.contours.model.variants import REDUCED, Variant
from core.pool import ChildModule, Pool
from core.progress import Progress, within
from core.tables.output import Cell, Sheet
from core.wording import listed

if TYPE_CHECKING:
    from core.contours.model import reduced_models
else:
    reduced_models = ChildModule("core.contours.model.reduced_models")

LEVEL = 0.05
_CLEAR_AIC = 4


class Verdict(StrEnum):
    NONE = ""
    NEEDED = "needed"
    NOT_SHOWN = "not shown to be needed"
    WORSE = "worse"
    AS_GOOD = "about as good"
    BETTER = "better"


@dataclass(frozen=True)
class Targets:
    models: tuple[Rival, ...]
    """The full model is first, and the duration's rival last."""

    def aic_gap(self, model: Rival) -> float:
        """Above zero, the full model is the better."""
        full = self.models[0]
        fewer = int(full.variant.free.sum() - model.variant.free.sum())
        return 2 * (full.log_likelihood - model.log_likelihood - fewer)

    def verdict(self, model: Rival) -> Verdict:
        if model.variant is Variant.DURATION:
            gap = self.aic_gap(model)
            if abs(gap) < _CLEAR_AIC:
                return Verdict.AS_GOOD
            return Verdict.WORSE if gap > 0 else Verdict.BETTER
        if math.isnan(model.p):
            return Verdict.NONE
        return Verdict.NEEDED if model.p <= LEVEL else Verdict.NOT_SHOWN

    def sentence(self) -> str:
        _, *reduced, duration = self.models
        needed = [one.variant for one in reduced if self.verdict(one) is Verdict.NEEDED]
        others = [one.variant for one in reduced if one.variant not in needed]
        said = []
        if needed:
            said.append(f"These data need a target for {_targets_of(needed)}.")
        if others:
            each = "any one of " if len(others) > 1 else ""
            said.append(
                f"They are fitted about as well without {each}{_targets_of(others)}, which does "
                "not show that speakers lack such a target."
            )
        verdict = self.verdict(duration)
        fits = "about as well" if verdict is Verdict.AS_GOOD else verdict.value
        if verdict is not Verdict.WORSE and Variant.NO_SLOPE in needed:
            fits += ", so they do not show that it is the slope that speakers hold"
        return " ".join([*said, f"A target for duration in place of slope fits {fits}."])

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = [
            [
                one.name,
                int(one.variant.free.sum()),
                one.log_likelihood,
                self.aic_gap(one),
                one.p,
                self.verdict(one),
            ]
            for one in self.models
        ]
        return Sheet(["model", "parameters", "log_likelihood", "delta_aic", "p", "verdict"], rows)


def weigh_targets(fit: ContourFit, pool: Pool, progress: Progress) -> Targets:
    optimum = fit.estimation.optimum
    task = partial(reduced_models.rival, fit.rises, fit.settings, optimum.factors)
    rivals = pool.run_all(
        [partial(task, variant) for variant in (*REDUCED, Variant.DURATION)],
        within(progress, 0, 1, "Simulating from each simpler model"),
        [1, 1, 1, 1, 0.01],
    )
    # A simpler model is a limit of the full one, which can therefore do no worse.
    best = max(optimum.log_likelihood, *(one.log_likelihood for one in rivals[:-1]))
    return Targets((Rival(Variant.FULL, best, math.nan), *rivals))


def _targets_of(variants: list[Variant]) -> str:
    return listed([f"the {variant.target}" for variant in variants])
