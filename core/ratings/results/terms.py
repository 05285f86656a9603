"""One part's draws as named terms, each with its summary and diagnostics."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats

from core.arrays import Floats
from core.progress import Progress, Update
from core.ratings.model.contrasts import JOINT
from core.ratings.model.design import Slope
from core.ratings.model.draws import Draws
from core.ratings.model.family import Part
from core.ratings.results.estimates import Estimate, Term, TermKind

type Joint = tuple[Floats, float]
"""The direction and the SD of the GNM as one focal predictor."""


@dataclass(frozen=True)
class _Column:
    name: str
    subject: str
    unit: float = 1.0
    sd: float = math.nan


def summarise(
    part: Part,
    slopes: tuple[Slope, ...],
    thresholds: tuple[str, ...],
    joint: Joint | None,
    draws: Draws,
    progress: Progress,
) -> tuple[Term, ...]:
    named = list(_named(part, slopes, thresholds, joint, draws))
    terms = []
    for index, (name, kind, subject, predictor_sd, values) in enumerate(named):
        progress(Update(index / len(named)))
        terms.append(
            Term(
                name,
                kind,
                subject,
                predictor_sd,
                values,
                Estimate.of(values),
                sd=float(values.std(ddof=1)),
                mcse_mean=float(array_stats.mcse(values)),
                rhat=float(array_stats.rhat(values)),
                ess_bulk=float(array_stats.ess(values)),
                ess_tail=float(array_stats.ess(values, method="tail", prob=(0.05, 0.95))),
            )
        )
    return tuple(terms)


def _named(
    part: Part,
    slopes: tuple[Slope, ...],
    thresholds: tuple[str, ...],
    joint: Joint | None,
    draws: Draws,
) -> Iterator[tuple[str, TermKind, str, float, Floats]]:
    prefix = part.prefix
    columns = [_Column(f"{prefix}Intercept", "baseline")]
    columns += [_Column(prefix + s.name, s.label, s.unit, s.sd) for s in slopes]
    values: Floats
    precisions = draws.auxiliary.shape[-1] - len(thresholds)
    for index, subject in enumerate(thresholds):
        values = draws.auxiliary[..., precisions + index] - draws.coefficients[..., 0]
        yield f"b_Intercept[{index + 1}]", TermKind.THRESHOLD, subject, math.nan, values
    for index, column in enumerate(columns):
        if thresholds and index == 0:
            continue
        kind = TermKind.SLOPE if index else TermKind.INTERCEPT
        values = draws.coefficients[..., index]
        yield f"b_{column.name}", kind, column.subject, column.sd, values / column.unit
    if joint:
        direction, sd = joint
        yield (
            f"b_{prefix}{JOINT}",
            TermKind.SLOPE,
            "GNM, jointly",
            sd,
            draws.coefficients @ direction,
        )
    if draws.item_sd.size:
        yield f"sd_item__{prefix}Intercept", TermKind.SD, "items", math.nan, draws.item_sd[..., 0]
    terms = draws.participant_sd.shape[-1]
    for index, column in enumerate(columns[:terms]):
        subject = f"participants: {column.subject}"
        values = draws.participant_sd[..., index]
        yield (
            f"sd_participant__{column.name}",
            TermKind.SD,
            subject,
            column.sd,
            values / column.unit,
        )
    for index, (below, beside) in enumerate(zip(*np.tril_indices(terms, -1), strict=True)):
        first = columns[beside]
        second = columns[below]
        name = f"cor_participant__{first.name}__{second.name}"
        subject = f"{first.subject} with {second.subject}"
        yield name, TermKind.CORRELATION, subject, math.nan, draws.correlations[..., index]
    if precisions:
        yield "phi", TermKind.PRECISION, "precision", math.nan, draws.auxiliary[..., 0]
