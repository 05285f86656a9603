"""The chart of the tones in a report, and how it was made."""

from collections.abc import Iterator
from functools import partial

from core.contours.description.spread import SPEAKERS_TO_RESAMPLE
from core.contours.tones.chart import Chart, headline
from core.contours.tones.comparison import RESAMPLES
from core.contours.tones.tracks import Scale
from core.project.state import Project
from core.report.document import Attachment, Block, Figure, Heading, Paragraph, Plot, ReportTable

_SCALES = {
    Scale.HERTZ: "",
    Scale.SEMITONES: "F0 was put in semitones from each speaker's geometric mean. ",
    Scale.Z: "Log F0 was made a z-score within each speaker. ",
    Scale.CHAO: "",
}


def methods(project: Project) -> Iterator[Paragraph]:
    if not isinstance(chart := project.tone_chart, Chart):
        return
    tracks = chart.tracks
    source = "a table of F0 by time" if project.f0_table else "the tracked F0"
    yield Paragraph(
        f"The shapes of the tones were interpolated linearly from {source}. There were "
        f"{' '.join([tracks.summary(), *tracks.notes])} "
        f"{_SCALES[chart.scale]}Chao's levels are T = 5 (log f − log low) / (log high − log low), "
        "where low and high are the extremes of the speaker's mean tone curves. A suggested value "
        "rounds the mean T up at the start, at any turn of half a level or more, and at the end. "
        f"{chart.bands_sentence()} They are t intervals at each step."
    )
    if difference := project.tone_difference:
        critical = "a Bonferroni correction over the steps"
        if min(difference.speakers, default=0) >= SPEAKERS_TO_RESAMPLE:
            critical = (
                f"the largest standardised deviation in each of {RESAMPLES:,} resamples of the "
                f"speakers, or from {critical} where that is narrower"
            )
        yield Paragraph(f"The band of the difference between two curves is from {critical}.")


def results(project: Project) -> Iterator[Block]:
    if not isinstance(chart := project.tone_chart, Chart):
        return
    yield Heading("The tones")
    yield Paragraph(headline(chart.tracks))
    caption = f"Each tone's mean F0. {chart.bands_sentence()} {chart.limit_sentence()}"
    yield Figure("tones", caption.strip(), Plot.TONES, chart)
    caption = "The tones, with the Chao values that their mean curves suggest."
    yield ReportTable("tones", caption, chart.table())
    if difference := project.tone_difference:
        yield Paragraph(difference.sentence())
        caption = f"{difference.title}, with a simultaneous 95% band."
        yield Figure("tone difference", caption, Plot.TONE_DIFFERENCE, difference)
        yield Attachment("tone-difference.csv", "The difference at each step", difference.sheet)
    yield Attachment("tone-curves.csv", "The mean curves", chart.sheet)
    key = (
        project.reviewed.corpus.recording_key()
        if project.reviewed and not project.f0_table
        else None
    )
    yield Attachment(
        "tracks.csv", "Every token's F0 at each step", partial(chart.tracks.long_sheet, key)
    )
