from dataclasses import replace

from core.project import step_states
from core.project.ratings_actions import fit_model, with_responses
from core.project.state import Project
from core.project.steps import Step, StepState
from core.ratings.data.notes import Excluded
from core.ratings.importers.responses import Request, Responses
from tests.making import ratings_frame, table_of


def opened():
    table = table_of(ratings_frame())
    columns = "participant", "item", "rating", None, None, None
    read = len(table), (), (), ()
    responses = Responses(Request(()), table, "a table", None, *columns, None, *read)
    return with_responses(Project(), responses)


def test_a_step_needs_attention_and_cannot_be_fitted_while_its_input_is_faulty():
    assert step_states.ratings(Project()) is StepState.EMPTY
    assert step_states.ratings(opened()) is StepState.READY
    faulty = opened().with_roles(high=50)
    assert step_states.ratings(faulty) is StepState.NEEDS_ATTENTION
    assert fit_model(faulty) is None


def test_a_result_is_out_of_date_just_while_its_inputs_differ():
    project = opened()
    action = fit_model(project)
    fitted = action.apply(project, "a fit")
    changed = fitted.with_roles(predictors=())
    assert not action.is_wanted(changed)
    assert step_states.ratings_model(changed) is StepState.OUT_OF_DATE
    assert changed.result(Step.RATINGS_MODEL).value == "a fit"
    undone = changed.with_roles(predictors=project.ratings.roles.predictors)
    assert not undone.is_out_of_date(Step.RATINGS_MODEL)
    assert action.is_wanted(replace(project, contour_settings=None))


def test_rewording_a_note_outdates_no_result(monkeypatch):
    def with_a_note():
        project = opened().with_exclusions(rows=frozenset({3}))
        return project.study.design.trials.note_texts(), project.revision(Step.RATINGS_MODEL)

    words, revision = with_a_note()
    monkeypatch.setattr(Excluded, "text", lambda note: "Other words.")
    other_words, other_revision = with_a_note()
    assert other_words != words
    assert other_revision == revision
