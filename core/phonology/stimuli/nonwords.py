"""Designing a list of nonwords: balanced, well spread, and with its predictors untangled."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.errors import InputError
from core.phonology.lexicons.lexicon import SyllableLexicon
from core.phonology.predictors.scoring import LexicalStatus, SyllableScorer
from core.phonology.segments.forms import EMPTY, SLOTS, Form, Syllable
from core.phonology.settings import ScoringSettings
from core.phonology.stimuli.score_cache import scorer_for
from core.phonology.stimuli.summaries import correlations
from core.predictor_names import title
from core.progress import Progress, Update, unreported
from core.wording import counted, listed, rounded

MOST_NONWORDS = 5_000
_MOST_CANDIDATES = 40_000
_RIVALS = 2_000
"""Candidates that are weighed for one place in the list."""
_BANDS = 8
_BALANCE = 300.0
_SPREAD = 1.0
_UNTANGLING = 1.0
_VARIETY = 0.1
"""What each aim weighs in the search. Variety evens out the slots that need no balance."""


@dataclass(frozen=True)
class ListSpecification:
    size: int = 288
    balanced: frozenset[str] = frozenset({"tone"})
    spread: str | None = "lp_t"
    probability: str = "lp_t"
    densities: tuple[str, ...] = ("nn", "gnm_c")
    """To be uncorrelated with `probability`."""
    left_out: frozenset[tuple[str, str]] | None = None
    """Slots and their values. None is the language's marginal sounds."""
    tonal_gaps: bool = True
    indistinct: bool = False
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Nonwords:
    specification: ListSpecification
    syllables: tuple[Syllable, ...]
    scores: Floats
    candidate_scores: Floats
    counts: dict[str, dict[str, int]]
    """For each slot, how often each value that could be used was."""

    def column(self, predictor: str) -> Floats:
        return self.scores[:, _place(predictor)]

    def achieved(self) -> list[str]:
        specification = self.specification
        pool = self.candidate_scores
        lines = [
            f"{counted(len(self.syllables), 'nonword')}, chosen from {len(pool):,} with seed "
            f"{specification.seed}."
        ]
        for slot in (slot for slot in SLOTS if slot in specification.balanced):
            low = min(self.counts[slot].values())
            high = max(self.counts[slot].values())
            times = f"{low} to {high}" if high > low else str(low)
            lines.append(f"Each {slot} occurs {times} {'time' if high == 1 else 'times'}.")
        if specification.spread:
            ours = self.column(specification.spread)
            all_ = pool[:, _place(specification.spread)]
            lines.append(
                f"{title(specification.spread)} runs from {rounded(ours.min())} to "
                f"{rounded(ours.max())}, of a possible {rounded(all_.min())} to "
                f"{rounded(all_.max())}."
            )
        for density in specification.densities if len(self.syllables) > 2 else ():
            pair = _place(specification.probability), _place(density)
            names = listed([title(name) for name in (specification.probability, density)])
            ours_r, all_r = (_r_text(correlations(s)[pair]) for s in (self.scores, pool))
            lines.append(
                f"{names} correlate at r = {ours_r}, against {all_r} among all candidates."
            )
        return lines


def left_out(
    specification: ListSpecification, lexicon: SyllableLexicon
) -> frozenset[tuple[str, str]]:
    return lexicon.language.marginal if specification.left_out is None else specification.left_out


def design_nonwords(
    lexicon: SyllableLexicon,
    settings: ScoringSettings,
    specification: ListSpecification,
    taken: Collection[Form] = (),
    progress: Progress = unreported,
) -> Nonwords:
    scorer = scorer_for(lexicon, settings)
    random = np.random.default_rng(specification.seed)
    assert isinstance(scorer, SyllableScorer)
    candidates = _candidates(scorer, specification, taken, random)
    if len(candidates) < specification.size:
        raise InputError(
            f"These choices leave {counted(len(candidates), 'possible nonword')}, and "
            f"{specification.size:,} were asked for. Ask for fewer, or allow more sounds."
        )
    scores = scorer.scores(candidates)
    codes = scorer.lexicon.encode(candidates)
    weights = [_BALANCE if slot in specification.balanced else _VARIETY for slot in SLOTS]
    if specification.spread:
        values = scores[:, _place(specification.spread)]
        edges = np.linspace(values.min(), values.max(), _BANDS + 1)[1:-1]
        codes = np.vstack([codes, np.digitize(values, edges)])
        weights = [*weights, _SPREAD]
    pairs = scores[
        :, [_place(name) for name in (specification.probability, *specification.densities)]
    ]
    chosen = _search(codes, np.array(weights), pairs, specification.size, random, progress)
    syllables = tuple(candidates[place] for place in chosen)
    counts = {}
    for place, slot in enumerate(SLOTS):
        used = Counter(one[place] for one in syllables)
        possible = {c[place] for c in candidates}
        inventory = scorer.lexicon.inventory[place]
        counts[slot] = {value or EMPTY: used[value] for value in inventory if value in possible}
    return Nonwords(specification, syllables, scores[chosen], scores, counts)


def _candidates(
    scorer: SyllableScorer,
    specification: ListSpecification,
    taken: Collection[Form],
    random: np.random.Generator,
) -> Sequence[Syllable]:
    """The syllable space, or a random part of a very large one, less all that is unwanted."""
    lexicon = scorer.lexicon
    unused = left_out(specification, scorer.lexicon)
    slots = [
        np.array([value for value in values if (slot, value) not in unused], dtype=object)
        for slot, values in zip(SLOTS, lexicon.inventory, strict=True)
    ]
    shape = [len(values) for values in slots]
    if not math.prod(shape):
        return []
    drawn = random.choice(math.prod(shape), min(math.prod(shape), _MOST_CANDIDATES), False)
    space = map(
        Syllable,
        *(s[i] for s, i in zip(slots, np.unravel_index(drawn, shape), strict=True)),
        strict=True,
    )
    wanted = {
        LexicalStatus.SEGMENTAL_GAP,
        *([LexicalStatus.TONAL_GAP] if specification.tonal_gaps else []),
    }
    unreal = (one for one in space if scorer.status(one) in wanted and one not in taken)
    return [
        one
        for one in unreal
        if one.segments and (specification.indistinct or scorer.heard_as(one) == one)
    ]


def _search(
    codes: Indices,
    weights: Floats,
    pairs: Floats,
    size: int,
    random: np.random.Generator,
    progress: Progress,
) -> Indices:
    """Takes each item out in turn and puts back the best of it and its rivals.

    The cost is the weighted sum of squared counts, which is least where they are even, plus the
    squared correlations of the first column of `pairs` with the others. The candidates come in
    random order, so the first `size` are a random start and any run of them a random sample.
    """
    total = codes.shape[1]
    codes = codes + np.arange(len(codes))[:, None] * (codes.max() + 1)
    z = ((pairs - pairs.mean(axis=0)) / np.maximum(pairs.std(axis=0), 1e-12)).T
    moments = np.vstack([z, z * z[0], z**2])
    chosen = np.arange(size)
    is_chosen = np.arange(total) < size
    counts = np.bincount(codes[:, chosen].ravel(), minlength=codes.max() + 1)
    sums = moments[:, chosen].sum(axis=1)
    steps = max(5 * size, 2_500)
    for step in range(steps):
        if not step % 100:
            progress(Update(step / steps))
        leaving = chosen[step % size]
        is_chosen[leaving] = False
        counts[codes[:, leaving]] -= 1
        sums -= moments[:, leaving]
        rivals = np.append(
            leaving, (random.integers(total) + np.arange(min(_RIVALS, total))) % total
        )
        means, products, squares = np.split((sums[:, None] + moments.take(rivals, 1)) / size, 3)
        variances = np.maximum(squares - means**2, 1e-12)
        tangle = (products[1:] - means[0] * means[1:]) ** 2 / (variances[0] * variances[1:])
        cost = weights @ counts[codes.take(rivals, 1)] + _UNTANGLING * size**2 * tangle.sum(axis=0)
        coming = chosen[step % size] = rivals[np.where(is_chosen[rivals], np.inf, cost).argmin()]
        is_chosen[coming] = True
        counts[codes[:, coming]] += 1
        sums += moments[:, coming]
    return random.permutation(chosen)


def _place(predictor: str) -> int:
    return SyllableScorer.predictors.index(predictor)


def _r_text(r: float) -> str:
    return "undefined" if np.isnan(r) else f"{r:z.2f}".replace("-", "−")
