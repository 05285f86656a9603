"""What study would settle the constraint model, by simulation from the data's own errors."""

import numpy as np

from core.arrays import Floats
from core.contours.description.rises import Rises
from core.contours.model.constraints import predict
from core.contours.model.estimates import SUPPLEMENT, Optimum, StudyDesign
from core.contours.model.estimation import open_ends_of
from core.contours.model.likelihood import Sample, settle
from core.contours.model.parameter_ranges import ranges_from_data
from core.progress import Progress, Update, unreported

_TOKENS = (200, 400, 800, 1600)
_RATIOS = (2.5, 4.0)
"""Of the long syllables to the short ones: the 95th percentile over the 5th."""
_STUDIES = 5
_MOST_FAILURES = 1


def what_would_settle(
    rises: Rises, optimum: Optimum, seed: int, progress: Progress
) -> tuple[StudyDesign, ...]:
    """The user's own design, and the smallest that settles it, unless that is theirs."""
    random = np.random.default_rng(seed)
    own_ratio = np.divide(*np.quantile(rises.durations_ms[0], [0.95, 0.05]))
    ratios = [own_ratio, *(ratio for ratio in _RATIOS if ratio > 1.2 * own_ratio)]
    own_tokens = min(len(rises), _TOKENS[-1])
    sizes = [own_tokens, *(size for size in _TOKENS if size > 1.3 * own_tokens)]
    plans = [(tokens, ratio) for tokens in sizes for ratio in ratios]
    tried: list[StudyDesign] = []
    for tokens, ratio in plans:
        progress(Update(len(tried) / len(plans)))
        durations_ms = _stretched(rises.durations_ms, np.log(ratio) / max(np.log(own_ratio), 0.01))
        failures = 0
        for _ in range(_STUDIES):
            drawn = durations_ms.take(random.integers(len(rises), size=tokens), 1)
            failures += not _is_settled(*_simulated(rises, optimum, drawn, random))
            if failures > _MOST_FAILURES:
                break
        short_ms, long_ms = np.quantile(durations_ms[0], [0.05, 0.95]).tolist()
        tried.append(StudyDesign(tokens, short_ms, long_ms, failures <= _MOST_FAILURES))
        if tried[-1].settles:
            break
    return (tried[0], tried[-1]) if len(tried) > 1 else (tried[0],)


def _stretched(durations_ms: Floats, power: float) -> Floats:
    """About the median, with each token keeping its proportions."""
    return durations_ms * np.clip(
        (durations_ms[0] / np.median(durations_ms[0])) ** (power - 1), 0.2, 5
    )


def _simulated(
    rises: Rises, optimum: Optimum, durations_ms: Floats, random: np.random.Generator
) -> tuple[Rises, Floats]:
    """With the supplement's parameters, brought to the size of the user's rises."""
    scale = np.median(rises.observed[2]) / np.median(
        predict(np.array(SUPPLEMENT), rises.durations_ms)[2]
    )
    truth = np.array(SUPPLEMENT) * scale ** np.array([0, 0, 1, 1, 0, 2, 2])
    errors = np.linalg.cholesky(optimum.covariance) @ random.standard_normal(durations_ms.shape)
    speaker = np.zeros(durations_ms.shape[1], dtype=np.int64)
    return Rises("", durations_ms, predict(truth, durations_ms) + errors, speaker, ("",)), truth


def _is_settled(rises: Rises, truth: Floats) -> bool:
    sample = Sample(rises.durations_ms, rises.observed, rises.speaker)
    _, limits = ranges_from_data(rises)
    optimum = settle(sample, (truth, np.ones(1)), limits)
    return not open_ends_of(sample, optimum, limits, unreported)[1].any()
