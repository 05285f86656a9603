"""Log-probabilities: the six models of a tonal syllable, and unigrams and bigrams."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Indices
from core.phonology.lexicons.lexicon import SyllableLexicon, WordLexicon
from core.phonology.predictors.tone_regression import fit_tone_regression, tone_log_probabilities
from core.phonology.segments.forms import EMPTY, Syllable, Word
from core.phonology.settings import ScoringSettings

ONSET, NUCLEUS, CODA, TONE = range(4)
_SEGMENTS = ((ONSET, None), (NUCLEUS, ONSET), (CODA, NUCLEUS))
_TONE_GIVEN = {"lp_t_o": ONSET, "lp_t_n": NUCLEUS, "lp_t_c": CODA, "lp_t": None}


@dataclass(frozen=True)
class ProbabilityTerm:
    """One factor of a probability."""

    name: str
    working: str
    log_probability: float


class Conditional:
    """P(x | y) = (n(x, y) + α) / (n(y) + α·V). One more row and column serve for unseen values."""

    def __init__(
        self, x: Indices, y: Indices, weights: Floats, size: tuple[int, int], alpha: float
    ) -> None:
        self._values = size[0]
        self._alpha = alpha
        rows = size[0] + 1
        columns = size[1] + 1
        self._counts = np.bincount(x * columns + y, weights, rows * columns).reshape(rows, columns)
        self._totals = self._counts.sum(axis=0)
        self.log = np.log((self._counts + alpha) / (self._totals + alpha * self._values))

    def term(self, name: str, x: int, y: int) -> ProbabilityTerm:
        count = self._counts[x, y]
        total = self._totals[y]
        alpha = self._alpha
        working = f"({count:,.10g} + {alpha:g}) / ({total:,.10g} + {alpha * self._values:g})"
        return ProbabilityTerm(name, working, self.log[x, y])


class SyllableModels:
    def __init__(self, lexicon: SyllableLexicon, settings: ScoringSettings) -> None:
        self._lexicon = lexicon
        codes = lexicon.codes
        weights = lexicon.weights(settings.counts)
        sizes = [len(values) for values in lexicon.inventory]
        self._tables = {
            (slot, given): Conditional(
                codes[slot],
                _given(codes, given),
                weights,
                (sizes[slot], 1 if given is None else sizes[given]),
                settings.alpha,
            )
            for slot, given in (*_SEGMENTS, *((TONE, given) for given in _TONE_GIVEN.values()))
        }
        self._regression = fit_tone_regression(codes, sizes, weights, settings.tone_penalty)

    def scores(self, syllables: Sequence[Syllable]) -> dict[str, Floats]:
        codes = self._lexicon.encode(syllables)
        terms = {
            (slot, given): table.log[codes[slot], _given(codes, given)]
            for (slot, given), table in self._tables.items()
        }
        segments = np.sum([terms[pair] for pair in _SEGMENTS], axis=0)
        scores = {name: segments + terms[TONE, given] for name, given in _TONE_GIVEN.items()}
        return scores | {"lp_t_s": segments + self._tone_given_all(codes), "lp_no_t": segments}

    def terms(self, syllable: Syllable, model: str) -> list[ProbabilityTerm]:
        codes = self._lexicon.encode([syllable])
        shown = [value or EMPTY for value in syllable]
        tone = [(TONE, _TONE_GIVEN[model])] if model in _TONE_GIVEN else []
        terms = [
            self._tables[slot, given].term(
                f"P({shown[slot]})" if given is None else f"P({shown[slot]} | {shown[given]})",
                codes[slot, 0],
                _given(codes, given)[0],
            )
            for slot, given in (*_SEGMENTS, *tone)
        ]
        if model == "lp_t_s":
            name = f"P({shown[TONE]} | {', '.join(shown[:TONE])})"
            terms.append(
                ProbabilityTerm(name, "by logistic regression", self._tone_given_all(codes)[0])
            )
        return terms

    def _tone_given_all(self, codes: Indices) -> Floats:
        """The regression has no class for an unseen tone, which gets P(T) with a count of zero."""
        known = tone_log_probabilities(self._regression, codes)
        unseen = np.full(len(known), self._tables[TONE, None].log[-1, 0])
        return np.column_stack([known, unseen])[np.arange(len(known)), codes[TONE]]


class Ngrams:
    def __init__(self, lexicon: WordLexicon, settings: ScoringSettings) -> None:
        self._lexicon = lexicon
        size = len(lexicon.segments)
        self._edge = size
        codes, word = self._strung(lexicon.rows)
        weights = lexicon.weights(settings.counts)[word]
        inner = codes[1:] != self._edge
        segments = codes[1:][inner]
        self._unigram = Conditional(
            segments, np.zeros_like(segments), weights[inner], (size, 1), settings.alpha
        )
        self._bigram = Conditional(codes[1:], codes[:-1], weights, (size + 1,) * 2, settings.alpha)

    def scores(self, words: Sequence[Word]) -> dict[str, Floats]:
        codes, word = self._strung([self._lexicon.encode(one) for one in words])
        unigrams = self._unigram.log[np.minimum(codes[1:], self._edge), 0]
        return {
            "lp_unigram": np.bincount(word, np.where(codes[1:] == self._edge, 0, unigrams)),
            "lp_bigram": np.bincount(word, self._bigram.log[codes[1:], codes[:-1]]),
        }

    def terms(self, word: Word, model: str) -> list[ProbabilityTerm]:
        codes, _ = self._strung([self._lexicon.encode(word)])
        padded = list(zip(("#", *word, "#"), codes, strict=True))
        if model == "lp_unigram":
            return [self._unigram.term(f"P({x})", min(i, self._edge), 0) for x, i in padded[1:-1]]
        return [self._bigram.term(f"P({x} | {y})", i, j) for (y, j), (x, i) in pairwise(padded)]

    def _strung(self, rows: Sequence[str]) -> tuple[Indices, Indices]:
        """The codes of `#word#word#`, and for each after the first, the word that it belongs to.

        The edge takes the code after the segments', and an unseen segment the one after that.
        """
        mark = chr(self._edge + 1)
        text = f"{mark}{mark.join(rows)}{mark}".encode("utf-32-le")
        codes = np.frombuffer(text, "<u4").astype(np.intp)
        codes = np.where(codes < self._edge, codes, 2 * self._edge + 1 - codes)
        return codes, np.cumsum(codes[:-1] == self._edge) - 1


def _given(codes: Indices, slot: int | None) -> Indices:
    return np.zeros_like(codes[0]) if slot is None else codes[slot]
