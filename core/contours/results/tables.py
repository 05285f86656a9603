"""Tables of a contour study, rounded for people to read, in the window and in the report."""

from collections import Counter

from core.contours.measurement.measurements import Measurements
from core.contours.model.estimates import (
    PARAMETER_SETS,
    PARAMETERS,
    ContourFit,
    Parameter,
    ParameterEstimate,
)
from core.contours.results import leader, summaries
from core.contours.results.targets import Targets
from core.tables.output import Sheet
from core.wording import rounded

_MEASURES = ("L (ms)", "H (ms)", "M (Hz)")


def counts(measured: Measurements) -> Sheet:
    """The tokens of each speaker and condition, by status."""
    statuses = [status for status, _ in Counter(t.status for t in measured.tokens).most_common()]
    cells = Counter((t.speaker, t.context.condition, t.status) for t in measured.tokens)
    groups = dict.fromkeys(cell[:2] for cell in cells)
    rows = [[*group, *(str(cells[*group, status]) for status in statuses)] for group in groups]
    return Sheet(["Speaker", "Condition", *statuses], rows)


def estimates(fit: ContourFit) -> Sheet:
    """The constraint model's."""
    return _estimates(summaries.estimate_rows(fit))


def best_estimates(fit: ContourFit) -> Sheet:
    if fit.leader is None:
        return estimates(fit)
    return _estimates(
        [(one, estimate, "") for one, estimate in leader.terms(fit.leader, fit.rises)]
    )


def _estimates(found: list[tuple[Parameter, ParameterEstimate, str]]) -> Sheet:
    rows = [
        [one.meaning, one.name, rounded(estimate.value), estimate.interval() or remark, one.unit]
        for one, estimate, remark in found
    ]
    return Sheet(["Meaning", "Term", "Estimate", "95% interval", "Unit"], rows)


def errors(fit: ContourFit) -> Sheet:
    rows = [[fit.rises.unit(name)] for name in _MEASURES]
    for linear in (False, True):
        for row, error, explained in zip(rows, *summaries.agreement(fit, linear), strict=True):
            row += [rounded(error), f"{explained:z.3f}"]
    return Sheet(["", "RMS error", "R²", "Linear models: RMS error", "Their R²"], rows)


def covariance(fit: ContourFit) -> Sheet:
    sigma = fit.estimation.optimum.covariance
    names = [fit.rises.unit(name) for name in _MEASURES]
    rows = [[name, *map(rounded, sigma[at])] for at, name in enumerate(names)]
    return Sheet(["Covariance of errors, Σ", *names], rows)


def groups(fit: ContourFit, parameter_set: str) -> Sheet:
    first = next(iter(fit.groups), "")
    chosen = PARAMETER_SETS[parameter_set]
    rows = {
        f"{level} ({len(own.rises):,} tokens)": own.estimates for level, own in fit.groups.items()
    }
    rows |= {f"{level} − {first}": gaps for level, gaps in fit.differences.items()}
    return Sheet(
        ["Estimate (95% interval)", *(one.name for one in PARAMETERS[chosen])],
        [[name, *map(_with_interval, own[chosen])] for name, own in rows.items()],
    )


def targets(tested: Targets) -> Sheet:
    rows = [
        [
            one.name,
            str(one.parameters),
            rounded(one.log_likelihood, 6),
            rounded(tested.aic_gap(one)),
            rounded(one.p, 2),
            tested.verdict(one),
        ]
        for one in tested.models
    ]
    return Sheet(["Model", "Parameters", "Log-likelihood", "ΔAIC", "p", "Verdict"], rows)


def _with_interval(estimate: ParameterEstimate) -> str:
    interval = f"  ({estimate.interval()})" if estimate.interval() else ""
    return rounded(estimate.value) + interval or "not pinned down"
