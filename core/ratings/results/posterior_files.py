"""A fit's draws, for R's posterior package and for ArviZ."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.arrays import Floats, Indices
from core.ratings.results.estimates import RatingsFit
from core.ratings.results.ranking import checks
from core.saving import replacing
from core.tables.output import Sheet


def save_draws(fit: RatingsFit, path: Path) -> None:
    if path.suffix.lower() != ".nc":
        draws_sheet(fit).save(path)
        return
    import h5netcdf  # slow to load, and seldom needed

    terms = _aligned(fit)
    sizes = dict(zip(("chain", "draw"), terms["divergent__"].shape, strict=True))
    groups = {"sample_stats": {"diverging": terms.pop("divergent__")}, "posterior": terms}
    with replacing(path) as file, h5netcdf.File(file, "w") as root:
        for title, variables in groups.items():
            group = root.create_group(title)
            group.dimensions = sizes
            group.attrs["checks"] = checks(fit.converged)
            for name, size in sizes.items():
                group.create_variable(name, (name,), data=np.arange(size))
            for name, values in variables.items():
                # In this format a slash would start a group.
                group.create_variable(name.replace("/", "∕"), tuple(sizes), data=values)


def draws_sheet(fit: RatingsFit) -> Sheet:
    terms = _aligned(fit)
    chain, step = np.array(np.indices(terms["divergent__"].shape)) + 1
    columns: Sequence[Floats | Indices] = (chain, step, np.arange(step.size) + 1, *terms.values())
    rows = zip(*(one.ravel().tolist() for one in columns), strict=True)
    return Sheet([".chain", ".iteration", ".draw", *terms], list(rows))


def _aligned(fit: RatingsFit) -> dict[str, Floats]:
    """The parts are independent, so their draws can be paired. Longer chains are thinned."""
    length = min(part.sampling.draws for part in fit.parts)
    terms = dict[str, Floats]()
    diverged = []
    for part in fit.parts:
        kept = np.arange(length) * part.sampling.draws // length
        terms |= {term.name: term.draws[:, kept] for term in part.terms}
        diverged.append(np.logical_or.reduceat(part.draws.diverged, kept, axis=1))
    return terms | {"divergent__": 1.0 * np.any(diverged, axis=0)}
