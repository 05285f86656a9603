"""Simulation-based calibration (Talts et al. 2018) of the whole ratings fit.

Each study is drawn from the priors and fitted as a user's would be. If the sampler is right, the
true value's rank among the posterior draws is uniform. The paper's priors would draw studies in
which every rating is at an end, so these are narrower.
"""

from collections import defaultdict
from functools import partial

import numpy as np
from scipy import stats
from scipy.special import expit

from core.arrays import Floats
from core.pool import InProcess, Pool
from core.progress import Progress, unreported
from core.ratings.data.trials import Factor, Trials
from core.ratings.model.design import build_design
from core.ratings.model.families.zoib import FORM_PARTS, ZoibPart, end_chances
from core.ratings.model.family import Part
from core.ratings.model.priors import Priors
from core.ratings.model.settings import RatingsSettings, ZoibForm
from core.ratings.results.fitting import fit_ratings, prepare

STUDIES = 240
_PARTICIPANTS = 8
_ITEMS = 12
_PRIORS = Priors(
    slope=0.3, mean_intercept=0.4, chance_intercept=0.5, spread=0.3, phi_shape=8, phi_rate=1
)
_DRAWS = 199
_BINS = 10


def compare() -> None:
    with Pool() as pool:
        prepare(pool, unreported)
        studies = pool.run_all([partial(_study, seed) for seed in range(STUDIES)])
    ranks = defaultdict(list)
    for _, found in studies:
        for name, rank in found.items():
            ranks[name].append(rank)
    print(f"{sum(passed for passed, _ in studies)} of {STUDIES} fits passed their checks.")
    chances = {}
    for name, own in ranks.items():
        counts = np.bincount(np.array(own) * _BINS // (_DRAWS + 1), minlength=_BINS)
        chances[name] = stats.chisquare(counts).pvalue
        print(f"{name:52} p = {chances[name]:.3f}  {counts}")
    pooled = np.concatenate(list(ranks.values()))
    print(f"Least p of {len(chances)}: {min(chances.values()):.3f}.", end=" ")
    print(f"Central 95% intervals cover {np.mean((pooled >= 5) & (pooled < 195)):.1%}.")


def _study(seed: int, progress: Progress) -> tuple[bool, dict[str, int]]:
    random = np.random.default_rng(seed)
    form = ZoibForm.ZERO_FIRST
    person, item = np.divmod(np.arange(_PARTICIPANTS * _ITEMS), _ITEMS)
    x = np.linspace(-2.5, 2.5, _ITEMS)[item]
    truth = {"phi": random.gamma(_PRIORS.phi_shape, 1 / _PRIORS.phi_rate)}

    def chance(part: Part) -> Floats:
        if part is ZoibPart.BETA:
            intercept = _PRIORS.mean_intercept * random.standard_t(3)
        else:
            intercept = random.logistic(0, _PRIORS.chance_intercept)
        slope = random.normal(0, _PRIORS.slope)
        r = random.uniform(-1, 1)
        item_sd, *sds = np.abs(_PRIORS.spread * random.standard_t(3, 3))
        own = random.multivariate_normal(
            [0, 0], np.outer(sds, sds) * [[1, r], [r, 1]], _PARTICIPANTS
        )
        names = [
            "b_{0}Intercept",
            "b_{0}x",
            "sd_item__{0}Intercept",
            "sd_participant__{0}Intercept",
        ]
        names += ["sd_participant__{0}x", "cor_participant__{0}Intercept__{0}x"]
        values = intercept, slope, item_sd, *sds, r
        truth.update({n.format(part.prefix): v for n, v in zip(names, values, strict=True)})
        by_item = random.normal(0, item_sd, _ITEMS)
        return expit(intercept + own[person, 0] + (slope + own[person, 1]) * x + by_item[item])

    mean, *ends = map(chance, FORM_PARTS[form])
    bottom, top = end_chances(form, *ends)
    between = random.beta(mean * truth["phi"], (1 - mean) * truth["phi"]).clip(1e-300, 1 - 1e-16)
    lot = random.random(len(x))
    y = np.where(lot < bottom, 0, np.where(lot < bottom + top, 1, between))
    people, items = (Factor(tuple(map(str, np.unique(c))), c) for c in (person, item))
    design = build_design(Trials("simulated", people, items, y, 0, 1, {"x": x}, ()))
    fit = fit_ratings(design, RatingsSettings(form, seed, _PRIORS), InProcess(), progress)
    terms = (term for part in fit.parts for term in part.terms)
    spaced = {t.name: t.draws.ravel()[:: t.draws.size // _DRAWS][:_DRAWS] for t in terms}
    return fit.converged, {name: int(np.sum(own < truth[name])) for name, own in spaced.items()}
