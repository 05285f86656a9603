"""Every page of the window, in the side bar's order."""

from collections.abc import Callable
from dataclasses import dataclass

from core.project import step_states
from core.project.state import Project
from core.project.steps import Step, StepState

START_HELP = "window.md"


@dataclass(frozen=True)
class PageEntry:
    step: Step
    study: str
    name: str
    """In the side bar, under its study."""
    title: str
    help: str
    """Its place in the manual."""
    state: Callable[[Project], StepState]
    opens: Step | None
    """The step that takes a file dropped on this page. None goes by the file's contents."""
    widget: str
    """Named and not imported, so that the start page need not wait for it."""


_ENTRIES = (
    PageEntry(
        Step.STIMULI,
        study="Wordlikeness",
        name="Stimuli",
        title="Stimuli",
        help="stimuli.md",
        state=step_states.stimuli,
        opens=Step.STIMULI,
        widget="gui.wordlikeness.stimuli_page:StimuliPage",
    ),
    PageEntry(
        Step.RATINGS,
        study="Wordlikeness",
        name="Ratings",
        title="Ratings",
        help="wordlikeness.md#ratings",
        state=step_states.ratings,
        opens=Step.RATINGS,
        widget="gui.wordlikeness.ratings_page:RatingsPage",
    ),
    PageEntry(
        Step.RATINGS_MODEL,
        study="Wordlikeness",
        name="Model",
        title="Model of the ratings",
        help="wordlikeness.md#model",
        state=step_states.ratings_model,
        opens=Step.RATINGS,
        widget="gui.wordlikeness.model_page:RatingsModelPage",
    ),
    PageEntry(
        Step.MULTIVERSE,
        study="Wordlikeness",
        name="Multiverse",
        title="Multiverse",
        help="multiverse.md",
        state=step_states.multiverse,
        opens=Step.RATINGS,
        widget="gui.wordlikeness.multiverse_page:MultiversePage",
    ),
    PageEntry(
        Step.RECORDINGS,
        study="Contours",
        name="Recordings",
        title="Recordings",
        help="contours.md#recordings",
        state=step_states.recordings,
        opens=Step.RECORDINGS,
        widget="gui.contours.recordings_page:RecordingsPage",
    ),
    PageEntry(
        Step.LANDMARKS,
        study="Contours",
        name="Landmarks",
        title="Landmarks",
        help="contours.md#landmarks",
        state=step_states.landmarks,
        opens=Step.RECORDINGS,
        widget="gui.contours.landmarks_page:LandmarksPage",
    ),
    PageEntry(
        Step.TONES,
        study="Contours",
        name="Tones",
        title="Tones",
        help="tones.md",
        state=step_states.tones,
        opens=Step.TONES,
        widget="gui.contours.tones_page:TonesPage",
    ),
    PageEntry(
        Step.ALIGNMENT,
        study="Contours",
        name="Alignment",
        title="Alignment",
        help="contours.md#alignment",
        state=step_states.alignment,
        opens=Step.RECORDINGS,
        widget="gui.contours.alignment_page:AlignmentPage",
    ),
    PageEntry(
        Step.CONTOUR_MODEL,
        study="Contours",
        name="Model",
        title="Model of the contours",
        help="contours.md#model",
        state=step_states.contour_model,
        opens=Step.RECORDINGS,
        widget="gui.contours.model_page:ContourModelPage",
    ),
    PageEntry(
        Step.EXPLORE,
        study="Contours",
        name="Explore",
        title="Explore",
        help="contours.md#explore",
        state=step_states.always_ready,
        opens=Step.RECORDINGS,
        widget="gui.contours.explore_page:ExplorePage",
    ),
    PageEntry(
        Step.REPORT,
        study="Both",
        name="Report",
        title="Report",
        help="report.md#the-report",
        state=step_states.report,
        opens=None,
        widget="gui.report_page:ReportPage",
    ),
)
PAGES = {entry.step: entry for entry in _ENTRIES}
