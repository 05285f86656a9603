"""What a reader must know before trusting a report."""

from core.contours import findings
from core.project.state import Project, Step
from core.ratings.multiverse import LACKS_EFFECTS

_RESULTS = {
    Step.RATINGS_MODEL: "The model of the ratings is",
    Step.MULTIVERSE: "The multiverse is",
    Step.LANDMARKS: "The measurements are",
    Step.CONTOUR_MODEL: "The model of the contours is",
}


def cautions(project: Project) -> list[str]:
    example = "This is an example. Its data are simulated, and say nothing of any language."
    return [example] * project.is_example + [
        said for step in _RESULTS for said in cautions_on(project, step)
    ]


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
    if step is Step.RATINGS_MODEL and (misfit := result.value.replication.caution()):
        said.append(misfit)
    if step is Step.MULTIVERSE and not result.value.is_sound:
        fits = result.value.fits.values()
        said.append(
            f"Of the multiverse's {len(result.value.grid.cells)} models, {len(fits)} are fitted, "
            f"and {sum(not fit.converged for fit in fits) or 'none'} of those FAILED the "
            "convergence checks.".replace("none of those FAILED", "all of those passed")
        )
    if step is Step.CONTOUR_MODEL:
        said += findings.warnings(result.value)
    return said
