"""The methods of a wordlikeness study, from the settings that its results really had."""

from collections import defaultdict
from collections.abc import Iterator

from core.phonology.lexicons.lexicon import SyllableLexicon
from core.phonology.settings import ScoringSettings
from core.phonology.stimuli import summaries as stimulus_summaries
from core.phonology.stimuli.stimulus_list import Stimuli
from core.predictor_names import title
from core.project.state import Project
from core.project.steps import Step
from core.project.study import Study
from core.ratings.data.descriptives import rows_by_fate
from core.ratings.data.fates import RowFates
from core.ratings.model.design import Design
from core.ratings.model.draws import CHAINS
from core.ratings.model.family import Family
from core.ratings.model.priors import PAPERS_PRIORS, Priors
from core.ratings.model.settings import SamplerSettings
from core.ratings.multiverse.grid import Multiverse, label
from core.ratings.results import summaries
from core.ratings.results.estimates import LEAST_ESS, MOST_RHAT, RatingsFit
from core.report.document import Paragraph, paragraph
from core.tables.codes import nameless_origin
from core.versions import Versions
from core.wording import counted, listed


def methods(project: Project) -> Iterator[Paragraph]:
    model = project.result(Step.RATINGS_MODEL)
    multiverse = project.result(Step.MULTIVERSE)
    is_stale = project.is_out_of_date(Step.RATINGS_MODEL if model else Step.MULTIVERSE)
    if project.stimuli.rows:
        yield paragraph(_stimuli(project.stimuli, is_stale))
    if project.study and not is_stale:
        yield paragraph(_source(project.study, bool(model or multiverse)))
    if model:
        fit = model.value.fit
        trials = fit.design.trials
        yield paragraph([f"The model was fitted to {trials.summary()}", *trials.note_texts()])
        yield paragraph([*fit.family.methods(), *_structure(fit.design), *summaries.omissions(fit)])
        yield paragraph([*_priors(fit.family, fit.settings.priors), *_rescaled(fit.design)])
        yield paragraph(_sampler(fit, model.versions))
    if multiverse:
        found = multiverse.value
        if not model or model.value.fit.settings != found.settings:
            priors = _priors(found.family, found.settings.priors)
            yield paragraph(["In the multiverse:", *found.family.methods(), *priors])
        yield paragraph(_multiverse(found, multiverse.versions))


def _stimuli(stimuli: Stimuli, is_stale: bool) -> Iterator[str]:
    lexicon = stimuli.score_cache.scorer.lexicon
    settings = stimuli.settings
    if is_stale:
        yield "These are the stimuli as they stand now, which may not be as they were fitted."
    yield f"The list of stimuli had {stimulus_summaries.summary(stimuli)}"
    yield f"They were scored against the lexicon “{lexicon.name}”, of {lexicon.summary()}"
    yield (
        f"Probabilities were from {settings.counts} counts, with {settings.alpha:g} added to each."
    )
    if isinstance(lexicon, SyllableLexicon):
        yield from _syllable_scores(settings)
    else:
        yield (
            "Unigram and bigram scores are sums of natural log-probabilities. The number of "
            "neighbours (NN) counts the words one insertion, deletion or substitution away."
        )


def _syllable_scores(settings: ScoringSettings) -> Iterator[str]:
    yield (
        "A syllable's log-probability is log P(onset) + log P(nucleus | onset) + log P(coda | "
        "nucleus), plus a term for the tone given the onset (T|O), the nucleus (T|N), the coda "
        "(T|C), all three (T|S) or nothing (T), or no such term (NoT), after Do & Lai (2020)."
    )
    yield f"T|S is a multinomial regression with a ridge penalty of {settings.tone_penalty:g}."
    slots = "one segment, whatever the tone" if settings.nn_ignores_tone else "one slot"
    if settings.nn_counts_homophones:
        slots += ", once for each homophone"
    yield f"The number of neighbours (NN) counts the syllables that differ in {slots}."
    yield (
        "The generalised neighbourhood model (GNM; Bailey & Hahn 2001) had a decay of "
        f"{settings.gnm_decay:g}, distances from PanPhon's features (Mortensen et al. 2016), a "
        f"weight of {settings.tone_weight:g} on tone, and a distance of "
        f"{settings.empty_distance:g} to an empty slot."
    )
    if settings.glide_in_nucleus:
        yield "Medial glides were counted with the nucleus."
    if settings.keep_neutral_tone:
        yield "Neutral-tone syllables were counted."
    yield "The formulas, the smoothing and the distances are Tonewright's choices."


def _source(study: Study, is_fitted: bool) -> Iterator[str]:
    responses = study.ratings.responses
    origin = responses.table.name if responses.is_example else nameless_origin(responses.table)
    yield (
        f"The ratings came from {origin}, read as {responses.platform}, with "
        f"{counted(responses.rows_read, 'row')}."
    )
    fates: list[tuple[str, int]] = [(one.reason, one.count) for one in responses.dropped]
    if not is_fitted:  # a fit's own paragraph tells of the other rows
        row_fates = study.row_fates if isinstance(study.row_fates, RowFates) else None
        fates = rows_by_fate(responses, row_fates) + fates
    if fates:
        told = listed([f"{fate} ({count:,})" for fate, count in fates], 30)
        yield f"{'Dropped in reading' if is_fitted else 'Of these'}: {told}."
    yield from responses.public_notes


def _structure(design: Design) -> Iterator[str]:
    trials = design.trials
    names = [title(name) for name in trials.predictors]
    names += [" × ".join(map(title, pair)) for pair in trials.interactions]
    if names:
        yield f"The fixed effects were those of {listed(names, 60)}."
    else:
        yield "There were no predictors."
    if len(trials.factors) < len(trials.predictors):
        yield "Numbers were centred on their means."
    for name, values in trials.factors.items():
        yield f"{name} was treatment-coded against {values.levels[0]}."
    groups = []
    if design.item_terms:
        groups.append("an intercept for each item")
    if design.participant_terms:
        groups.append("an intercept for each participant")
    if slopes := [slope.label for slope in design.slopes if slope.by_participant]:
        groups[-1] += f", correlated with slopes for {listed(slopes, 60)}"
    if groups:
        yield f"There was {listed(groups)}."


def _priors(family: Family, priors: Priors) -> Iterator[str]:
    shared = [
        f"Normal(0, {priors.slope:g}) on slopes",
        f"half-Student-t(3, 0, {priors.spread:g}) on standard deviations",
        f"LKJ({priors.lkj:g}) on correlations",
    ]
    yield f"The priors were {listed([*shared, *family.prior_phrases(priors)])}."
    relation = "follow" if priors == PAPERS_PRIORS else "differ from"
    yield f"These {relation} those of Do & Lai (2020)."


def _rescaled(design: Design) -> Iterator[str]:
    if rescaled := [one.label for one in design.slopes if one.unit != 1 and not one.factors]:
        yield (
            "By Tonewright's rule for predictors in small or large units, the priors applied to "
            f"{listed(rescaled, 60)} as rescaled to a standard deviation of 2.5."
        )
    if design.trials.factors:
        yield "A factor's contrasts had a prior 2.5 times as wide as a slope's."


def _sampler(fit: RatingsFit, versions: Versions) -> Iterator[str]:
    parts = defaultdict(list)
    for one in fit.parts:
        parts[one.sampling].append(one.part.value)
    runs = []
    for sampling, names in parts.items():
        which = f" ({listed(names)})" if len(parts) > 1 else ""
        runs.append(
            f"{sampling.draws:,} draws after {sampling.warm_up:,} of warm-up, at a target "
            f"acceptance of {sampling.target_accept:g}{which}"
        )
    yield f"Sampling was by NUTS (Hoffman & Gelman 2014), with seed {fit.settings.seed}."
    yield f"Each of {CHAINS} chains had {'; '.join(runs)}."
    first = (fit.settings.sampling or SamplerSettings()).warm_up
    if retried := [one.part.value for one in fit.parts if one.sampling.warm_up > first]:
        yield f"For {listed(retried)}, a shorter run had failed the checks and was discarded."
    yield (
        f"A fit had to have R̂ ≤ {MOST_RHAT}, bulk and tail effective sample sizes of at least "
        f"{LEAST_ESS} (Vehtari et al. 2021) and no divergences, and this one "
        f"{'did' if fit.converged else 'did NOT'}."
    )
    yield (
        "Estimates are posterior means with central 95% intervals. Effects on the rating scale are "
        "for the population: for each draw, the predictions were integrated over the random "
        "effects of new participants and items, and averaged over the study's values of the "
        "predictors. These checks and summaries are Tonewright's."
    )
    yield _software(versions)


def _multiverse(found: Multiverse, versions: Versions) -> Iterator[str]:
    columns, rows = (
        listed([*map(label, axis), "none"], 200)
        for axis in (found.grid.probabilities, found.grid.densities)
    )
    yield (
        f"A multiverse of {len(found.grid.cells)} models, as in Do & Lai (2020), crossed the "
        f"measures of probability ({columns}) with those of density ({rows})."
    )
    if not found.is_whole:
        yield f"Only {len(found.fits)} of them were fitted."
    yield f"All had the same {found.trials.summary()}"
    yield from found.trials.note_texts()
    yield f"Each was sampled and checked alike, with seed {found.settings.seed}."
    yield (
        "They were ranked by how well they predict a new item, with its intercept integrated out, "
        "by Pareto-smoothed importance sampling (Vehtari et al. 2017). That ranking is "
        "Tonewright's choice."
    )
    if any(len(option) > 1 for option in found.grid.densities):
        yield "The GNM's entries are the joint effect of its three nearly collinear quantities."
    yield _software(versions)


def _software(versions: Versions) -> str:
    of = dict(versions)
    return (
        f"The software was Tonewright {of['tonewright']}, with PyMC {of['pymc']}, nutpie "
        f"{of['nutpie']} and arviz-stats {of['arviz-stats']}."
    )
