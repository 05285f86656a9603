"""Which targets are needed: the full model against each of its rivals."""

import math
from dataclasses import dataclass, replace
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
CLEAR_AIC = 4
MISFIT_AIC = 10
"""If the unrestricted model is better by more, the constraint model does not suit the data."""
_ALSO_WITHOUT = {
    Variant.NO_SLOPE: (Variant.DURATION, Variant.FIXED_OFFSETS, Variant.CONSTANT_SHAPE),
    Variant.NO_START: (Variant.CONSTANT_SHAPE,),
    Variant.NO_END: (Variant.CONSTANT_SHAPE,),
}
"""The other rivals that lack the same target."""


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
    """The full model is first."""

    def aic_gap(self, model: Rival) -> float:
        """Above zero, the full model is the better."""
        return model.aic - self.models[0].aic

    @property
    def has_rivals(self) -> bool:
        """A test of format 1 compared the full model only with its own reductions."""
        return Variant.UNRESTRICTED in self._gaps

    @property
    def is_misfit(self) -> bool:
        return self._gaps.get(Variant.UNRESTRICTED, 0) < -MISFIT_AIC

    def verdict(self, model: Rival) -> Verdict:
        if model.variant is Variant.FULL or not self.has_rivals:
            return Verdict.NONE
        if math.isnan(model.p):
            gap = self.aic_gap(model)
            if abs(gap) < CLEAR_AIC:
                return Verdict.AS_GOOD
            return Verdict.WORSE if gap > 0 else Verdict.BETTER
        is_needed = model.p <= LEVEL and not (self.is_misfit or self._as_good(model.variant))
        return Verdict.NEEDED if is_needed else Verdict.NOT_SHOWN

    def sentence(self) -> str:
        if not self.has_rivals:
            return "This test had no rivals to check the model against. Fit and test it again."
        if self.is_misfit:
            return (
                "No target is shown to be needed, because the constraint model does not suit these "
                f"data: straight lines on the durations fit better, by "
                f"{-self._gaps[Variant.UNRESTRICTED]:,.0f} in AIC."
            )
        reduced = [one for one in self.models if one.variant in REDUCED]
        needed = [one.variant for one in reduced if self.verdict(one) is Verdict.NEEDED]
        others = [one.variant for one in reduced if one.variant not in needed]
        said = []
        if needed:
            said.append(f"These data need a target for {_targets_of(needed)}.")
        if others:
            each = "any one of " if len(others) > 1 else ""
            said.append(
                f"They are fitted about as well by a model without {each}{_targets_of(others)}, "
                "which does not show that speakers lack such a target."
            )
        if Variant.DURATION in self._as_good(Variant.NO_SLOPE):
            said.append("A target for the duration does as well as one for the slope.")
        return " ".join(said)

    def sheet(self) -> Sheet:
        rows: list[list[Cell]] = [
            [
                one.name,
                one.parameters,
                one.log_likelihood,
                self.aic_gap(one),
                one.p,
                self.verdict(one),
            ]
            for one in self.models
        ]
        return Sheet(["model", "parameters", "log_likelihood", "delta_aic", "p", "verdict"], rows)

    @property
    def _gaps(self) -> dict[Variant, float]:
        return {model.variant: self.aic_gap(model) for model in self.models}

    def _as_good(self, reduced: Variant) -> list[Variant]:
        return [one for one in _ALSO_WITHOUT.get(reduced, ()) if self._gaps[one] < CLEAR_AIC]


def weigh_targets(fit: ContourFit, pool: Pool, progress: Progress) -> Targets:
    factors = fit.estimation.optimum.factors
    task = partial(reduced_models.p_without, fit.rises, fit.settings, factors)
    stage = within(progress, 0, 1, "Simulating from each simpler model")
    found = pool.run_all([partial(task, variant) for variant in REDUCED], stage)
    chances = dict(zip(REDUCED, found, strict=True))
    return Targets(tuple(replace(one, p=chances.get(one.variant, math.nan)) for one in fit.models))


def _targets_of(variants: list[Variant]) -> str:
    return listed([f"the {variant.target}" for variant in variants])
