"""A fit in sentences and in a table, the same for the window and the batch command."""

import math
from dataclasses import astuple

import numpy as np

from core.arrays import Floats
from core.contours.description.spread import said_of, whom
from core.contours.model.estimates import PARAMETERS, ContourFit, Parameter, ParameterEstimate
from core.contours.results import leader
from core.contours.results.targets import CLEAR_AIC, Targets, Verdict
from core.tables.output import Cell, Sheet
from core.wording import listed, quoted, rounded

_MOST_GROUPS = 3


def headline(fit: ContourFit) -> str:
    """Of the best model. With one or two speakers it says whom it describes."""
    said = leader.sentence(fit.leader, fit.rises) if fit.leader else _aims(fit)
    return said_of(len(fit.rises.speakers), said)


def _aims(fit: ContourFit) -> str:
    a_l, a_h, t_m, t_s = (estimate.value for estimate in fit.estimates[:4])
    aims = {
        f"start at {a_l:.0%} of the syllable": a_l,
        f"end at {a_h:.0%} of the interval": a_h,
        f"span {rounded(t_m)} {fit.rises.unit('Hz')}": t_m,
        f"move at {rounded(t_s)} {fit.rises.unit('Hz/ms')}": t_s,
    }
    known = [aim for aim, value in aims.items() if not math.isnan(value)]
    if not known:
        return "These data do not pin down any target."
    if not fit.is_settled:
        return (
            "These data do not settle the model. At its best fit, which may be far from the "
            f"truth, the contour would aim to {listed(known)}."
        )
    return f"The contour aims to {listed(known)}."


def comparison(fit: ContourFit) -> str:
    """How the best model stands against the constraint model, or against its nearest rival."""
    if not fit.models:
        return ""
    full, *rivals = fit.models
    nearest = min(rivals, key=lambda rival: rival.aic)
    gap = abs(nearest.aic - full.aic)
    if gap < CLEAR_AIC:
        return (
            f"The constraint model and its rival {quoted(nearest.name)} fit about equally well: "
            f"their AICs differ by {gap:.1f}."
        )
    if fit.leader:
        return f"This fits better than the constraint model, by {gap:,.0f} in AIC."
    return f"The constraint model fits better than each rival, by at least {gap:,.0f} in AIC."


def targets_sentence(fit: ContourFit, targets: Targets) -> str:
    if fit.is_settled or Verdict.NEEDED not in map(targets.verdict, targets.models):
        return targets.sentence()
    return (
        "The full model is not settled, so “needed” means only that the models without a target "
        f"fit worse. {targets.sentence()}"
    )


def likelihood(fit: ContourFit) -> str:
    return rounded(fit.estimation.optimum.log_likelihood, digits=6)


def warnings(fit: ContourFit) -> list[str]:
    said = []
    loose = [p.name for p, e in zip(PARAMETERS, fit.estimates, strict=True) if math.isnan(e.value)]
    if loose and not fit.leader:
        said.append(
            f"These data do not pin down {listed(loose)}: very different values fit about as well."
        )
    if not (fit.estimation.optimum.settled or fit.leader):
        said.append("The estimates were still moving when the rounds of Σ ran out.")
    return said


def outlook(fit: ContourFit) -> str:
    if not fit.outlook:
        return ""
    own, last = fit.outlook[0], fit.outlook[-1]
    premise = (
        "The constraint model is not settled. In simulations of a voice that follows it, with the "
        "values of Flemming & Cho (2017) and the errors of these data,"
    )
    if own.settles:
        return (
            f"{premise} studies like this one settled it at least four times in five. So more "
            "tokens may not help."
        )
    outcome = "settled it at least four times in five" if last.settles else "were still too few"
    said = (
        f"{premise} {last.tokens:,} tokens with syllables of {last.short_ms:.0f} to "
        f"{last.long_ms:.0f} ms {outcome}. This study has {len(fit.rises):,}, mostly of "
        f"{own.short_ms:.0f} to {own.long_ms:.0f} ms."
    )
    if last.settles and Targets(fit.models).is_misfit:
        said += " But these data do not follow the model, so a larger study may not settle it."
    return said


def notes(fit: ContourFit) -> list[str]:
    said = [fit.rises.summary(), *fit.rises.note_texts()]
    speakers = len(fit.rises.speakers)
    if speakers > 1:
        said.append(
            "Each speaker has a pitch-range factor." if fit.factors else "Speakers are pooled."
        )
    if fit.settings.as_supplement:
        said.append("The search had the supplement's ranges, starting values and 27,000 steps.")
    if fit.settings.resamples:
        said.append(_intervals(fit))
    return said


def _intervals(fit: ContourFit) -> str:
    if fit.is_jackknifed:
        return "95% intervals are from leaving out each speaker in turn."
    units = "the speakers" if fit.over_speakers else "the tokens"
    source = f"{fit.settings.resamples:,} resamples of {units}"
    if fit.leader:
        source = f"a jackknife over {units} (for the constraint model, from {source})"
    scope = "" if fit.over_speakers else f", and describe {whom(len(fit.rises.speakers))} only"
    return f"95% intervals are from {source}{scope}."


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
        elif math.isnan(estimate.value):
            remark = "not pinned down (its weight is not)"
        elif fit.leader:
            remark = "another model fits better"
        elif fit.settings.resamples and math.isnan(estimate.low + estimate.high):
            remark = "interval open-ended"
        rows.append((parameter.in_unit_of(fit.rises), estimate, remark))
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
        [
            one.name,
            *astuple(gap),
            fit.rises.unit(one.unit),
            "",
            f"{level} − {next(iter(fit.groups))}",
        ]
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
    rows.append(["log_likelihood", optimum.log_likelihood, math.nan, math.nan, "", unsettled])
    if fit.leader:
        name = fit.leader.rival.name
        rows += [
            [f"best_{one.name}", *astuple(estimate), one.unit, f"{name}. {one.meaning}"]
            for one, estimate in leader.terms(fit.leader, fit.rises)
        ]
    return rows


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
    said = [f"Against {first}: {found}.", "The differences' intervals hold together at 95%."]
    if not all(group.over_speakers for group in fit.groups.values()):
        said.append("A group of one or two speakers describes only them, and no population.")
    if fit.leader:
        said.append("These are the constraint model's parameters, and another model fits better.")
    return " ".join([*said, *fit.unfitted[:3]])


def agreement(fit: ContourFit, linear: bool = False) -> tuple[Floats, Floats]:
    """The root-mean-square error and the R² of L, H and M, by the model or by the linear models."""
    fitted = fit.estimation.linear if linear else fit.estimation.fitted
    squared = np.mean((fit.rises.observed - fitted) ** 2, axis=1)
    return np.sqrt(squared), 1 - squared / fit.rises.observed.var(axis=1)


def levelled(fit: ContourFit, values: Floats) -> Floats:
    """L, H and M for each token, with M divided by its speaker's factor."""
    factors = fit.estimation.optimum.factors[fit.rises.speaker if fit.factors else 0]
    return np.vstack([values[:2], values[2] / factors])
