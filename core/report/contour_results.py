"""The results and diagnostics of a contour study."""

from collections.abc import Iterator
from functools import partial

from core.contours.description.overview import overview
from core.contours.model.estimates import PARAMETER_SETS, ContourFit
from core.contours.results import summaries, tables
from core.project.state import Project
from core.project.steps import Step
from core.report.cautions import cautions_on
from core.report.document import Attachment, Block, Figure, Heading, Paragraph, Plot, ReportTable


def results(project: Project) -> Iterator[Block]:
    if measured := project.reviewed:
        yield Heading("Measurements")
        yield from (Paragraph(said, True) for said in cautions_on(project, Step.LANDMARKS))
        yield ReportTable("tokens", "The tokens, by what became of them.", tables.counts(measured))
        if (contours := overview(measured, "speaker", True, True)).groups:
            yield Figure(
                "contours",
                "The measured contours by speaker. A thick line is a speaker's median contour.",
                Plot.CONTOURS,
                contours,
            )
        tokens = partial(measured.sheet, measured.corpus.recording_key())
        yield Attachment("landmarks.csv", "Every token, measured or not", tokens)
    if (result := project.contour_fit) is None:
        return
    fit = result.value
    yield Heading("Results")
    yield from (Paragraph(said, True) for said in cautions_on(project, Step.CONTOUR_MODEL))
    yield from _estimates(fit)
    if tested := project.tested_targets:
        yield Paragraph(summaries.targets_sentence(fit, tested.value))
        caption = "The full model against simpler ones. ΔAIC above zero favours the full model."
        yield ReportTable("targets", caption, tables.targets(tested.value), tested.value.sheet())
    yield Heading("Diagnostics")
    yield from _diagnostics(fit)
    yield Attachment("rises.csv", "The tokens that were fitted", fit.rises.sheet)


def _estimates(fit: ContourFit) -> Iterator[Block]:
    yield Paragraph(summaries.headline(fit))
    caption = "The targets and weights. The size has a weight of 1."
    yield ReportTable("estimates", caption, tables.estimates(fit), summaries.estimates_sheet(fit))
    caption = "The contours against the syllable's duration, with the model's predictions (lines)."
    if fit.factors:
        caption += " Sizes and slopes are divided by the speaker's factor."
    yield Figure("model", caption, Plot.RISES, fit)
    if fit.groups:
        yield Paragraph(summaries.groups_sentence(fit))
        for name in PARAMETER_SETS:
            caption = f"Each group's {name}, with 95% intervals. A dashed one has no bound."
            yield Figure(f"group {name}", caption, Plot.GROUPS, (fit, name))
            caption = f"Each group's {name}, and the differences between groups."
            yield ReportTable(f"group {name}", caption, tables.groups(fit, name))


def _diagnostics(fit: ContourFit) -> Iterator[Block]:
    yield Paragraph(f"The log-likelihood is {summaries.likelihood(fit)}.")
    caption = "The model's errors, beside those of linear regressions on the three durations."
    yield ReportTable("errors", caption, tables.errors(fit))
    yield ReportTable("covariance", "The covariance of the errors.", tables.covariance(fit))
    yield Figure("residuals", "Observed less fitted values, against duration.", Plot.RESIDUALS, fit)
    caption = "The points that the annealing tried under the first estimate of Σ, and the best."
    yield Figure("search", caption, Plot.SEARCH, fit.estimation.search)
