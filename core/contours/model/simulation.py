"""Simulated rises with known parameters: data for the example and for tests."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.contours.model.constraints import predict_by
from core.contours.model.estimates import SUPPLEMENT
from core.contours.model.parameter_ranges import from_search_scale, on_search_scale
from core.contours.model.variants import Variant

RATES_MS = {"fast": 170, "normal": 260, "slow": 380}
ERROR_COVARIANCE = [[200, 50, -20], [50, 150, 15], [-20, 15, 50]]
OFFSETS_MS = (20, 15)
"""With fixed offsets, L follows the vowel onset and H the next by these."""
_BETWEEN_SPEAKERS = (0.04, 0.04, 0.1, 0.1, 0, 0, 0)
"""The SDs of the anchors, and of the logs of the other parameters."""


def simulate_rises(
    factors: Sequence[float] = (0.7, 0.9, 1.1, 1.45),
    tokens_a_rate: int = 50,
    parameters: Sequence[float] = SUPPLEMENT,
    seed: int = 1,
    variant: Variant = Variant.FULL,
    speakers_differ: bool = False,
) -> list[list[str]]:
    """Rows of a table of measurements, headers first, with a speaker for each factor."""
    random = np.random.default_rng(seed)
    rows = [["speaker", "rate", "syllable_ms", "vowel_onset_ms", "interval_ms"]]
    rows[0] += ["L_ms", "H_ms", "M_hz"]
    for speaker, factor in enumerate(factors, start=1):
        own = np.array(parameters)
        if speakers_differ:
            own = from_search_scale(random.normal(on_search_scale(own), _BETWEEN_SPEAKERS))
        for rate, typical_ms in RATES_MS.items():
            syllable = typical_ms * random.lognormal(0, 0.14, tokens_a_rate)
            onset = syllable * random.uniform(0.18, 0.4, tokens_a_rate)
            durations = np.array([syllable, onset, syllable * random.lognormal(0, 0.1, len(onset))])
            errors = random.multivariate_normal(np.zeros(3), ERROR_COVARIANCE, len(onset)).T
            measured = _expected(variant, own, durations) + errors
            measured[2] *= factor
            for numbers in np.vstack([durations, measured]).T:
                rows.append([f"S{speaker}", rate, *(f"{number:.1f}" for number in numbers)])
    return rows


def _expected(variant: Variant, parameters: Floats, durations_ms: Floats) -> Floats:
    if variant is not Variant.FIXED_OFFSETS:
        return predict_by(int(variant), parameters, durations_ms)
    _, onset, interval = durations_ms
    low_ms, high_ms = OFFSETS_MS
    return np.array(
        [onset + low_ms, onset + interval + high_ms, np.full(len(onset), parameters[2])]
    )
