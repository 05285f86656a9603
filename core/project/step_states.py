"""The state that each step of a project is in, apart from any work under way on it."""

from collections.abc import Callable
from typing import Any

from core.contours.results.summaries import warnings
from core.errors import InputError
from core.project.state import MeasuredTable, Project, Recordings
from core.project.steps import Step, StepState


def stimuli(project: Project) -> StepState:
    if not project.stimuli.rows:
        return StepState.EMPTY
    if not project.stimuli.scored_list.is_done:
        return StepState.RUNNING
    return _ready_unless(project.stimuli.scored_list.problems)


def ratings(project: Project) -> StepState:
    if project.study is None:
        return StepState.EMPTY
    return _ready_unless(isinstance(project.study.design, InputError))


def ratings_model(project: Project) -> StepState:
    return _of_result(project, Step.RATINGS_MODEL, lambda model: not model.fit.converged)


def multiverse(project: Project) -> StepState:
    return _of_result(project, Step.MULTIVERSE, lambda found: not found.is_sound)


def recordings(project: Project) -> StepState:
    if project.word_list:
        return StepState.NEEDS_ATTENTION
    if project.contours is None:
        return StepState.EMPTY
    if isinstance(project.contours, Recordings):
        source = project.contours
        is_unsettled = isinstance(source.settled, InputError)
        return _ready_unless(source.corpus.problems or source.missing or is_unsettled)
    return _ready_unless(isinstance(project.rises, InputError))


def landmarks(project: Project) -> StepState:
    return _of_result(project, Step.LANDMARKS, lambda _: isinstance(project.rises, InputError))


def tones(project: Project) -> StepState:
    if project.f0_table:
        return _ready_unless(isinstance(project.tone_chart, InputError))
    return _of_result(project, Step.LANDMARKS, lambda _: False)


def alignment(project: Project) -> StepState:
    if isinstance(project.contours, MeasuredTable):
        return StepState.EMPTY if isinstance(project.rises, InputError) else StepState.READY
    return _of_result(project, Step.LANDMARKS, lambda _: False)


def contour_model(project: Project) -> StepState:
    return _of_result(project, Step.CONTOUR_MODEL, warnings)


def always_ready(project: Project) -> StepState:
    return StepState.READY


def report(project: Project) -> StepState:
    contours = project.reviewed or project.f0_table or project.alignment or project.contour_fit
    if project.stimuli.rows or project.ratings or contours:
        return StepState.READY
    return StepState.EMPTY


def _of_result(project: Project, step: Step, fault_in: Callable[[Any], object]) -> StepState:
    result = project.result(step)
    if result is None:
        return StepState.EMPTY
    if project.is_out_of_date(step):
        return StepState.OUT_OF_DATE
    return _ready_unless(fault_in(result.value))


def _ready_unless(fault: object) -> StepState:
    return StepState.NEEDS_ATTENTION if fault else StepState.READY
