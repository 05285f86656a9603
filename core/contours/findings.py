"""A fit in sentences and in a table, the same for the window and the batch command."""

import math

import numpy as np

from core.arrays import Floats
from core.contours.result import PARAMETERS, ContourFit, Estimate, Parameter
from core.tables.output import Cell, Sheet
from core.wording import counted, listed, rounded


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
    said = [fit.rises.summary(), *fit.rises.notes]
    speakers, resamples = len(fit.rises.speakers), f"{fit.settings.resamples:,} resamples"
    if speakers > 1:
        said.append(
            "Each speaker has a pitch-range factor." if fit.factors else "Speakers are pooled."
        )
    if fit.settings.resamples and fit.over_speakers:
        said.append(f"95% intervals are from {resamples} of the speakers.")
    elif fit.settings.resamples:
        whom = "this speaker" if speakers == 1 else f"these {counted(speakers, 'speaker')}"
        said.append(f"95% intervals are from {resamples} of the tokens, and describe {whom} only.")
    return said


def estimate_rows(fit: ContourFit) -> list[tuple[Parameter, Estimate, str]]:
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
    optimum = fit.estimation.optimum
    rows: list[list[Cell]] = [
        [parameter.name, estimate.value, estimate.low, estimate.high, parameter.unit, remark]
        for parameter, estimate, remark in estimate_rows(fit)
    ]
    unsettled = "" if optimum.settled else "not settled"
    rows.append(["log_likelihood", optimum.log_likelihood, math.nan, math.nan, "", unsettled])
    return Sheet(["term", "estimate", "low", "high", "unit", "note"], rows)


def agreement(fit: ContourFit) -> tuple[Floats, Floats]:
    """The root-mean-square error and the R² of L, H and M."""
    squared = np.mean((fit.rises.observed - fit.estimation.fitted) ** 2, axis=1)
    return np.sqrt(squared), 1 - squared / fit.rises.observed.var(axis=1)
