"""One part's leave-one-item-out, PSIS-LOO and WAIC, from its draws."""

import numpy as np

from core.arrays import Floats, Indices
from core.compile_cache import njit
from core.progress import Progress, Update, within
from core.ratings.model.design import Design
from core.ratings.model.draws import Draws, thinned
from core.ratings.model.elpd import Elpd
from core.ratings.model.family import Part
from core.ratings.model.kernel_maths import KERNEL
from core.ratings.model.linear_predictors import blocks, sampled_rows
from core.ratings.model.regression import Regression, regression
from core.ratings.sampler.densities import row_densities
from core.ratings.sampler.psis import log_mean_exp, psis_loo

_WIDE_SD = 1.2


def part_elpd(design: Design, part: Part, draws: Draws, progress: Progress) -> Elpd:
    by_item = item_log_likelihoods(regression(design, part), draws, within(progress, 0, 0.5, ""))
    loo, rating_k, waic = np.zeros((3, len(design.trials.y)), np.float32)
    used, outcome = part.outcome(design.trials.y)
    y = np.zeros(len(used))
    rows = sampled_rows(design)
    distribution = part.distribution(design.trials)
    auxiliary = np.concatenate(list(thinned(draws.auxiliary))).T
    y[used] = outcome
    for block in blocks(design, [draws], rows[used[rows]], within(progress, 0.5, 1, "")):
        logs = distribution.log_densities(block.eta()[0], y[block.rows, None], auxiliary)
        loo[block.rows], rating_k[block.rows] = psis_loo(logs)
        waic[block.rows] = log_mean_exp(logs) - logs.var(axis=1, ddof=1)
    return Elpd(*psis_loo(by_item), loo, rating_k, waic)


def item_log_likelihoods(data: Regression, draws: Draws, progress: Progress) -> Floats:
    """(items, draws): of all an item's ratings together, with its own effect integrated out."""
    order = np.argsort(data.item, kind="stable")
    person = np.repeat(np.arange(data.participants, dtype=np.uint32), np.diff(data.starts))[order]
    starts = np.r_[0, np.bincount(data.item, minlength=data.items).cumsum()]
    rows = data.kernel, person, data.columns.take(order, 1), data.response.take(order, 1), starts
    # A rare answer's integrand is skewed, more so as σ grows.
    usual = _quadrature(data.distribution.quadrature_nodes)
    fine = _quadrature(51)
    parameters = [
        np.concatenate(list(values)).astype(float)
        for values in (
            thinned(draws.coefficients),
            draws.by_participant,
            draws.by_item,
            thinned(draws.item_sd),
            thinned(draws.auxiliary),
        )
    ]
    logs = np.empty((len(parameters[0]), data.items))
    for draw, values in enumerate(zip(*parameters, strict=True)):
        progress(Update(draw / len(logs)))
        logs[draw] = integrated(*values, *rows, *(fine if values[3].sum() > _WIDE_SD else usual))
    return logs.T


def _quadrature(count: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    return nodes, np.log(weights) + nodes**2 / 2 - np.log(2 * np.pi) / 2


@njit(cache=True, **KERNEL)
def integrated(
    coefficients: Floats,
    by_participant: Floats,
    by_item: Floats,
    item_sd: Floats,
    auxiliary: Floats,
    kernel: int,
    person: Indices,
    columns: Floats,
    response: Floats,
    starts: Indices,
    nodes: Floats,
    log_weights: Floats,
) -> Floats:
    """Gauss–Hermite quadrature, centred by one Newton step from the effect that was drawn."""
    eta = np.zeros(len(person))
    for k in range(len(coefficients)):
        for row in range(len(person)):
            own = by_participant[k, person[row]] if k < len(by_participant) else 0.0
            eta[row] += (coefficients[k] + own) * columns[k, row]
    logs = np.zeros(len(by_item))
    terms = np.empty(len(nodes))
    for item in range(len(by_item)):
        base = eta[starts[item] : starts[item + 1]]
        y = np.ascontiguousarray(response[:, starts[item] : starts[item + 1]])
        if len(item_sd) == 0 or len(base) == 0:
            logs[item] = row_densities(kernel, base, y, auxiliary)[0]
            continue
        sd = item_sd[0]
        drawn = by_item[item]
        reach = min(sd, 1.0)
        below = row_densities(kernel, base + (drawn - reach), y, auxiliary)[1].sum()
        above = row_densities(kernel, base + (drawn + reach), y, auxiliary)[1].sum()
        variance = 1 / (max(below - above, 0.0) / (2 * reach) + 1 / sd**2)
        centre = drawn + variance * ((below + above) / 2 - drawn / sd**2)
        for node in range(len(nodes)):
            effect = centre + np.sqrt(variance) * nodes[node]
            likelihood = row_densities(kernel, base + effect, y, auxiliary)[0]
            terms[node] = log_weights[node] + likelihood - (effect / sd) ** 2 / 2
        top = terms.max()
        logs[item] = top + np.log(np.exp(terms - top).sum() * np.sqrt(variance) / sd)
    return logs
