"""A fit in sentences and in tables, the same for the window and the batch command."""

from collections.abc import Sequence

from core.ratings.results.estimates import Effect, Estimate, Outcomes, RatingsFit
from core.ratings.results.ranking import checks
from core.tables.output import Sheet
from core.wording import quoted, rounded


def clearest_first(fit: RatingsFit) -> list[Effect]:
    def clarity(effect: Effect) -> float:
        rating = effect.change.rating
        return abs(rating.mean) / ((rating.high - rating.low) or 1)

    return sorted(fit.effects, key=clarity, reverse=True)


def effect_sentence(effect: Effect, answers: Sequence[str]) -> str:
    rating = effect.change.rating
    subject = "ratings are"
    unit = "points"
    if len(answers) == 2:
        rating = effect.change.top.times(100)
        unit = "percentage points"
        subject = f"the chance of {quoted(answers[1])} is"
    interval = f"95% interval {rounded(rating.low)} to {rounded(rating.high)}"
    start = effect.contrast.wording
    if effect.contrast.is_interaction:
        found = (
            "each changes the other's effect" if rating.excludes_zero else "no clear interaction"
        )
        return f"{start}: {found} ({rounded(rating.mean)} {unit}, {interval})."
    if not rating.excludes_zero:
        return (
            f"{start}: no clear change in the rating ({rounded(rating.mean)} {unit}, {interval})."
        )
    direction = "higher" if rating.mean > 0 else "lower"
    return f"{start}: {subject} {rounded(abs(rating.mean))} {unit} {direction} ({interval})."


def effect_lines(effect: Effect, answers: Sequence[str]) -> list[str]:
    """The effect on the rating, then on the chance of each end."""
    bottom, top = (
        f"{rounded(100 * e.mean, 2)} ({rounded(100 * e.low, 2)} to {rounded(100 * e.high, 2)})"
        for e in (effect.change.bottom, effect.change.top)
    )
    ends = f"bottom rating changes by {bottom} percentage points, and of the top by {top}"
    return [effect_sentence(effect, answers), f"  The chance of the {ends}."]


def overall_sentence(fit: RatingsFit) -> str:
    overall = fit.overall
    return (
        f"For new participants and items, the expected rating is {rounded(overall.rating.mean)}, "
        f"the chance of the bottom rating {overall.bottom.mean:.1%} and of the top rating "
        f"{overall.top.mean:.1%}."
    )


def notes(fit: RatingsFit) -> list[str]:
    """What was left out of the data or of the model."""
    return [*fit.design.trials.note_texts(), *omissions(fit)]


def omissions(fit: RatingsFit) -> list[str]:
    trials = fit.design.trials
    said = []
    for part in fit.left_out:
        rows, outcome = part.outcome(trials.y)
        why = "there are no such ratings"
        if rows.any():
            why = part.distribution(trials).why_constant(outcome[0])
        said.append(f"The part “{part.meaning}” ({part}) is left out: {why} in these data.")
    if not fit.design.participant_terms:
        said.append("With one participant there are no participant effects, and no generalising.")
    if not fit.design.item_terms:
        said.append("No item is rated twice, so there are no item effects.")
    return said


def terms_sheet(fit: RatingsFit) -> Sheet:
    header = ["term", "mean", "sd", "q2.5", "q97.5", "mcse_mean", "rhat", "ess_bulk", "ess_tail"]
    header += ["mean_per_sd", "q2.5_per_sd", "q97.5_per_sd", "checks"]
    return Sheet(
        header,
        [
            [
                term.name,
                term.estimate.mean,
                term.sd,
                term.estimate.low,
                term.estimate.high,
                term.mcse_mean,
                term.rhat,
                round(term.ess_bulk, 0),
                round(term.ess_tail, 0),
                *_three(term.estimate.times(term.predictor_sd)),
                checks(part.converged),
            ]
            for part in fit.parts
            for term in part.terms
        ],
    )


def implied_sheet(fit: RatingsFit) -> Sheet:
    return Sheet(
        ["comparison", "outcome", "mean", "q2.5", "q97.5", "checks"],
        [
            [name, outcome, *_three(estimate), checks(fit.converged)]
            for name, values in implied_rows(fit, exact=True)
            for outcome, estimate in values.named()
        ],
    )


def implied_rows(fit: RatingsFit, exact: bool = False) -> list[tuple[str, Outcomes]]:
    changes = [
        (f"Change: {one.contrast.exact_wording if exact else one.contrast.wording}", one.change)
        for one in fit.effects
    ]
    return [("Average over the study", fit.overall), *changes]


def _three(estimate: Estimate) -> tuple[float, float, float]:
    return estimate.mean, estimate.low, estimate.high
