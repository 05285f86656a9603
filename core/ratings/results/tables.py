"""Tables of a fit, rounded for people to read, in the window and in the report."""

import math
from collections.abc import Collection, Sequence

from core.ratings.results.estimates import RatingsFit, Term, TermKind
from core.ratings.results.ranking import ElpdDifference, RankedModel, checks
from core.ratings.results.summaries import implied_rows
from core.tables.output import Sheet
from core.wording import quoted


def effects(fit: RatingsFit) -> Sheet:
    chances = [quoted(answer, 20) for answer in fit.design.trials.answers] or [
        "the bottom",
        "the top",
    ]
    header = [
        "Mean (95% interval)",
        "Expected rating",
        *(f"Chance of {one} (%)" for one in chances),
    ]
    rows = [
        [name, it.rating.text(), *(p.times(100).text() for p in it.answers or (it.bottom, it.top))]
        for name, it in implied_rows(fit)
    ]
    if len(chances) > max(len(rows), 3):  # many answers fit a page better downwards
        header, *rows = map(list, zip(header, *rows, strict=True))
    return Sheet(header, rows)


def terms(fit: RatingsFit, kinds: Collection[TermKind | None], with_names: bool = False) -> Sheet:
    header = ["Part", "Meaning", "Mean (95% interval)", "Per SD", "R̂", "ESS"]
    if with_names:
        header.append("Term")
    rows = [
        [part.part, *_term_cells(term, with_names)]
        for part in fit.parts
        for term in part.terms
        if term.kind in kinds
    ]
    return Sheet(header, rows)


def ranking(ranked: Sequence[RankedModel]) -> Sheet:
    scores = [cell for name in ("New items", "PSIS-LOO", "WAIC") for cell in (name, "Behind (SE)")]
    return Sheet(
        ["Model", *scores, "High k", "Checks"],
        [
            [
                one.name,
                *(text for gap in (one.by_item, one.loo, one.waic) for text in _texts(gap)),
                f"{one.doubtful_items}, {one.doubtful_ratings}",
                checks(one.converged),
            ]
            for one in ranked
        ],
    )


def _texts(gap: ElpdDifference) -> list[str]:
    behind = f"{-gap.difference:z.1f} ({gap.error:.1f})" if gap.error else ""
    return [text.replace("-", "−") for text in (f"{gap.elpd:,.1f}", behind)]


def _term_cells(term: Term, with_name: bool) -> list[str]:
    per_sd = "" if math.isnan(term.predictor_sd) else term.estimate.times(term.predictor_sd).text()
    cells = [term.meaning, term.estimate.text(), per_sd, f"{term.rhat:.3f}", f"{term.ess:,.0f}"]
    if with_name:
        cells.append(term.name)
    return cells
