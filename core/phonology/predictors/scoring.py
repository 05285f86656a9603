"""Every predictor of wordlikeness, for one lexicon under one choice of settings."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import cast

import numpy as np

from core.arrays import Floats
from core.phonology.lexicons.lexicon import SyllableLexicon, WordLexicon
from core.phonology.predictors.neighbourhood import (
    Neighbour,
    Similarity,
    SyllableNeighbours,
    WordNeighbours,
)
from core.phonology.predictors.probability import Ngrams, ProbabilityTerm, SyllableModels
from core.phonology.segments.forms import EMPTY, SLOTS, Form, Syllable, Word, written
from core.phonology.settings import ScoringSettings
from core.predictor_names import PREDICTORS
from core.wording import listed

_NGRAMS = ("lp_unigram", "lp_bigram")
_SAMPLE = 1500


class LexicalStatus(StrEnum):
    REAL = "real syllable"
    TONAL_GAP = "tonal gap"
    SEGMENTAL_GAP = "segmental gap"
    WORD = "real word"
    NONWORD = "nonword"


class SyllableScorer:
    predictors = tuple(PREDICTORS)

    def __init__(self, lexicon: SyllableLexicon, settings: ScoringSettings) -> None:
        self.lexicon = lexicon
        self._models = SyllableModels(lexicon, settings)
        self._ngrams = Ngrams(lexicon.as_words(), settings)
        self._neighbours = SyllableNeighbours(lexicon, settings)
        self._similarity = Similarity(lexicon, settings)
        self._glide_in_nucleus = settings.glide_in_nucleus
        self._heard_as = cache(lexicon.language.heard_as)
        self._inventory = [set(values) for values in lexicon.inventory]

    def scores(self, forms: Sequence[Form]) -> Floats:
        """(forms, predictors)."""
        syllables = cast(Sequence[Syllable], forms)
        columns = {
            **self._models.scores(syllables),
            "nn": np.array([self._neighbours.count(one) for one in syllables], dtype=float),
            **self._similarity.scores(syllables),
            **self._ngrams.scores([one.segments for one in syllables]),
        }
        return np.column_stack([columns[name] for name in self.predictors])

    def status(self, form: Form) -> LexicalStatus:
        if form in self.lexicon.real:
            return LexicalStatus.REAL
        return (
            LexicalStatus.TONAL_GAP
            if form[:3] in self.lexicon.real_bodies
            else LexicalStatus.SEGMENTAL_GAP
        )

    def heard_as(self, syllable: Syllable) -> Syllable:
        """For a segmental gap, the syllable that it could be taken for. Often that is itself."""
        if syllable.body in self.lexicon.real_bodies:
            return syllable
        language = self.lexicon.language
        heard = Syllable(*self._heard_as(language.glide_in_onset(syllable).body), syllable.tone)
        return language.glide_in_nucleus(heard) if self._glide_in_nucleus else heard

    def cautions(self, form: Form) -> list[str]:
        """Values that the lexicon has never seen, and a real syllable that may have been meant."""
        heard = self.heard_as(Syllable(*form))
        is_near = heard != form and heard in self.lexicon.real
        near = [f"sounds like real {written(heard)}"] if is_near else []
        return near + _lacking(self._unseen(form))

    def _unseen(self, form: Form) -> list[str]:
        return [
            f"{slot} {value or EMPTY}"
            for slot, value, known in zip(SLOTS, form, self._inventory, strict=True)
            if value not in known
        ]

    def terms(self, form: Form, model: str) -> list[ProbabilityTerm]:
        syllable = Syllable(*form)
        if model in _NGRAMS:
            return self._ngrams.terms(syllable.segments, model)
        return self._models.terms(syllable, model)

    def neighbours(self, form: Form) -> list[Neighbour]:
        return self._neighbours.of(Syllable(*form))

    def sample(self) -> Sequence[Form]:
        """Entries that stand for the lexicon in a plot."""
        return _thinned(list(self.lexicon.entries))


class WordScorer:
    predictors = (*_NGRAMS, "nn")

    def __init__(self, lexicon: WordLexicon, settings: ScoringSettings) -> None:
        self.lexicon = lexicon
        self._ngrams = Ngrams(lexicon, settings)
        self._neighbours = WordNeighbours(lexicon, settings)
        self._segments = set(lexicon.segments)

    def scores(self, forms: Sequence[Word]) -> Floats:
        neighbours = [self._neighbours.count(word) for word in forms]
        return np.column_stack([*self._ngrams.scores(forms).values(), neighbours])

    def status(self, form: Word) -> LexicalStatus:
        return (
            LexicalStatus.WORD
            if self.lexicon.encode(form) in self._neighbours.rows
            else LexicalStatus.NONWORD
        )

    def cautions(self, form: Word) -> list[str]:
        return _lacking([f"segment {s}" for s in dict.fromkeys(form) if s not in self._segments])

    def terms(self, form: Word, model: str) -> list[ProbabilityTerm]:
        return self._ngrams.terms(form, model)

    def neighbours(self, form: Word) -> list[Neighbour]:
        return self._neighbours.of(form)

    def sample(self) -> Sequence[Form]:
        return [self.lexicon.decode(row) for row in _thinned(self.lexicon.rows)]


type Scorer = SyllableScorer | WordScorer


def _lacking(values: Sequence[str]) -> list[str]:
    return [f"the lexicon has no {listed(values)}"] if values else []


def _thinned[Entry](entries: Sequence[Entry]) -> list[Entry]:
    places = np.random.default_rng(0).choice(len(entries), min(len(entries), _SAMPLE), False)
    return [entries[place] for place in places]
