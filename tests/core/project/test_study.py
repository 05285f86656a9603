from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.phonology.segments.symbols import ascii_id
from core.phonology.stimuli.stimulus_list import Stimuli
from core.project.item_matching import match
from core.project.ratings_actions import with_responses
from core.project.state import Project
from core.project.study import Ratings, Study
from core.ratings.data.fates import Rule, TrialKind
from core.ratings.data.roles import Predictor, Roles
from core.ratings.data.screening import Exclusions
from core.ratings.importers.reading import import_ratings
from core.ratings.importers.responses import Request
from tests.making import write_csv

WORDS = ["gwong2", "pyuu3", "si1", "maam4", "fik1", "doe6", "lun2", "zaai5"]
STIMULI = Stimuli(
    tuple((word, f"{8 - at}", f"Take {at}.WAV") for at, word in enumerate(WORDS)),
    ("order", "recording"),
    "jyutping",
)
ROLES = Roles("who", "what", "rating", 0, 100, kind="block", time="ms")


@pytest.fixture(scope="module")
def responses(tmp_path_factory):
    """`flat` always answers 50, `fast` hurries, and `lost` fails the catch trial."""
    rows = [["who", "what", "rating", "block", "ms"]]
    for at, who in enumerate(["a", "b", "c", "flat", "fast", "lost"]):
        rows += [
            [who, "warm", "999", "Practice", 900],
            [who, "check", 95 * (who != "lost"), "attention", 900],
        ]
        rows += [
            [
                who,
                word,
                50 if who == "flat" else 1 + 11 * i + at,
                "main",
                150 if who == "fast" else 900,
            ]
            for i, word in enumerate([*WORDS[:-1], "filler_1.wav", "mystery"])
        ]
    rows[3][2] = ""
    return import_ratings(Request((write_csv(tmp_path_factory.mktemp("study") / "r.csv", rows),)))


def counts(responses, roles=ROLES, **exclusions):
    study = Study(Ratings(responses, roles, Exclusions(**exclusions)), STIMULI)
    return {fate.text(): count for fate, count in study.row_fates.counts().items()}


def test_items_are_matched_by_id_file_name_transcription_or_hand():
    labels = [
        f"audio/spk2_{ascii_id('siː˥')}.mp3",
        "<audio src='stimuli/take 1.ogg'>",
        "<p>kʷɔːŋ˧˥</p>",
        "m a m 21",
        "8",
        "odd one",
    ]
    found = match(labels, STIMULI, {"odd one": "fik1"})
    assert list(found.places) == [2, 1, 0, 3, -1, 4]
    assert dict(found.routes) == {
        "ID": 1,
        "the column “recording”": 1,
        "transcription": 2,
        "hand": 1,
    }
    assert list(match(["8"], replace(STIMULI, columns=("item", "recording")), {}).places) == [0]


def test_only_test_trials_are_kept_and_no_rule_is_on_at_first(responses):
    assert counts(responses) == {
        "kept": 47,
        "practice trial": 6,
        "filler trial": 6,
        "catch trial": 6,
        "no rating": 1,
    }


@pytest.mark.parametrize(
    ("rule", "limit", "taken"),
    [
        (Rule.FAILED_CATCHES, 50, {"lost": 8}),
        (Rule.CONSTANT, 90, {"flat": 8}),
        (Rule.HASTY, 500, {"fast": 8}),
        (Rule.TOO_FAST, 150, {}),
        (Rule.TOO_FAST, 151, {"fast": 8}),
        (Rule.UNTOUCHED, 50, {"flat": 8, "lost": 1}),
        (Rule.FEW_RATINGS, 6, dict.fromkeys(["b", "c", "flat", "fast", "lost"], 1)),
    ],
)
def test_each_rule_takes_the_rows_that_it_names(responses, rule, limit, taken):
    rules = frozenset({(rule, limit)})
    before = Study(Ratings(responses, ROLES), STIMULI).row_fates.kept
    after = Study(Ratings(responses, ROLES, Exclusions(rules=rules)), STIMULI).row_fates.kept
    assert Counter(compress(responses.table.column("who").cells(), before & ~after)) == taken
    found = counts(responses, rules=rules)
    named = [n for why, n in found.items() if why.startswith(rule.wording(limit))]
    assert sum(named) == sum(taken.values())


def test_exclusions_by_hand_and_unmatched_items_reach_the_fit_with_their_reasons(responses):
    roles = replace(ROLES, predictors=(Predictor("lp_t", False), Predictor("tone", True)))
    kinds = frozenset({("si1", TrialKind.EXCLUDED), ("filler_1.wav", TrialKind.TEST)})
    ratings = Ratings(
        responses,
        roles,
        Exclusions(item_kinds=kinds, participants=frozenset("b"), rows=frozenset({3})),
    )
    trials = Study(ratings, STIMULI).design.trials
    assert tuple(trials.note_texts()) == (
        "Left out: 6 rows (practice trial), 6 rows (catch trial), 6 rows (item excluded by hand), "
        "8 rows (participant excluded by hand), 1 row (trial excluded by hand), 1 row (no rating) "
        "and 10 rows (item not matched to a stimulus).",
    )
    own = trials.predictors["lp_t"][trials.items.codes == trials.items.levels.index("fik1")]
    assert set(own) == {STIMULI.score_cache.item("fik1").scores[4]}
    resorted = Study(ratings, STIMULI.in_order(range(7, -1, -1))).design.trials
    assert resorted.fingerprint == trials.fingerprint


def test_two_labels_of_one_stimulus_are_one_item(responses):
    ratings = Ratings(responses, ROLES, matches=frozenset({("mystery", "si1")}))
    items = Study(ratings, STIMULI).design.trials.items
    assert "mystery" not in items.levels
    assert sum(items.codes == items.levels.index("si1")) == 2 * 6


def test_opening_again_keeps_an_exclusion_only_for_the_same_person(tmp_path):
    def opened(project, people):
        rows = [["participant", "item", "rating"]]
        rows += [
            [f"{who}@example.org", item, ord(who) + item - 90]
            for who in people
            for item in range(9)
        ]
        return with_responses(
            project, import_ratings(Request((write_csv(tmp_path / "r.csv", rows),)))
        )

    project = opened(Project(), "bcd")
    second = project.study.table.column("participant").texts[1]
    project = project.with_exclusions(participants=frozenset({second}))
    assert opened(project, "bcde").ratings.exclusions.participants == {second}
    assert opened(project, "abcd").ratings.exclusions.participants == {second}
    assert not opened(project, "abd").ratings.exclusions.participants


@given(
    rules=st.dictionaries(st.sampled_from(Rule), st.floats(0, 1000)),
    rows=st.frozensets(st.integers(0, 65)),
)
def test_every_row_has_exactly_one_fate(responses, rules, rows):
    found = counts(responses, rules=frozenset(rules.items()), rows=rows)
    assert np.sum(list(found.values())) == responses.rows_read == 66
    assert found["kept"] <= 47
