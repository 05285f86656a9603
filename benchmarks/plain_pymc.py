"""The ZOIB as a coder would write it: the baseline for every fit of ratings."""

import numpy as np

from core.ratings.model.design import Design
from core.ratings.model.families.zoib import FORM_PARTS, ZoibPart
from core.ratings.model.settings import ZoibForm


def least_ess(design: Design, form: ZoibForm) -> float:
    """One joint model, non-centred, with PyMC's own distributions and nutpie's defaults."""
    import nutpie
    import pymc as pm
    from arviz_stats.base import array_stats

    trials = design.trials
    terms = design.participant_terms
    with pm.Model() as model:
        for part in FORM_PARTS[form]:
            rows, outcome = part.outcome(trials.y)
            x = design.columns[:, rows]
            if part is ZoibPart.BETA:
                intercept = pm.StudentT(f"{part}_intercept", nu=3, mu=0, sigma=2.5)
            else:
                intercept = pm.Logistic(f"{part}_intercept", 0, 1)
            slopes = pm.Normal(f"{part}_slopes", 0, [slope.prior_sd for slope in design.slopes])
            spread = pm.HalfStudentT.dist(nu=3, sigma=2.5, shape=terms)
            root, _, _ = pm.LKJCholeskyCov(f"{part}_people", n=terms, eta=1, sd_dist=spread)
            people = root @ pm.Normal(f"z_{part}", shape=(terms, len(trials.participants.levels)))
            item_sd = pm.HalfStudentT(f"{part}_item_sd", nu=3, sigma=2.5)
            items = item_sd * pm.Normal(f"z_{part}_items", shape=len(trials.items.levels))
            eta = intercept + slopes @ x[1:] + items[trials.items.codes[rows]]
            eta += (people[:, trials.participants.codes[rows]] * x[:terms]).sum(axis=0)
            if part is ZoibPart.BETA:
                mu = pm.math.sigmoid(eta)
                phi = pm.Gamma("phi", 0.01, 0.01)
                pm.Beta(part.value, mu * phi, (1 - mu) * phi, observed=outcome)
            else:
                pm.Bernoulli(part.value, logit_p=eta, observed=outcome)
    trace = nutpie.sample(nutpie.compile_pymc_model(model), chains=4, seed=1, progress_bar=False)
    below, beside = np.tril_indices(terms, -1)
    reported = [
        draws.values[..., below, beside] if name.endswith("corr") else draws.values
        for name, draws in trace.posterior.data_vars.items()
        if name.endswith(("intercept", "slopes", "item_sd", "stds", "corr", "phi"))
    ]
    return min(float(np.min(array_stats.ess(draws, 0, 1))) for draws in reported)
