"""The results and diagnostics of a wordlikeness study."""

from collections.abc import Iterator
from functools import partial

from core.phonology.stimuli.stimulus_files import scores_sheet
from core.project.state import Project
from core.project.steps import Step
from core.ratings.data.descriptives import rows_sheet
from core.ratings.data.fates import RowFates
from core.ratings.multiverse.grid import Multiverse
from core.ratings.multiverse.tables import Axis, MultiverseTable, effects_sheet
from core.ratings.results import summaries, tables
from core.ratings.results.estimates import TermKind
from core.ratings.results.plot_data import FittedModel, rivals_of
from core.ratings.results.posterior_files import draws_sheet
from core.ratings.results.ranking import ranking_sentence, ranking_sheet
from core.report.brms import for_reviewers
from core.report.cautions import cautions_on
from core.report.document import (
    Attachment,
    Block,
    Figure,
    Heading,
    Paragraph,
    Plot,
    ReportTable,
    paragraph,
)

_RANKED = "Higher is better. In brackets is the standard error of the gap to the first model."


def results(project: Project) -> Iterator[Block]:
    if len(project.stimuli.scored_list.scores):
        yield Heading("Stimuli")
        caption = "The stimuli (in colour) and the lexicon (grey) on each predictor."
        yield Figure("predictors", caption, Plot.PREDICTORS, project.stimuli)
        yield Attachment(
            "stimuli.csv", "The stimuli and their scores", partial(scores_sheet, project.stimuli)
        )
    if (study := project.study) and isinstance(study.row_fates, RowFates):
        rows = partial(rows_sheet, study.table, study.row_fates)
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


def _effects(model: FittedModel) -> Iterator[Block]:
    fit = model.fit
    effects = [summaries.effect_sentence(one, fit.design.trials.answers) for one in fit.effects]
    yield paragraph([summaries.overall_sentence(fit), *effects])
    caption = "What the model implies for new participants and items: means, with 95% intervals."
    yield ReportTable("effects", caption, tables.effects(fit), summaries.implied_sheet(fit))
    for curve in model.curves:
        caption = (
            f"The model's predictions against {curve.focal.label}, with 95% intervals. Circles are "
            "the data, sized by the number of ratings."
        )
        if len(curve.answers) != 2:
            caption += " Diamonds are their means."
        yield Figure(f"ratings by {curve.focal.name}", caption, Plot.RATING_CURVES, curve)
    if fit.design.slopes:
        caption = "The posterior of each slope, with its mean and 95% interval."
        yield Figure("slopes", caption, Plot.POSTERIORS, (fit, TermKind.SLOPE))
    kinds = [kind for kind in TermKind if kind is not TermKind.CORRELATION]
    caption = "The model's terms, per unit of each predictor. The CSV file adds the correlations."
    yield ReportTable("terms", caption, tables.terms(fit, kinds), summaries.terms_sheet(fit))


def _comparison(model: FittedModel, kept: list[FittedModel]) -> Iterator[Block]:
    names = {f"Model {n}: {one.fit.formula}": one for n, one in enumerate(kept, start=1)}
    if len(ranked := rivals_of(model, names)) > 1:
        yield Paragraph(ranking_sentence(ranked))
        caption = f"The models that were fitted to these ratings. {_RANKED}"
        yield ReportTable("models", caption, tables.ranking(ranked), ranking_sheet(ranked))


def _diagnostics(model: FittedModel) -> Iterator[Block]:
    fit = model.fit
    yield Paragraph(fit.verdict(), is_caution=not fit.converged)
    terms = [(part.part, term) for part in fit.parts for term in part.terms]
    part, worst = min(terms, key=lambda one: (one[1].converged, one[1].ess))
    caption = f"The chains of the term that mixed worst ({part}: {worst.meaning})."
    yield Figure("chains", caption, Plot.CHAINS, worst)
    caption = f"Posterior predictive check. {model.predictive_check.verdict()}"
    yield Figure("predictive check", caption, Plot.PREDICTIVE_CHECK, model.predictive_check)
    if fit.design.participant_terms:
        bands = {part: band[:, 0] for part, band in model.participants.items()}
        subject = "Participants", fit.design.trials.participants.levels, bands
        caption = "Each participant's departure from the average baseline, with 95% intervals."
        yield Figure("participants", caption, Plot.GROUP_EFFECTS, subject)


def _multiverse(found: Multiverse) -> Iterator[Block]:
    yield Paragraph(found.sentence())
    for axis in Axis:
        grid = MultiverseTable(found, axis, is_implied=False)
        name = axis.name.lower()
        if grid.rows and grid.columns:
            caption = f"The slope of {name} in each model, per unit: 95% intervals"
            yield Figure(f"multiverse {name}", f"{caption} and means.", Plot.MULTIVERSE, grid)
            yield ReportTable(f"multiverse {name}", f"{caption}.", grid.as_shown())
    ranked = found.ranked
    caption = "How well each model predicts new items, against the best."
    yield Figure("ranking", caption, Plot.RANKING, ranked)
    caption = f"The models' expected log predictive densities (elpd). {_RANKED}"
    yield ReportTable("ranking", caption, tables.ranking(ranked), ranking_sheet(ranked))
    yield Attachment(
        "multiverse.csv", "Every model's effects, unrounded", partial(effects_sheet, found)
    )
