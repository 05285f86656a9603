from dataclasses import replace

from core.project.ratings_actions import fit_model, with_responses
from core.project.state import Project, Step, StepState
from core.ratings.exports.responses import Request, Responses
from tests.making import ratings_frame, table_of


def opened():
    table = table_of(ratings_frame())
    columns = "participant", "item", "rating", None, None, None
    read = len(table), (), (), ()
    responses = Responses(Request(()), table, "a table", None, *columns, None, *read)
    return with_responses(Project(), responses)


def test_a_step_needs_attention_and_cannot_be_fitted_while_its_input_is_faulty():
    assert Project().state(Step.RATINGS) is StepState.EMPTY
    assert opened().state(Step.RATINGS) is StepState.READY
    faulty = opened().with_roles(high=50)
    assert faulty.state(Step.RATINGS) is StepState.NEEDS_ATTENTION
    assert fit_model(faulty) is None


def test_a_result_is_out_of_date_just_while_its_inputs_differ():
    project = opened()
    action = fit_model(project)
    fitted = action.apply(project, "a fit")
    changed = fitted.with_roles(predictors=())
    assert not action.is_wanted(changed)
    assert changed.state(Step.RATINGS_MODEL) is StepState.OUT_OF_DATE
    assert changed.result(Step.RATINGS_MODEL).value == "a fit"
    undone = changed.with_roles(predictors=project.ratings.roles.predictors)
    assert not undone.is_out_of_date(Step.RATINGS_MODEL)
    assert action.is_wanted(replace(project, contour_settings=None))
