from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.contours.description.rises_table import rises_of_table
from core.contours.description.spread import t_quantile
from core.contours.model.estimates import SUPPLEMENT, ContourSettings
from core.contours.model.estimation import estimate
from core.contours.model.fitting import fit_contours
from core.contours.model.simulation import simulate_rises
from core.contours.results import summaries
from core.pool import Pool
from core.progress import unreported
from core.tables.reader import read_table, tabulate

OPTIMUM = np.array([0.5554, 0.8194, 76.68, 0.3573, 31486, 0.600, 0.2314])


def simulated(*arguments, **options):
    return rises_of_table(tabulate("rises.csv", simulate_rises(*arguments, **options)))


def with_m_times(rises, factor):
    return replace(rises, observed=rises.observed * [[1], [1], [factor]])


def scaling(factor):
    return np.array([1, 1, factor, factor, 1, factor**2, factor**2])


@pytest.mark.parametrize("factor", [1, 2.5, 0.4])
def test_twenty_seeds_reach_the_reference_optimum_whatever_the_pitch_range(reference, factor):
    rises = rises_of_table(read_table(reference / "contours" / "rises_720.csv"))
    for seed in range(20):
        found = estimate(
            with_m_times(rises, factor), ContourSettings(pooled=True, seed=seed), unreported
        )
        assert found.optimum.log_likelihood == pytest.approx(
            -8260.68 - 720 * np.log(factor), abs=0.005
        )
        np.testing.assert_allclose(found.optimum.parameters, OPTIMUM * scaling(factor), rtol=5e-4)
        assert found.optimum.settled
        assert not found.open_ends.any()


def test_other_seeds_and_another_pitch_range_reach_the_same_optimum():
    rises = simulated([1.0], 100)
    first = estimate(rises, ContourSettings(), unreported).optimum
    second = estimate(with_m_times(rises, 3), ContourSettings(seed=2), unreported).optimum
    np.testing.assert_allclose(second.parameters, first.parameters * scaling(3), rtol=1e-3)


def test_an_estimate_beyond_the_first_range_is_reached():
    truth = np.array([0.9, 0.5, 90, 0.5, 30000, 0.02, 0.02])
    found = estimate(simulated([1.0], 300, truth), ContourSettings(), unreported)
    np.testing.assert_allclose(found.optimum.parameters[:2], truth[:2], atol=0.1)


def test_speakers_ranges_and_the_targets_are_recovered_within_their_intervals(pool):
    factors = np.array([0.625, 1.0, 1.6])
    fit = fit_contours(simulated(factors, 80), ContourSettings(), pool, unreported)
    np.testing.assert_allclose([f.value for f in fit.factors], factors, rtol=0.02)
    for found, truth in zip(fit.estimates, SUPPLEMENT, strict=True):
        assert found.low < found.value < found.high
        assert abs(found.value - truth) < found.high - found.low
    assert summaries.agreement(fit)[0][:2] == pytest.approx(np.sqrt([200, 150]), rel=0.1)


def test_three_speakers_give_a_jackknife_of_fits_without_each(pool):
    rises = simulated([0.7, 1.0, 1.4], 60, speakers_differ=True)
    anchor = fit_contours(rises, ContourSettings(), pool, unreported).estimates[1]
    parts = (rises.take(np.flatnonzero(rises.speaker != one)) for one in range(3))
    refits = [estimate(part, ContourSettings(), unreported).optimum.parameters[1] for part in parts]
    half = stats.t.ppf(0.975, 2) * np.sqrt(2 * np.var(refits))
    assert (anchor.low, anchor.high) == pytest.approx(
        (anchor.value - half, anchor.value + half), abs=1e-3
    )


def test_two_speakers_describe_only_themselves(pool):
    fit = fit_contours(simulated([0.8, 1.25], 40), ContourSettings(resamples=50), pool, unreported)
    assert summaries.headline(fit).startswith("In these 2 speakers, the contour aims")
    assert "describe these 2 speakers only" in summaries.notes(fit)[-1]


@given(st.floats(1, 6000), st.floats(1e-3, 0.5))
def test_the_quantile_of_t_is_scipys(freedom, alpha):
    assert t_quantile(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=1e-3)


def test_eight_speakers_are_resampled_as_speakers(pool):
    fit = fit_contours(
        simulated(np.geomspace(0.6, 1.6, 8), 20), ContourSettings(resamples=100), pool, unreported
    )
    assert "of the speakers" in summaries.notes(fit)[-1]
    size = fit.estimates[2]
    assert size.high / size.low > 1.4, "the spread of voices must show in the size's interval"


def test_a_parameter_that_the_data_do_not_pin_down_gets_no_value(pool):
    no_slope = [*SUPPLEMENT[:4], 1e-3, *SUPPLEMENT[5:]]
    fit = fit_contours(
        simulated([1.0], 40, no_slope), ContourSettings(resamples=0), pool, unreported
    )
    rows = {row[0]: row for row in summaries.estimates_sheet(fit).rows}
    assert np.isnan(rows["w_S"][1])
    assert rows["w_S"][-1].startswith("not pinned down")
    assert "w_S" in summaries.warnings(replace(fit, leader=None))[0]


def test_an_unsettled_fit_names_a_study_that_would_settle_it(pool):
    rises = simulated([1.0], 40)
    one_rate = rises.divided("rate")["normal"]
    fit = fit_contours(one_rate, ContourSettings(resamples=20), pool, unreported)
    own, advised = fit.outlook
    assert (own.tokens, own.settles, advised.settles) == (40, False, True)
    assert advised.long_ms / advised.short_ms > 1.2 * own.long_ms / own.short_ms
    assert f"{advised.tokens} tokens" in summaries.outlook(fit)


def test_the_same_seed_gives_the_same_numbers_on_any_number_of_cores(pool):
    rises = simulated([1.0], 40)

    def table(on, seed):
        fit = fit_contours(rises, ContourSettings(resamples=30, seed=seed), on, unreported)
        return summaries.estimates_sheet(fit).as_text()

    with Pool(1) as single:
        assert table(single, 4) == table(pool, 4) != table(pool, 5)
