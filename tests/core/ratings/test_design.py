import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.ratings.data.roles import Predictor, propose_roles
from core.ratings.model.contrasts import contrasts
from tests.making import design_of, ratings_frame, table_of


@pytest.fixture
def frame():
    return ratings_frame()


def with_cell(frame, column, row, value):
    changed = frame.astype({column: object})
    changed.loc[row, column] = value
    return changed


def test_ratings_are_scaled_by_the_stated_ends_not_the_observed_ones(frame):
    inside = frame[frame.rating.between(10, 90)]
    np.testing.assert_allclose(design_of(inside).trials.y, inside.rating / 100)


@pytest.mark.parametrize(
    ("sd", "column_sd"), [(1, 1), (0.999, 0.999), (10, 10), (0.2, 2.5), (1e-9, 2.5), (400, 2.5)]
)
def test_a_predictor_keeps_its_units_only_where_the_prior_suits_them(frame, sd, column_sd):
    column = design_of(
        frame.assign(x=7 * sd + frame.logprob / frame.logprob.std() * sd), "x"
    ).columns[1]
    assert column.mean() == pytest.approx(0, abs=1e-9)
    assert column.std(ddof=1) == pytest.approx(column_sd)


def test_factors_are_treatment_coded_and_only_what_varies_within_people_gets_their_slopes(frame):
    frame["group"] = np.where(frame.participant < "P007", "young", "old")
    frame["tone"] = [(2, 10, 1)[int(item[4:]) % 3] for item in frame.item]
    design = design_of(frame, "group", "tone")
    assert [(s.name, s.by_participant, s.prior_sd) for s in design.slopes] == [
        ("tone2", True, 2.5),
        ("tone10", True, 2.5),
        ("groupyoung", False, 2.5),
    ]
    assert design.participant_terms == 3
    np.testing.assert_array_equal(design.columns[2], frame.tone == 10)


def test_rows_without_a_rating_or_a_predictor_are_left_out_and_counted(frame):
    trials = design_of(
        with_cell(with_cell(frame, "rating", 3, "NA"), "logprob", 8, ""), "logprob"
    ).trials
    assert len(trials.y) == len(frame) - 2
    assert tuple(trials.note_texts()) == (
        "Left out for having no rating: 1 row (first: row 5).",
        "Left out for having no “logprob”: 1 row (first: row 10).",
    )


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("rating", "good", "row 6, column “rating”: “good” is not a number"),
        ("rating", 101, "row 6, column “rating”: “101” lies beyond the scale of 0 to 100"),
        ("logprob", "-3..2", r"row 6, column “logprob”: “-3\.\.2” is not a number"),
        ("participant", "", "row 6, column “participant”: the empty cell leaves a rating"),
    ],
)
def test_a_bad_cell_is_named_by_file_row_and_value(frame, column, value, message):
    with pytest.raises(InputError, match=rf"study\.csv, {message}"):
        design_of(with_cell(frame, column, 4, value), "logprob")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(x=[f"({-n})" for n in f.logprob]), "row 2.*is not a number"),
        (lambda f: f.assign(x=f.neighbours, rating=f.rating / 100), "only from 0 to 1"),
        (lambda f: pd.concat([f, f]).assign(x=lambda g: g.neighbours), "row 29.*copied rows"),
        (lambda f: f.assign(x=["Word", "none", *["word", "none"] * 143]), "row 2.*“Word” differs"),
        (lambda f: f.assign(x=1), "“x” is the same in every row"),
        (lambda f: f.assign(x=2 * f.logprob + 1), "“logprob” and “x” hold the same information"),
        (lambda f: f.assign(x=f.neighbours)[:10], "10 usable ratings"),
        (lambda f: f.assign(x=f.neighbours, rating=50), "Every rating"),
        (lambda f: f.assign(x=f.participant + f.item), "288 levels"),
    ],
)
def test_what_cannot_be_modelled_is_refused(frame, change, message):
    with pytest.raises(InputError, match=message):
        design_of(change(frame), "logprob", "x")


def test_a_second_hearing_of_the_items_is_kept_and_noted(frame):
    trials = design_of(pd.concat([frame, ratings_frame(seed=2)])).trials
    assert tuple(trials.note_texts()) == (
        "Kept: 288 ratings of an item that the participant had rated before.",
    )


def test_usual_headers_are_proposed_and_an_unusual_scale_is_left_to_the_user(frame):
    named = frame.rename(columns={"participant": "Subject", "item": "Word", "rating": "Response"})
    roles = propose_roles(table_of(named.assign(rt=1)))
    assert (roles.participant, roles.item, roles.rating) == ("Subject", "Word", "Response")
    assert (roles.low, roles.high) == (0, 100)
    assert roles.predictors == (Predictor("logprob", False), Predictor("neighbours", False))
    assert propose_roles(table_of(frame[frame.rating < 90])).high is None


def test_an_effect_does_not_take_a_count_below_zero():
    frame = ratings_frame()
    frame["nn"] = 9 * (frame.logprob > frame.logprob.quantile(0.8))
    usual, count = contrasts(design_of(frame, "logprob", "nn"))
    (_, up), (_, down) = usual.moves
    assert up[0, 1] == pytest.approx(-down[0, 1])
    (_, up), (_, down) = count.moves
    assert (down[0, 2], up[0, 2]) == pytest.approx((0, frame.nn.std()), rel=0.03)
