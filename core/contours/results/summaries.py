"""A fit in sentences and in a table, the same for the window and the batch command."""

import math
from dataclasses import astuple

import numpy as np

from core.arrays import Floats
from core.contours.model.estimates import PARAMETERS, ContourFit, Parameter, ParameterEstimate
from core.contours.results.targets import Targets
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, rounded

_MOST_GROUPS = 3


def headline(fit: ContourFit) -> str:
    a_l, a_h, t_m, t_s = (estimate.value for estimate in fit.estimates[:4])
    aims = {
        f"start at {a_l:.0%} of the syllable": a_l,
        f"end at {a_h:.0%} of the interval": a_h,
        f"span {rounded(t_m)} Hz": t_m,
        f"move at {rounded(t_s)} Hz/ms": t_s,
    }
    known = [aim for aim, value in aims.items() if not math.isnan(value)]
    if not known:
        return "These data do not pin down any target."
    if any(math.isnan(estimate.value) for estimate in fit.estimates):
        return (
            "These data do not settle the model. At its best fit, which may be far from the "
            f"truth, the contour would aim to {listed(known)}."
        )
    return f"The contour aims to {listed(known)}."


def targets_sentence(fit: ContourFit, targets: Targets) -> str:
    if not any(math.isnan(estimate.value) for estimate in fit.estimates):
        return targets.sentence()
    return (
        "The full model is not settled, so “needed” means only that a simpler model fits worse, "
        f"and is no evidence that the full one is right. {targets.sentence()}"
    )


def likelihood(fit: ContourFit) -> str:
    return rounded(fit.estimation.optimum.log_likelihood, digits=6)


def warnings(fit: ContourFit) -> list[str]:
    said = []
    loose = [p.name for p, e in zip(PARAMETERS, fit.estimates, strict=True) if math.isnan(e.value)]
    if loose:
        said.append(
            f"These data do not pin down {listed(loose)}: very different values fit about as well. "
            "More tokens, over a wider range of speech rates, would help."
        )
    if not fit.estimation.optimum.settled:
        said.append("The estimates were still moving when the rounds of Σ ran out.")
    return said


def notes(fit: ContourFit) -> list[str]:
    said = [fit.rises.summary(), *fit.rises.note_texts()]
    speakers = len(fit.rises.speakers)
    resamples = f"{fit.settings.resamples:,} resamples"
    if speakers > 1:
        said.append(
            "Each speaker has a pitch-range factor." if fit.factors else "Speakers are pooled."
        )
    if fit.settings.as_supplement:
        said.append("The search had the supplement's ranges, starting values and 27,000 steps.")
    if fit.settings.resamples and fit.over_speakers:
        said.append(f"95% intervals are from {resamples} of the speakers.")
    elif fit.settings.resamples:
        whom = "this speaker" if speakers == 1 else f"these {counted(speakers, 'speaker')}"
        said.append(f"95% intervals are from {resamples} of the tokens, and describe {whom} only.")
    return said


def estimate_rows(fit: ContourFit) -> list[tuple[Parameter, ParameterEstimate, str]]:
    """The seven parameters and any factors, each with a remark on what it lacks."""
    rows = []
    for parameter, estimate, (low, high) in zip(
        PARAMETERS, fit.estimates, fit.estimation.open_ends.T, strict=True
    ):
        remark = ""
        if low or high:
            side = "either way" if low and high else "below" if low else "above"
            remark = f"not pinned down (no bound {side})"
        elif fit.settings.resamples and math.isnan(estimate.low + estimate.high):
            remark = "interval open-ended"
        rows.append((parameter, estimate, remark))
    for speaker, factor in zip(fit.rises.speakers, fit.factors, strict=False):
        rows.append((Parameter(f"range_{speaker}", f"Pitch range of {speaker}", "×"), factor, ""))
    return rows


def estimates_sheet(fit: ContourFit) -> Sheet:
    """With groups, their fits and their differences follow, and a last column names each."""
    header = ["term", "estimate", "low", "high", "unit", "note"]
    rows = _sheet_rows(fit)
    if not fit.groups:
        return Sheet(header, rows)
    rows = [[*row, "all"] for row in rows]
    rows += [[*row, level] for level, own in fit.groups.items() for row in _sheet_rows(own)]
    rows += [
        [one.name, *astuple(gap), one.unit, "", f"{level} − {next(iter(fit.groups))}"]
        for level, gaps in fit.differences.items()
        for one, gap in zip(PARAMETERS, gaps, strict=True)
    ]
    return Sheet([*header, "group"], rows)


def _sheet_rows(fit: ContourFit) -> list[list[Cell]]:
    optimum = fit.estimation.optimum
    rows: list[list[Cell]] = [
        [parameter.name, *astuple(estimate), parameter.unit, remark]
        for parameter, estimate, remark in estimate_rows(fit)
    ]
    unsettled = "" if optimum.settled else "not settled"
    return [*rows, ["log_likelihood", optimum.log_likelihood, math.nan, math.nan, "", unsettled]]


def groups_sentence(fit: ContourFit) -> str:
    first = next(iter(fit.groups))
    said = []
    for level, gaps in fit.differences.items():
        clear = [
            f"{one.name} is {'higher' if gap.low > 0 else 'lower'}"
            for one, gap in zip(PARAMETERS, gaps, strict=True)
            if gap.low > 0 or gap.high < 0
        ]
        said += [f"in {level}, {listed(clear)}"] if clear else []
    if not fit.settings.resamples:
        return " ".join([f"Differences are from {first}, and have no intervals.", *fit.unfitted])
    if len(said) > _MOST_GROUPS + 1:
        said[_MOST_GROUPS:] = [f"{len(said) - _MOST_GROUPS} more groups differ"]
    found = "; ".join(said) or "no parameter clearly differs"
    chance = "About one 95% interval in twenty leaves out zero by chance."
    return " ".join([f"Against {first}: {found}. {chance}", *fit.unfitted[:3]])


def agreement(fit: ContourFit, linear: bool = False) -> tuple[Floats, Floats]:
    """The root-mean-square error and the R² of L, H and M, by the model or by the linear models."""
    fitted = fit.estimation.linear if linear else fit.estimation.fitted
    squared = np.mean((fit.rises.observed - fitted) ** 2, axis=1)
    return np.sqrt(squared), 1 - squared / fit.rises.observed.var(axis=1)


def levelled(fit: ContourFit, values: Floats) -> Floats:
    """L, H and M for each token, with M divided by its speaker's factor."""
    factors = fit.estimation.optimum.factors[fit.rises.speaker if fit.factors else 0]
    return np.vstack([values[:2], values[2] / factors])
