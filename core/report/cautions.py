"""What a reader must know before trusting a report."""

from core.contours.results import summaries
from core.project.state import Project
from core.project.steps import Step
from core.ratings.multiverse.grid import LACKS_EFFECTS

_RESULTS = {
    Step.RATINGS_MODEL: "The model of the ratings is",
    Step.MULTIVERSE: "The multiverse is",
    Step.LANDMARKS: "The measurements are",
    Step.CONTOUR_MODEL: "The model of the contours is",
}


def cautions(project: Project) -> list[str]:
    said = []
    if project.is_example:
        said.append("This is an example. Its data are simulated, and say nothing of any language.")
    for step in _RESULTS:
        said += cautions_on(project, step)
    return said


def cautions_on(project: Project, step: Step) -> list[str]:
    if (result := project.result(step)) is None:
        return []
    said = []
    if step is Step.MULTIVERSE and result.value.lacks_effects:
        said.append(LACKS_EFFECTS)
    elif project.is_out_of_date(step):
        said.append(
            f"{_RESULTS[step]} out of date: the data or the settings have changed since. What is "
            "reported is the earlier result."
        )
    if step is Step.RATINGS_MODEL and not result.value.fit.converged:
        said.append(result.value.fit.verdict())
    if step is Step.RATINGS_MODEL and (misfit := result.value.predictive_check.caution()):
        said.append(misfit)
    if step is Step.MULTIVERSE and not result.value.is_sound:
        fits = result.value.fits.values()
        failed = sum(not fit.converged for fit in fits)
        outcome = f"{failed} of those FAILED" if failed else "all of those passed"
        said.append(
            f"Of the multiverse's {len(result.value.grid.cells)} models, {len(fits)} are fitted, "
            f"and {outcome} the convergence checks."
        )
    if step is Step.CONTOUR_MODEL:
        said += summaries.warnings(result.value)
    return said
