"""The results and diagnostics of a contour study."""

from collections.abc import Iterator
from functools import partial

from core.contours.description import survival
from core.contours.description.alignment import Alignment
from core.contours.description.overview import overview
from core.contours.model.estimates import PARAMETER_SETS, ContourFit
from core.contours.results import summaries, tables
from core.contours.results.targets import Targets
from core.project.state import Project
from core.project.steps import Step
from core.report import tone_results
from core.report.cautions import cautions_on
from core.report.document import Attachment, Block, Figure, Heading, Paragraph, Plot, ReportTable


def results(project: Project) -> Iterator[Block]:
    yield from tone_results.results(project)
    if measured := project.reviewed:
        yield Heading("Measurements")
        yield from (Paragraph(said, True) for said in cautions_on(project, Step.LANDMARKS))
        yield ReportTable("tokens", "The tokens, by what became of them.", tables.counts(measured))
        if uneven := survival.sentence(measured):
            yield Paragraph(uneven)
        if (by_context := survival.table(measured)).rows:
            yield ReportTable("contexts", "The tokens that were measured, by context.", by_context)
        if (contours := overview(measured, "speaker", True, True)).groups:
            yield Figure(
                "contours",
                "The measured contours by speaker. A thick line is a speaker's median contour.",
                Plot.CONTOURS,
                contours,
            )
        tokens = partial(measured.sheet, measured.corpus.recording_key())
        yield Attachment("landmarks.csv", "Every token, measured or not", tokens)
    if project.alignment:
        yield from _alignment(project.alignment)
    if (result := project.contour_fit) is None:
        return
    fit = result.value
    yield Heading("The model")
    yield from (Paragraph(said, True) for said in cautions_on(project, Step.CONTOUR_MODEL))
    yield from _estimates(fit)
    tested = project.tested_targets
    if tested:
        yield Paragraph(summaries.targets_sentence(fit, tested.value))
    if (compared := tested.value if tested else Targets(fit.models)).models:
        caption = "The constraint model against its rivals. ΔAIC above zero favours the full model."
        yield ReportTable("targets", caption, tables.targets(compared), compared.sheet())
    yield Heading("Diagnostics")
    yield from _diagnostics(fit)
    yield Attachment("rises.csv", "The tokens that were fitted", fit.rises.sheet)


def _alignment(alignment: Alignment) -> Iterator[Block]:
    yield Heading("Alignment")
    yield Paragraph(f"{alignment.sentence()} In brackets are 95% intervals.")
    caption = "The contours against the syllable's duration, with the mean of the speakers' lines."
    yield Figure("alignment", caption, Plot.ALIGNMENT, alignment)
    caption = "The regressions on the syllable's duration."
    yield ReportTable("regressions", caption, alignment.lines_table(), alignment.lines_sheet())
    caption = (
        f"Means, with SDs in brackets, of {alignment.summary()} The peak delay is from the vowel "
        "onset to H. A row for all has the mean and the SD of the speakers' means."
    )
    yield ReportTable("means", caption, alignment.means_table(), alignment.means_sheet())


def _estimates(fit: ContourFit) -> Iterator[Block]:
    yield Paragraph(f"{summaries.headline(fit)} {summaries.comparison(fit)}".strip())
    if fit.leader:
        caption = f"The best model by AIC: {fit.leader.rival.name.lower()}."
        yield ReportTable("best model", caption, tables.best_estimates(fit))
    caption = "The constraint model's targets and weights. The size has a weight of 1."
    yield ReportTable("estimates", caption, tables.estimates(fit), summaries.estimates_sheet(fit))
    caption = "The contours against the syllable's duration, with the best model's lines."
    if fit.factors:
        caption += " Sizes and slopes are divided by the speaker's factor."
    yield Figure("model", caption, Plot.RISES, fit)
    if outlook := summaries.outlook(fit):
        yield Paragraph(outlook)
    if fit.groups:
        yield Paragraph(summaries.groups_sentence(fit))
        for name in PARAMETER_SETS:
            caption = f"Each group's {name}, with 95% intervals. A dashed one has no bound."
            yield Figure(f"group {name}", caption, Plot.GROUPS, (fit, name))
            caption = f"Each group's {name}, and the differences between groups."
            yield ReportTable(f"group {name}", caption, tables.groups(fit, name))


def _diagnostics(fit: ContourFit) -> Iterator[Block]:
    yield Paragraph(f"The constraint model's log-likelihood is {summaries.likelihood(fit)}.")
    caption = (
        "The constraint model's errors, beside those of linear regressions on the three durations."
    )
    yield ReportTable("errors", caption, tables.errors(fit))
    yield ReportTable("covariance", "The covariance of the errors.", tables.covariance(fit))
    yield Figure("residuals", "Observed less fitted values, against duration.", Plot.RESIDUALS, fit)
    caption = "The points that the annealing tried under the first estimate of Σ, and the best."
    yield Figure("search", caption, Plot.SEARCH, fit.estimation.search)
