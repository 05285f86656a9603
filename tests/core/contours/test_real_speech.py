"""Against marks that a phonetician placed, and across forms of the same real speech."""

import numpy as np
import pytest

from benchmarks.recordings import FORMS, in_form, likeness, words_found
from core.contours.corpus.opening import open_corpus
from core.contours.measurement.own_marks import Agreement
from tests.core.contours.test_measuring import measured


@pytest.fixture(scope="module")
def derry(pool, reference):
    return measured(pool, reference / "speech" / "derry", "L*H", uses_points=True)


@pytest.fixture(scope="module")
def sentences(pool, reference):
    return measured(pool, reference / "speech" / "sentences")


def test_our_h_is_within_25_ms_of_the_authors_in_four_rises_of_five(derry):
    agreement = Agreement.of(derry.tokens)
    assert agreement.marked == len(derry.tokens) == 429
    assert agreement.share(1) >= 0.8


def test_the_authors_marks_come_out_as_he_placed_them(derry):
    """He numbered his L and H by the accent, in the order of the utterance."""
    recordings = {one.name: one for one in derry.corpus.recordings}
    checked = 0
    for token in derry.tokens:
        tiers = recordings[token.file].tiers
        points = {point.label: point.start_s for point in tiers["tone"]}
        accents = [one for one in tiers["phono"] if one.label]
        if len(accents) == sum(label.startswith("H") for label in points):
            number = 1 + np.argmin([abs(one.start_s - token.start_s) for one in accents])
            placed = [1000 * (points[f"{name}{number}"] - token.start_s) for name in "LH"]
            assert token.numbers[3:5] == pytest.approx(placed, abs=0.01), token.file
            checked += 1
    assert checked > 420


@pytest.mark.parametrize("form", FORMS)
def test_the_sentences_give_the_same_tokens_in_any_form(sentences, pool, form):
    agreeing, both, unlike = likeness(sentences, in_form(sentences.corpus, form, pool))
    assert agreeing >= 0.95 * both > 75
    assert unlike == 0


def test_forty_syllables_in_noise_are_all_found(reference):
    assert words_found(open_corpus(reference / "speech" / "sentences"), -30, seed=1) == (40, 40)
