import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import multivariate_normal

from core.contours.model.constraints import predict
from core.contours.model.estimates import SUPPLEMENT
from core.contours.model.levenberg_marquardt import misfit


def log_uniform(low, high):
    return st.floats(np.log(low), np.log(high)).map(np.exp)


PARAMETERS = st.tuples(
    st.floats(0, 1.2),
    st.floats(0, 1.2),
    log_uniform(10, 300),
    log_uniform(0.02, 5),
    log_uniform(10, 1e7),
    log_uniform(1e-4, 100),
    log_uniform(1e-4, 100),
).map(np.array)


def cost(rise, parameters, durations):
    """The four constraints, as they are defined."""
    low, high, size = rise
    syllable, onset, interval = durations
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    timing = w_l * (low - a_l * syllable) ** 2 + w_h * (high - onset - a_h * interval) ** 2
    return timing + (size - t_m) ** 2 + w_s * (size / (high - low) - t_s) ** 2


@pytest.mark.parametrize(
    ("syllable", "expected"),
    [
        (150, [43.44, 178.70, 59.40]),
        (200, [80.41, 229.72, 63.58]),
        (300, [151.28, 332.94, 71.26]),
        (400, [216.87, 438.15, 77.64]),
    ],
)
def test_predictions_match_the_check_values(syllable, expected):
    durations = np.array([[syllable], [0.3 * syllable], [syllable]])
    np.testing.assert_allclose(predict(np.array(SUPPLEMENT), durations)[:, 0], expected, atol=0.005)


@settings(max_examples=400)
@given(PARAMETERS, st.integers(0, 999))
@example(np.array([0.5, 0.8, 100, 0.2, 400, 1, 1]), 0)  # two local minima
def test_no_rise_on_a_fine_grid_costs_less_than_the_prediction(parameters, seed):
    durations = np.random.default_rng(seed).uniform([[60], [0], [60]], [[600], [60], [600]], (3, 6))
    a_l, a_h, t_m, t_s, w_s, w_h, w_l = parameters
    d = np.geomspace(1e-6, 20_000, 40_000)
    for token, rise in zip(durations.T, predict(parameters, durations).T, strict=True):
        # For a given duration the cost is a parabola in L and another in M.
        low = (w_l * a_l * token[0] + w_h * (token[1] + a_h * token[2] - d)) / (w_l + w_h)
        size = (t_m + w_s * t_s / d) / (1 + w_s / d**2)
        costs = cost((low, low + d, size), parameters, token)
        if rise[1] == rise[0]:
            assert costs.argmin() < 5000, "only a vanishing rise may be predicted as none"
        else:
            assert cost(rise, parameters, token) <= costs.min() * (1 + 1e-6) + 1e-9


def test_a_search_over_all_of_l_h_and_m_ends_at_the_prediction():
    random = np.random.default_rng(1)
    for _ in range(20):
        parameters = np.array(SUPPLEMENT) * random.lognormal(0, 0.2, 7)
        token = random.uniform([150, 30, 150], [400, 100, 400])
        options = {"xatol": 1e-6, "fatol": 1e-10, "maxfev": 5000}
        found = minimize(cost, [50, 300, 60], (parameters, token), "Nelder-Mead", options=options)
        np.testing.assert_allclose(predict(parameters, token[:, None])[:, 0], found.x, atol=1e-3)


@given(st.integers(0, 9999))
def test_the_misfit_is_a_normal_likelihood(seed):
    random = np.random.default_rng(seed)
    logs = np.r_[np.log(SUPPLEMENT), 0, 0] + random.normal(0, 0.3, 9)
    durations = random.uniform([[150], [30], [150]], [[400], [100], [400]], (3, 12))
    observed = random.normal([[120], [300], [60]], 20, (3, 12))
    speaker = np.arange(12) % 2
    sigma = np.cov(random.normal(0, 20, (3, 10)))

    def by_scipy(logs):
        total = 0
        predicted = predict(np.exp(logs[:7]), durations)
        for token in range(12):
            scale = np.array([1, 1, np.exp(logs[7 + speaker[token]])])
            spread = sigma * np.outer(scale, scale)
            total -= multivariate_normal.logpdf(
                observed[:, token], predicted[:, token] * scale, spread
            )
        return total - 6 * np.linalg.slogdet(2 * np.pi * sigma)[1]

    def ours(logs):
        values = np.exp(logs)
        return misfit(values[:7], values[7:], np.linalg.inv(sigma), durations, observed, speaker)

    assert ours(logs) == pytest.approx(by_scipy(logs))
