"""The results and diagnostics of a wordlikeness study."""

from collections.abc import Iterator
from functools import partial

from core.phonology.stimulus_files import scores_sheet
from core.project.state import Project, Step
from core.ratings import findings, shown
from core.ratings.accounts import rows_sheet
from core.ratings.comparison import ranking_sentence, ranking_sheet
from core.ratings.inspection import Model, rivals_of
from core.ratings.multiverse import Multiverse
from core.ratings.multiverse_tables import Axis, effects_sheet
from core.ratings.multiverse_tables import Table as Grid
from core.ratings.posterior_files import draws_sheet
from core.ratings.result import Kind
from core.ratings.screening import Ledger
from core.report.brms import for_reviewers
from core.report.cautions import cautions_on
from core.report.document import (
    Attachment,
    Block,
    Figure,
    Heading,
    Paragraph,
    Plot,
    Table,
    paragraph,
)

_RANKED = "Higher is better. In brackets is the standard error of the gap to the first model."


def results(project: Project) -> Iterator[Block]:
    if len(project.stimuli.survey.scores):
        yield Heading("Stimuli")
        caption = "The stimuli (in colour) and the lexicon (grey) on each predictor."
        yield Figure("predictors", caption, Plot.PREDICTORS, project.stimuli)
        yield Attachment(
            "stimuli.csv", "The stimuli and their scores", partial(scores_sheet, project.stimuli)
        )
    if (study := project.study) and isinstance(study.ledger, Ledger):
        rows = partial(rows_sheet, study.table, study.ledger)
        yield Attachment("all-rows.csv", "Every row as it stands now, and whether it is kept", rows)
    if result := project.result(Step.RATINGS_MODEL):
        yield Heading("Results")
        yield from (Paragraph(said, True) for said in cautions_on(project, Step.RATINGS_MODEL))
        yield from _effects(result.value)
        yield from _comparison(result.value, [one.value for one in project.ratings_fits])
        yield Heading("Diagnostics")
        yield from _diagnostics(result.value)
        fit = result.value.fit
        yield from for_reviewers(fit)
        yield Attachment("draws.csv", "The posterior draws", partial(draws_sheet, fit))
        groups = result.value.groups_sheet
        yield Attachment("group-effects.csv", "Each participant's and item's effects", groups)
    if (multiverse := project.result(Step.MULTIVERSE)) and multiverse.value.fits:
        yield Heading("Multiverse")
        yield from (Paragraph(said, True) for said in cautions_on(project, Step.MULTIVERSE))
        yield from _multiverse(multiverse.value)


def _effects(model: Model) -> Iterator[Block]:
    fit = model.fit
    yield paragraph(
        findings.overall_sentence(fit),
        *(findings.effect_sentence(one, fit.design.trials.answers) for one in fit.effects),
    )
    caption = "What the model implies for new participants and items: means, with 95% intervals."
    yield Table("effects", caption, shown.effects(fit), findings.implied_sheet(fit))
    for curve in model.curves:
        caption = (
            f"The model's predictions against {curve.dial.label}, with 95% intervals. Circles are "
            "the data, sized by the number of ratings."
            + " Diamonds are their means."
            * (len(curve.answers) != 2)
        )
        yield Figure(f"ratings by {curve.dial.name}", caption, Plot.RATING_CURVES, curve)
    if fit.design.slopes:
        caption = "The posterior of each slope, with its mean and 95% interval."
        yield Figure("slopes", caption, Plot.POSTERIORS, (fit, Kind.SLOPE))
    kinds = [kind for kind in Kind if kind is not Kind.CORRELATION]
    caption = "The model's terms, per unit of each predictor. The CSV file adds the correlations."
    yield Table("terms", caption, shown.terms(fit, kinds), findings.terms_sheet(fit))


def _comparison(model: Model, kept: list[Model]) -> Iterator[Block]:
    names = {f"Model {n}: {one.fit.formula}": one for n, one in enumerate(kept, start=1)}
    if len(standings := rivals_of(model, names)) > 1:
        yield Paragraph(ranking_sentence(standings))
        caption = f"The models that were fitted to these ratings. {_RANKED}"
        yield Table("models", caption, shown.ranking(standings), ranking_sheet(standings))


def _diagnostics(model: Model) -> Iterator[Block]:
    fit = model.fit
    yield Paragraph(fit.verdict(), is_caution=not fit.converged)
    terms = [(part.part, term) for part in fit.parts for term in part.terms]
    part, worst = min(terms, key=lambda one: (one[1].converged, one[1].ess))
    caption = f"The chains of the term that mixed worst ({part}: {worst.meaning})."
    yield Figure("chains", caption, Plot.CHAINS, worst)
    caption = f"Posterior predictive check. {model.replication.verdict()}"
    yield Figure("predictive check", caption, Plot.REPLICATION, model.replication)
    if fit.design.participant_terms:
        bands = {part: band[:, 0] for part, band in model.participants.items()}
        subject = "Participants", fit.design.trials.participants.levels, bands
        caption = "Each participant's departure from the average baseline, with 95% intervals."
        yield Figure("participants", caption, Plot.GROUP_EFFECTS, subject)


def _multiverse(found: Multiverse) -> Iterator[Block]:
    yield Paragraph(found.sentence())
    for axis in Axis:
        grid, name = Grid(found, axis, is_implied=False), axis.name.lower()
        if grid.rows and grid.columns:
            caption = f"The slope of {name} in each model, per unit: 95% intervals"
            yield Figure(f"multiverse {name}", f"{caption} and means.", Plot.MULTIVERSE, grid)
            yield Table(f"multiverse {name}", f"{caption}.", grid.as_shown())
    standings = found.standings
    caption = "How well each model predicts new items, against the best."
    yield Figure("ranking", caption, Plot.RANKING, standings)
    caption = f"The models' expected log predictive densities (elpd). {_RANKED}"
    yield Table("ranking", caption, shown.ranking(standings), ranking_sheet(standings))
    yield Attachment(
        "multiverse.csv", "Every model's effects, unrounded", partial(effects_sheet, found)
    )
