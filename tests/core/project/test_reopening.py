"""Choices are carried over when a study's files are opened again."""

import numpy as np
import pytest

from core.project import ratings_actions
from core.project.file.archive import open_project, save_project
from core.project.state import Project
from core.ratings.data.fates import Rule
from core.ratings.importers.reading import import_ratings
from core.ratings.importers.responses import Request
from tests.making import write_csv

RULES = frozenset({(Rule.CONSTANT, 95.0)})


def answers(name, count=24, most=7):
    random = np.random.default_rng(list(name.encode()))
    return [[name, f"i{n}", rating] for n, rating in enumerate(random.integers(1, most + 1, count))]


def opened(project, folder, people):
    paths = tuple(
        write_csv(folder / f"{rows[0][0]}.csv", [["participant", "item", "rating"], *rows])
        for rows in people
    )
    return ratings_actions.with_responses(project, import_ratings(Request(paths)))


def left_out(project):
    table = project.ratings.responses.table
    kept = project.study.row_fates.kept
    cells = zip(table.column("participant").cells(), table.column("item").cells(), strict=True)
    return {pair for pair, is_kept in zip(cells, kept, strict=True) if not is_kept}


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("names", [["A", "B", "C", "D"], ["Al Aa", "Bo Bb", "Cy Cc", "Di Dd"]])
def test_exclusions_follow_their_people_and_trials_when_one_more_is_added(
    tmp_path, names, is_saved
):
    first, excluded, third, _ = names
    project = opened(Project(), tmp_path, map(answers, names[1:]))
    label = project.ratings.responses.table.column("participant").text(0)
    project = project.with_exclusions(
        participants=frozenset({label}), rows=frozenset({26}), rules=RULES
    )
    if is_saved:
        save_project(project, tmp_path / "p.tonewright")
        project = open_project(tmp_path / "p.tonewright")

    again = opened(project, tmp_path, map(answers, names))
    assert again.ratings.exclusions.rules == RULES
    assert left_out(again) == {(excluded, f"i{n}") for n in range(24)} | {(third, "i2")}
    assert first in again.ratings.responses.table.column("participant").texts
    assert not again.ratings.warning


def test_someone_who_has_since_finished_stays_excluded(tmp_path):
    project = opened(
        Project(), tmp_path, [answers("Bo Bb", 12), answers("Cy Cc"), answers("Di Dd")]
    )
    save_project(project.with_exclusions(participants=frozenset({"Bo Bb"})), tmp_path / "p")
    people = map(answers, ["Al Aa", "Bo Bb", "Cy Cc", "Di Dd"])
    again = opened(open_project(tmp_path / "p"), tmp_path, people)
    assert again.ratings.exclusions.participants == {"Bo Bb"}


def test_an_exclusion_that_cannot_be_placed_is_announced(tmp_path):
    project = opened(Project(), tmp_path, map(answers, "ABC"))
    project = project.with_exclusions(participants=frozenset("B"), rows=frozenset({25, 50}))
    again = opened(project, tmp_path, map(answers, "ACD"))
    assert left_out(again) == {("C", "i2")}
    assert again.ratings.warning.startswith("1 participant and 1 trial that you had excluded")


def test_another_study_with_the_same_headers_and_codes_starts_afresh(tmp_path):
    project = opened(Project(), tmp_path, map(answers, "ABC"))
    save_project(project.with_exclusions(participants=frozenset("B")), tmp_path / "p")
    other = opened(open_project(tmp_path / "p"), tmp_path, (answers(n, most=5) for n in "ABC"))
    assert (other.ratings.roles.high, left_out(other)) == (5, set())
