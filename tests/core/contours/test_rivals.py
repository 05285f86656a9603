import numpy as np
import pytest
from scipy.optimize import minimize

from core.contours.model.estimates import SUPPLEMENT, ContourSettings
from core.contours.model.estimation import sample_of
from core.contours.model.fitting import fit_contours
from core.contours.model.linear_rivals import linear_rivals
from core.contours.model.rivals import Boundary
from core.contours.model.simulation import OFFSETS_MS, simulate_rises
from core.contours.model.variants import Variant
from core.contours.results import summaries
from core.progress import unreported
from tests.core.contours.test_fit import simulated
from tests.making import write_csv


def means_by_hand(variant, numbers, durations):
    syllable, onset, interval = durations
    design = np.vstack([np.ones(len(onset)), (durations - durations.mean(axis=1)[:, None]) / 100])
    if variant is Variant.FIXED_OFFSETS:
        return np.array([onset, onset + interval, 0 * syllable]) + numbers[:3, None]
    if variant is Variant.CONSTANT_SHAPE:
        middle = numbers[:4] @ design
        return np.array([middle - numbers[4], middle + numbers[4], 0 * middle + numbers[5]])
    return numbers[:12].reshape(3, 4) @ design


@pytest.mark.parametrize(
    ("place", "start"),
    [
        (0, [0, 0, 70]),
        (1, [200, 0, 0, 0, 100, 70]),
        (2, [100, 0, 0, 0, 300, 0, 0, 0, 70, 0, 0, 0]),
    ],
)
def test_each_linear_rival_reaches_the_likelihood_that_a_general_optimiser_does(place, start):
    rises = simulated([0.7, 1.4], 15, variant=Variant.FIXED_OFFSETS)
    rival = linear_rivals(sample_of(rises, pooled=False))[place]

    def misfit(numbers):
        log_factors = np.array([numbers[-1], -numbers[-1]])[rises.speaker] / 100
        levelled = np.vstack([rises.observed[:2], rises.observed[2] / np.exp(log_factors)])
        errors = levelled - means_by_hand(rival.variant, numbers, rises.durations_ms)
        spread = np.linalg.slogdet(2 * np.pi * errors @ errors.T / len(rises))[1]
        return len(rises) * (spread + 3) / 2 + log_factors.sum()

    assert rival.parameters == len(start)
    assert rival.log_likelihood == pytest.approx(-minimize(misfit, [*start, 0.0]).fun, abs=1e-3)


def test_anchored_rises_lead_with_their_offsets(pool):
    rises = simulated([0.7, 1, 1.4], 30, variant=Variant.FIXED_OFFSETS)
    fit = fit_contours(rises, ContourSettings(resamples=0), pool, unreported)
    assert fit.leader.rival.boundaries == (Boundary.VOWEL_ONSET, Boundary.NEXT_VOWEL_ONSET)
    found = [one.value for one in fit.leader.estimates]
    assert found == pytest.approx([*OFFSETS_MS, SUPPLEMENT[2]], abs=2.5)
    assert "after the next vowel onset" in summaries.headline(fit)


def test_anchored_rises_need_no_target(run, tmp_path):
    path = write_csv(tmp_path / "r.csv", simulate_rises([1.0], 40, variant=Variant.FIXED_OFFSETS))
    _, table, notes = run("fit-contours", path, "--targets")
    assert "needed" not in set(table.verdict)
    assert table.model[table.delta_aic.idxmin()] == "Fixed offsets"
    assert "does not suit these data" in notes


@pytest.mark.parametrize("truth", [Variant.FULL, Variant.NO_SLOPE, Variant.NO_START])
def test_the_model_that_made_the_data_leads(pool, truth):
    rises = simulated([0.8, 1.25], 40, variant=truth)
    fit = fit_contours(rises, ContourSettings(resamples=0), pool, unreported)
    assert (fit.leader.rival.variant if fit.leader else Variant.FULL) is truth


def test_durations_that_repeat_the_syllables_count_for_nothing():
    rises = simulated([1.0], 20)
    rises.durations_ms[1:] = [0 * rises.durations_ms[0], rises.durations_ms[0]]
    assert [one.parameters for one in linear_rivals(sample_of(rises, pooled=True))] == [3, 4, 6]


def test_an_anchor_has_no_value_unless_its_weight_has(run, reference, tmp_path):
    _, tokens, _ = run("measure", reference / "speech" / "sentences", "--tone", "2")
    tokens.to_csv(tmp_path / "r.csv", index=False)
    found = run("fit-contours", tmp_path / "r.csv", "--no-intervals")[1].set_index("term")
    assert found.estimate[["A_L", "w_L"]].isna().all()
    assert found.estimate["best_L"] == pytest.approx(
        tokens.dropna(subset="interval_ms").L_ms.mean()
    )
