"""One part's leave-one-item-out, PSIS-LOO and WAIC, from its draws."""

import numpy as np
from scipy.special import betaln, expit, log_expit

from core.arrays import Floats, Indices
from core.machine_code import njit
from core.progress import Progress, Update, within
from core.ratings.comparison import Accuracy
from core.ratings.design import Design
from core.ratings.draws import Draws, thinned
from core.ratings.fitted import blocks, sampled_rows
from core.ratings.parts import Part, Regression, regression
from core.ratings.sampler.densities import KERNEL, row_densities
from core.ratings.sampler.smoothing import left_out, log_mean_exp

_WIDE_SD = 1.2


def part_accuracy(design: Design, part: Part, draws: Draws, progress: Progress) -> Accuracy:
    by_item = item_log_likelihoods(regression(design, part), draws, within(progress, 0, 0.5, ""))
    loo, rating_k, waic = np.zeros((3, len(design.trials.y)), np.float32)
    used, outcome = part.outcome(design.trials.y)
    y, rows = np.zeros(len(used)), sampled_rows(design)
    steps, auxiliary = design.trials.steps, np.concatenate(list(thinned(draws.auxiliary))).T
    y[used] = steps.codes(outcome) if steps else outcome
    for block in blocks(design, [draws], rows[used[rows]], within(progress, 0.5, 1, "")):
        logs = _row_logs(part, block.eta()[0], y[block.rows, None], auxiliary)
        loo[block.rows], rating_k[block.rows] = left_out(logs)
        waic[block.rows] = log_mean_exp(logs) - logs.var(axis=1, ddof=1)
    return Accuracy(*left_out(by_item), loo, rating_k, waic)


def _row_logs(part: Part, eta: Floats, y: Floats, auxiliary: Floats) -> Floats:
    """(rows, draws)"""
    if part is Part.BETA:
        a, b = expit(eta) * auxiliary, expit(-eta) * auxiliary
        return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - betaln(a, b)
    if part is Part.ORDINAL:
        edges = np.pad(auxiliary, ((1, 1), (0, 0)), constant_values=((-np.inf, np.inf), (0, 0)))
        lower, upper = (edges[y[:, 0].astype(int) + side] for side in (0, 1))
        return log_expit(upper - eta) + log_expit(eta - lower) + np.log(-np.expm1(lower - upper))
    signed = eta * (2 * y - 1).astype(np.float32)
    return np.minimum(signed, 0) - np.log1p(np.exp(-np.abs(signed)))  # SciPy's is not vectorised


def item_log_likelihoods(data: Regression, draws: Draws, progress: Progress) -> Floats:
    """(items, draws): of all an item's ratings together, with its own effect integrated out."""
    order = np.argsort(data.item, kind="stable")
    person = np.repeat(np.arange(data.participants, dtype=np.uint32), np.diff(data.starts))[order]
    starts = np.r_[0, np.bincount(data.item, minlength=data.items).cumsum()]
    rows = person, data.columns.take(order, 1), data.response.take(order, 1), starts
    # The beta part's integrand is near to normal. A rare answer's is skewed, more so as σ grows.
    usual, fine = _quadrature(5 if data.is_beta else 9), _quadrature(51)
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
    logs, terms = np.zeros(len(by_item)), np.empty(len(nodes))
    for item in range(len(by_item)):
        base = eta[starts[item] : starts[item + 1]]
        y = np.ascontiguousarray(response[:, starts[item] : starts[item + 1]])
        if len(item_sd) == 0 or len(base) == 0:
            logs[item] = row_densities(base, y, auxiliary)[0]
            continue
        sd, drawn = item_sd[0], by_item[item]
        reach = min(sd, 1.0)
        below = row_densities(base + (drawn - reach), y, auxiliary)[1].sum()
        above = row_densities(base + (drawn + reach), y, auxiliary)[1].sum()
        variance = 1 / (max(below - above, 0.0) / (2 * reach) + 1 / sd**2)
        centre = drawn + variance * ((below + above) / 2 - drawn / sd**2)
        for node in range(len(nodes)):
            effect = centre + np.sqrt(variance) * nodes[node]
            likelihood = row_densities(base + effect, y, auxiliary)[0]
            terms[node] = log_weights[node] + likelihood - (effect / sd) ** 2 / 2
        top = terms.max()
        logs[item] = top + np.log(np.exp(terms - top).sum() * np.sqrt(variance) / sd)
    return logs
