import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from benchmarks.coverage import like_dialects_differ
from core.contours.description.rises_table import rises_of_table
from core.contours.model import estimation
from core.contours.model.constraints import predict, predict_by
from core.contours.model.costs import best_rise
from core.contours.model.estimates import SUPPLEMENT, ContourSettings
from core.contours.model.fitting import fit_contours
from core.contours.model.parameter_ranges import SUPPLEMENTS
from core.contours.model.rivals import Rival
from core.contours.model.simulation import simulate_rises
from core.contours.model.variants import REDUCED, Variant
from core.contours.results import summaries
from core.contours.results.targets import Targets, weigh_targets
from core.progress import unreported
from tests.core.contours.test_constraints import PARAMETERS, cost
from tests.core.contours.test_fit import simulated
from tests.making import frame_of, table_of, write_csv

TOKEN = np.array([[300.0], [80], [280]])


@pytest.mark.parametrize(
    ("variant", "weights"),
    [
        (Variant.NO_SLOPE, [1e-9, 1, 1]),
        (Variant.NO_SIZE, [1e7, 1e7, 1e7]),
        (Variant.NO_START, [1, 1, 1e-8]),
        (Variant.NO_END, [1, 1e-8, 1]),
    ],
)
def test_each_simpler_model_is_a_limit_of_the_full_one(variant, weights):
    parameters = np.array(SUPPLEMENT)
    limit = predict(parameters * [1, 1, 1, 1, *weights], TOKEN)
    np.testing.assert_allclose(predict_by(int(variant), parameters, TOKEN), limit, atol=0.01)


def test_the_rival_minimises_a_cost_with_a_duration_in_place_of_the_slope():
    parameters = np.array(SUPPLEMENT)

    def rival_cost(rise):
        others = cost(rise, parameters * [1, 1, 1, 1, 0, 1, 1], TOKEN[:, 0])
        return others + 0.37**2 * (rise[1] - rise[0] - 75 / 0.37) ** 2

    found = minimize(rival_cost, [100, 300, 60], tol=1e-10).x
    np.testing.assert_allclose(
        predict_by(int(Variant.DURATION), parameters, TOKEN)[:, 0], found, atol=1e-3
    )


@pytest.mark.parametrize("absent", [Variant.FULL, *REDUCED])
def test_a_target_is_needed_unless_the_data_come_from_a_model_without_it(pool, absent):
    fit = fit_contours(
        simulated([0.8, 1.25], 40, variant=absent), ContourSettings(resamples=0), pool, unreported
    )
    targets = weigh_targets(fit, pool, unreported)
    spare = [one.variant for one in targets.models[1:5] if targets.verdict(one) != "needed"]
    if absent in (Variant.NO_START, Variant.NO_END):  # then the rise has a constant shape
        assert spare == [Variant.NO_SLOPE, Variant.NO_START, Variant.NO_END]
    else:
        assert spare == ([absent] if absent else [])
    assert ("about as well by" in targets.sentence()) == bool(absent)
    if not absent:
        assert {targets.verdict(one) for one in targets.models[5:]} == {"worse"}
        assert targets.aic_gap(targets.models[1]) == pytest.approx(
            2 * (fit.estimation.optimum.log_likelihood - targets.models[1].log_likelihood) - 8
        )


def two_dialects(factors, study=0):
    late = [SUPPLEMENT[0], 0.9, *SUPPLEMENT[2:]]
    frames = [
        frame_of(simulate_rises(factors, 120 // len(factors), truth, seed)).assign(dialect=name)
        for seed, (name, truth) in enumerate(
            {"north": SUPPLEMENT, "south": late}.items(), 2 * study
        )
    ]
    return pd.concat(frames, ignore_index=True)


def test_batch_compares_conditions_with_intervals_on_the_differences(run, tmp_path):
    frame = two_dialects([0.8, 1.25])
    path = write_csv(tmp_path / "rises.csv", [list(frame), *frame.to_numpy()])
    _, table, notes = run("fit-contours", path, "--by", "Dialect")
    gaps = table.query("group == 'south − north'").set_index("term")
    assert 0 < gaps.low["A_H"] < gaps.estimate["A_H"] < gaps.high["A_H"]
    assert gaps.estimate["A_L"] == pytest.approx(
        np.diff(table.query("term == 'A_L' and group in ('north', 'south')").estimate)[0]
    )
    assert re.search("in south, [^.]*A_H is higher", notes)
    assert "only by “speaker”, “rate” and “dialect”" in run("fit-contours", path, "--by", "x")[2]


def test_intervals_on_a_difference_cover_the_true_one(pool):
    studies = [rises_of_table(table_of(two_dialects([0.8, 1.25], study))) for study in range(20)]
    settings = ContourSettings(resamples=200, by="dialect")
    fits = [fit_contours(one, settings, pool, unreported) for one in studies]
    for place, truth in enumerate([0, 0.9 - SUPPLEMENT[1]]):
        gaps = [fit.differences["south"][place] for fit in fits]
        assert sum(gap.low < truth < gap.high for gap in gaps) >= 17  # as 98% of sets of 20 would
    assert np.mean([gap.value for gap in gaps]) == pytest.approx(truth, abs=0.005)


def test_conditions_of_the_same_speakers_are_resampled_in_pairs(pool):
    rises = rises_of_table(table_of(two_dialects(np.geomspace(0.5, 2, 8))))
    fit = fit_contours(rises, ContourSettings(resamples=200, by="dialect"), pool, unreported)
    north, south = (np.log(group.refits[:, 2]) for group in fit.groups.values())
    assert np.corrcoef(north, south)[0, 1] > 0.6


def test_the_linear_models_are_least_squares_on_the_three_durations(pool):
    rises = simulated([1.0], 40)
    fit = fit_contours(rises, ContourSettings(resamples=0), pool, unreported)
    design = np.c_[np.ones(len(rises)), rises.durations_ms.T]
    squares = np.linalg.lstsq(design, rises.observed.T)[1]
    assert summaries.agreement(fit, linear=True)[0] == pytest.approx(np.sqrt(squares / len(rises)))


def test_the_supplements_search_stays_in_its_ranges(monkeypatch):
    monkeypatch.setattr(estimation, "SUPPLEMENTS_STEPS", 300)
    usual, wide = (simulated([factor], 100) for factor in (1.0, 2.0))
    ours, theirs = (
        estimation.estimate(usual, ContourSettings(as_supplement=s), unreported)
        for s in (False, True)
    )
    np.testing.assert_allclose(theirs.optimum.parameters, ours.optimum.parameters, rtol=1e-3)
    held = estimation.estimate(wide, ContourSettings(as_supplement=True), unreported)
    assert SUPPLEMENTS.reached(held.optimum.parameters).any()
    assert held.open_ends[1, 2]


@given(PARAMETERS, st.floats(80, 500))
def test_the_explored_rise_costs_what_the_fitted_one_does(parameters, syllable_ms):
    token = np.array([1, 0.3, 1]) * syllable_ms
    rise = best_rise(parameters, syllable_ms)
    fitted = predict(parameters, token[:, None])[:, 0]
    assert rise.costs.sum() == pytest.approx(
        cost((rise.L_ms, rise.H_ms, rise.M_hz), parameters, token)
    )
    assert (
        abs(rise.H_ms - rise.L_ms - (fitted[1] - fitted[0]))
        < 1 + parameters[2] / parameters[3] / 2000
    )


@pytest.mark.parametrize(
    ("close_rival", "needed"),
    [
        ({}, list(REDUCED)),
        ({Variant.DURATION: -101}, list(REDUCED[1:])),
        ({Variant.FIXED_OFFSETS: -104}, list(REDUCED[1:])),
        ({Variant.CONSTANT_SHAPE: -101}, [Variant.NO_SIZE]),
        ({Variant.UNRESTRICTED: -91}, list(REDUCED)),
        ({Variant.UNRESTRICTED: -89}, []),
    ],
)
def test_a_target_is_not_needed_where_a_rival_without_it_does_as_well(close_rival, needed):
    heights = dict.fromkeys(Variant, -150) | {Variant.FULL: -100} | close_rival
    targets = Targets(
        tuple(
            Rival(
                variant,
                height,
                0.005 if variant in REDUCED else np.nan,
                durations=() if variant is Variant.FIXED_OFFSETS else (0, 1, 2),
            )
            for variant, height in heights.items()
        )
    )
    assert [one.variant for one in targets.models if targets.verdict(one) == "needed"] == needed


def test_like_dialects_of_three_speakers_are_seldom_called_different(pool):
    differ = pool.run_all([partial(like_dialects_differ, 5 * study) for study in range(10)])
    assert sum(differ) <= 1
