"""The methods of a wordlikeness study, from the settings that its results really had."""

from collections import defaultdict
from collections.abc import Iterator

from core.phonology import findings as stimulus_findings
from core.phonology.lexicon import SyllableLexicon
from core.phonology.stimuli import Stimuli
from core.predictors import title
from core.project.state import RATINGS_EXAMPLE, Project, Step
from core.project.study import Study
from core.ratings import findings
from core.ratings.accounts import account
from core.ratings.design import Design
from core.ratings.draws import CHAINS, Effort
from core.ratings.multiverse import Multiverse, label
from core.ratings.parts import PAPERS_PRIORS, Form
from core.ratings.result import LEAST_ESS, MOST_RHAT, RatingsFit, Settings
from core.ratings.screening import Ledger
from core.ratings.trials import Trials
from core.report.document import Paragraph, paragraph
from core.tables.codes import nameless_origin
from core.versions import Versions
from core.wording import counted, listed

_ENDS = {
    Form.ZERO_FIRST: "Two logistic regressions gave the chance of the bottom rating, and that of "
    "the top rating given that it was not the bottom. This ordering is Tonewright's, and keeps the "
    "chances from summing to more than 1.",
    Form.BRMS: "Two logistic regressions gave the chance of either end of the scale (zoi), and "
    "that of the top given an end (coi), as in brms.",
}


def methods(project: Project) -> Iterator[Paragraph]:
    model, multiverse = project.result(Step.RATINGS_MODEL), project.result(Step.MULTIVERSE)
    is_stale = project.is_out_of_date(Step.RATINGS_MODEL if model else Step.MULTIVERSE)
    if project.stimuli.rows:
        yield _stimuli(project.stimuli, is_stale)
    if project.study and not is_stale:
        yield _source(project.study, bool(model or multiverse))
    if model:
        fit = model.value.fit
        yield _ratings(fit.design.trials)
        yield paragraph(
            *_family(fit.design.trials, fit.settings),
            *_structure(fit.design),
            *findings.omissions(fit),
        )
        yield paragraph(*_priors(fit.design.trials, fit.settings), *_rescaled(fit.design))
        yield _sampler(fit, model.versions)
    if multiverse:
        found = multiverse.value
        if not model or model.value.fit.settings != found.settings:
            yield paragraph(
                "In the multiverse:",
                *_family(found.trials, found.settings),
                *_priors(found.trials, found.settings),
            )
        yield _multiverse(found, multiverse.versions)


def _stimuli(stimuli: Stimuli, is_stale: bool) -> Paragraph:
    lexicon, settings = stimuli.appraiser.scorer.lexicon, stimuli.settings
    said = [
        "These are the stimuli as they stand now, which may not be as they were fitted." * is_stale,
        f"The list of stimuli had {stimulus_findings.summary(stimuli)}",
        f"They were scored against the lexicon “{lexicon.name}”, of {lexicon.summary()}",
        f"Probabilities were from {settings.counts} counts, with {settings.alpha:g} added to each.",
    ]
    if not isinstance(lexicon, SyllableLexicon):
        return paragraph(
            *said,
            "Unigram and bigram scores are sums of natural log-probabilities. The number of "
            "neighbours (NN) counts the words one insertion, deletion or substitution away.",
        )
    slots = "one segment, whatever the tone" if settings.nn_ignores_tone else "one slot"
    return paragraph(
        *said,
        "A syllable's log-probability is log P(onset) + log P(nucleus | onset) + log P(coda | "
        "nucleus), plus a term for the tone given the onset (T|O), the nucleus (T|N), the coda "
        "(T|C), all three (T|S) or nothing (T), or no such term (NoT), after Do & Lai (2020).",
        f"T|S is a multinomial regression with a ridge penalty of {settings.tone_penalty:g}.",
        f"The number of neighbours (NN) counts the syllables that differ in {slots}"
        + (", once for each homophone." if settings.nn_counts_homophones else "."),
        "The generalised neighbourhood model (GNM; Bailey & Hahn 2001) had a decay of "
        f"{settings.gnm_decay:g}, distances from PanPhon's features (Mortensen et al. 2016), a "
        f"weight of {settings.tone_weight:g} on tone, and a distance of "
        f"{settings.empty_distance:g} to an empty slot.",
        "Medial glides were counted with the nucleus." * settings.glide_in_nucleus,
        "Neutral-tone syllables were counted." * settings.keep_neutral_tone,
        "The formulas, the smoothing and the distances are Tonewright's choices.",
    )


def _source(study: Study, is_fitted: bool) -> Paragraph:
    responses, ledger = study.ratings.responses, study.ledger
    fates = account(responses, ledger if isinstance(ledger, Ledger) else None)
    told = [f"{fate.partition(' (first: ')[0]} ({count:,})" for fate, count in fates]
    origin = nameless_origin(responses.table)
    if responses.table.name == RATINGS_EXAMPLE:
        origin = RATINGS_EXAMPLE
    if is_fitted:
        told = told[len(told) - len(responses.dropped) :]
    return paragraph(
        f"The ratings came from {origin}, read as {responses.platform}, with "
        f"{counted(responses.rows_read, 'row')}.",
        f"{'Dropped in reading' if is_fitted else 'Of these'}: {listed(told, 30)}." * bool(told),
        *responses.public_notes,
    )


def _ratings(trials: Trials) -> Paragraph:
    return paragraph(f"The model was fitted to {trials.summary()}", *trials.notes)


def _family(trials: Trials, settings: Settings) -> list[str]:
    if answers := trials.answers:
        return [
            f"The scale had {len(answers)} steps ({', '.join(answers)}), too few to be taken as "
            "continuous. The answers were therefore given a Bayesian mixed-effects ordinal "
            "regression, P(y ≤ k) = logit⁻¹(τ_k − η), with ordered thresholds τ_k.",
            "This choice is Tonewright's: Do & Lai (2020) modelled sliders.",
            f"For the expected rating, the answers counted from {trials.low:g} to {trials.high:g}.",
        ]
    return [
        "Ratings were rescaled to run from 0 to 1, by the scale's stated ends, and given a "
        "Bayesian mixed-effects zero-one-inflated beta (ZOIB) regression, after Do & Lai (2020).",
        "Those between the ends followed a beta distribution with a logit link and precision φ.",
        _ENDS[settings.form],
        "Each part had the same predictors and group effects, with parameters of its own.",
    ]


def _structure(design: Design) -> list[str]:
    trials = design.trials
    names = [title(name) for name in trials.predictors]
    names += [" × ".join(map(title, pair)) for pair in trials.interactions]
    slopes = [slope.label for slope in design.slopes if slope.by_participant]
    groups = [
        "an intercept for each item" * design.item_terms,
        "an intercept for each participant" * bool(design.participant_terms)
        + f", correlated with slopes for {listed(slopes, 60)}" * bool(slopes),
    ]
    factors = [
        f"{name} was treatment-coded against {values.levels[0]}."
        for name, values in trials.factors.items()
    ]
    return [
        f"The fixed effects were those of {listed(names, 60)}."
        if names
        else "There were no predictors.",
        "Numbers were centred on their means." * (len(factors) < len(trials.predictors)),
        *factors,
        f"There was {listed([*filter(None, groups)])}." * any(groups),
    ]


def _priors(trials: Trials, settings: Settings) -> list[str]:
    priors = settings.priors
    middle = f"Student-t(3, 0, {priors.mean_intercept:g}) on"
    own = [f"{middle} the thresholds"]
    if not trials.steps:
        own = [
            f"{middle} the beta part's intercept",
            f"Logistic(0, {priors.chance_intercept:g}) on the other intercepts",
            f"Gamma({priors.phi_shape:g}, {priors.phi_rate:g}) on φ",
        ]
    shared = [
        f"Normal(0, {priors.slope:g}) on slopes",
        f"half-Student-t(3, 0, {priors.spread:g}) on standard deviations",
        f"LKJ({priors.lkj:g}) on correlations",
    ]
    return [
        f"The priors were {listed([*shared, *own])}.",
        f"These {'follow' if priors == PAPERS_PRIORS else 'differ from'} those of Do & Lai (2020).",
    ]


def _rescaled(design: Design) -> list[str]:
    rescaled = [slope.label for slope in design.slopes if slope.unit != 1 and not slope.factors]
    return [
        f"By Tonewright's rule for predictors in small or large units, the priors applied to "
        f"{listed(rescaled, 60)} as rescaled to a standard deviation of 2.5." * bool(rescaled),
        "A factor's contrasts had a prior 2.5 times as wide as a slope's."
        * bool(design.trials.factors),
    ]


def _sampler(fit: RatingsFit, versions: Versions) -> Paragraph:
    parts = defaultdict(list)
    for one in fit.parts:
        parts[one.effort].append(one.part.value)
    efforts = [
        f"{effort.draws:,} draws after {effort.warm_up:,} of warm-up, at a target acceptance of "
        f"{effort.target_accept:g}" + f" ({listed(names)})" * (len(parts) > 1)
        for effort, names in parts.items()
    ]
    first = (fit.settings.effort or Effort()).warm_up
    retried = [one.part.value for one in fit.parts if one.effort.warm_up > first]
    return paragraph(
        f"Sampling was by NUTS (Hoffman & Gelman 2014), with seed {fit.settings.seed}.",
        f"Each of {CHAINS} chains had {'; '.join(efforts)}.",
        f"For {listed(retried)}, a shorter run had failed the checks and was discarded."
        * bool(retried),
        f"A fit had to have R̂ ≤ {MOST_RHAT}, bulk and tail effective sample sizes of at least "
        f"{LEAST_ESS} (Vehtari et al. 2021) and no divergences, and this one "
        f"{'did' if fit.converged else 'did NOT'}.",
        "Estimates are posterior means with central 95% intervals. Effects on the rating scale are "
        "for the population: for each draw, the predictions were integrated over the random "
        "effects of new participants and items, and averaged over the study's values of the "
        "predictors. These checks and summaries are Tonewright's.",
        _software(versions),
    )


def _multiverse(found: Multiverse, versions: Versions) -> Paragraph:
    columns, rows = (
        listed([*map(label, axis), "none"], 200)
        for axis in (found.grid.probabilities, found.grid.densities)
    )
    return paragraph(
        f"A multiverse of {len(found.grid.cells)} models, as in Do & Lai (2020), crossed the "
        f"measures of probability ({columns}) with those of density ({rows}).",
        f"Only {len(found.fits)} of them were fitted." * (len(found.fits) < len(found.grid.cells)),
        f"All had the same {found.trials.summary()}",
        *found.trials.notes,
        f"Each was sampled and checked alike, with seed {found.settings.seed}.",
        "They were ranked by how well they predict a new item, with its intercept integrated out, "
        "by Pareto-smoothed importance sampling (Vehtari et al. 2017). That ranking is "
        "Tonewright's choice.",
        "The GNM's entries are the joint effect of its three nearly collinear quantities."
        * any(len(option) > 1 for option in found.grid.densities),
        _software(versions),
    )


def _software(versions: Versions) -> str:
    of = dict(versions)
    return (
        f"The software was Tonewright {of['tonewright']}, with PyMC {of['pymc']}, nutpie "
        f"{of['nutpie']} and arviz-stats {of['arviz-stats']}."
    )
