"""Simulated rises with known parameters: data for the example and for tests."""

from collections.abc import Sequence

import numpy as np

from core.contours.model.constraints import predict_by
from core.contours.model.estimates import SUPPLEMENT
from core.contours.model.variants import Variant

RATES_MS = {"fast": 170, "normal": 260, "slow": 380}
ERROR_COVARIANCE = [[200, 50, -20], [50, 150, 15], [-20, 15, 50]]


def simulate_rises(
    factors: Sequence[float] = (0.7, 0.9, 1.1, 1.45),
    tokens_a_rate: int = 50,
    parameters: Sequence[float] = SUPPLEMENT,
    seed: int = 1,
    variant: Variant = Variant.FULL,
) -> list[list[str]]:
    """Rows of a table of measurements, headers first, with a speaker for each factor."""
    random = np.random.default_rng(seed)
    rows = [["speaker", "rate", "syllable_ms", "vowel_onset_ms", "interval_ms"]]
    rows[0] += ["L_ms", "H_ms", "M_hz"]
    for speaker, factor in enumerate(factors, start=1):
        for rate, typical_ms in RATES_MS.items():
            syllable = typical_ms * random.lognormal(0, 0.14, tokens_a_rate)
            onset = syllable * random.uniform(0.18, 0.4, tokens_a_rate)
            durations = np.array([syllable, onset, syllable * random.lognormal(0, 0.1, len(onset))])
            errors = random.multivariate_normal(np.zeros(3), ERROR_COVARIANCE, len(onset)).T
            measured = (predict_by(int(variant), np.array(parameters), durations) + errors) * [
                [1],
                [1],
                [factor],
            ]
            for numbers in np.vstack([durations, measured]).T:
                rows.append([f"S{speaker}", rate, *(f"{number:.1f}" for number in numbers)])
    return rows
