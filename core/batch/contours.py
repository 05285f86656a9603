"""The commands that measure and fit contours."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from core.batch.command import Answer, NewCommand, add_fit_options, open_table, show_progress
from core.contours.corpus.opening import open_corpus
from core.contours.description.rises import rises_of_table
from core.contours.measurement import measuring
from core.contours.measurement.landmarks import Definition
from core.contours.measurement.tokens import Direction, Selection
from core.contours.model.estimates import ContourSettings
from core.contours.model.fitting import fit_contours, warm_up
from core.contours.results import summaries
from core.contours.results.targets import weigh_targets
from core.pool import Pool


def add_commands(new: NewCommand) -> None:
    landmarks = new("measure", "measure L, H and M", _measure)
    landmarks.add_argument("folder", type=Path, metavar="FOLDER")
    landmarks.add_argument("--tone", required=True, help="as the labels have it, such as 2 or ˧˥")
    landmarks.add_argument("--tier", help="default: the likeliest tier with tones")
    landmarks.add_argument("--direction", type=Direction, choices=list(Direction))

    landmarks.add_argument("--sandhi", action="store_true", help="also a third tone before another")
    landmarks.add_argument("--low", choices=["elbow", "minimum"], default="elbow", help="what L is")
    landmarks.add_argument("--high", choices=["peak", "elbow"], default="peak", help="what H is")

    contours = new("fit-contours", "fit the constraints", _fit_contours)
    add_fit_options(contours)
    contours.add_argument("--pooled", action="store_true", help="no pitch-range factors")
    contours.add_argument("--no-intervals", action="store_true")
    contours.add_argument("--by", metavar="COL", help="also fit each speaker or condition alone")
    contours.add_argument("--supplement", action="store_true", help="search as the supplement did")
    contours.add_argument("--targets", action="store_true", help="print which targets are needed")
    for parser in (landmarks, contours):
        parser.add_argument(
            "--anchor-to-syllable", action="store_true", help="anchor H to the syllable, as L is"
        )


def _measure(options: Namespace, pool: Pool) -> Answer:
    measuring.warm_up(pool)
    corpus = open_corpus(options.folder, options.encoding, show_progress)
    selection = Selection(
        options.tone,
        options.tier,
        options.direction,
        options.anchor_to_syllable,
        with_sandhi=options.sandhi,
        definition=Definition(options.low == "minimum", options.high == "elbow"),
    )
    found = measuring.measure(corpus, selection, pool, show_progress)
    notes = [corpus.summary(), *found.problems, found.tiers_used(), found.method(), found.summary()]
    return found.sheet(), notes


def _fit_contours(options: Namespace, pool: Pool) -> Answer:
    warm_up(pool)
    rises = rises_of_table(open_table(options), options.anchor_to_syllable)
    settings = ContourSettings(
        pooled=options.pooled, seed=options.seed, as_supplement=options.supplement, by=options.by
    )
    if options.no_intervals or options.targets:
        settings = replace(settings, resamples=0)
    fit = fit_contours(rises, settings, pool, show_progress)
    notes = [*summaries.notes(fit), summaries.headline(fit)]
    notes += summaries.warnings(fit)
    if options.targets:
        targets = weigh_targets(fit, pool, show_progress)
        return targets.sheet(), [*notes, summaries.targets_sentence(fit, targets)]
    return summaries.estimates_sheet(fit), notes + (
        [summaries.groups_sentence(fit)] if fit.groups else []
    )
