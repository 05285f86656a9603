"""Carries the user's choices over when a study's files are opened again, perhaps with more.

A saved project knows neither its files' names nor its participants'. So people are known again by
their answers.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from core.project.study import Ratings
from core.ratings.data.roles import Roles
from core.ratings.importers.responses import Responses
from core.tables.table import Table
from core.wording import counted

_LEAST_OVERLAP = 0.9
"""The share of someone's answers that must recur, where a file has been corrected or added to."""

type _Answers = dict[tuple[str, str, int], int]
"""One person's rows: by item, rating, and how often they had given that answer before."""


def continued(before: Ratings, responses: Responses) -> Ratings | None:
    """The same choices for the new table, or None if it is of another study."""
    roles = before.roles
    old_table = before.responses.table
    needed = {roles.participant, roles.item, roles.rating}
    chosen = needed | {roles.kind, roles.time, roles.start}
    if not needed <= {*old_table.headers}:
        return None
    if not chosen & {*old_table.headers} <= {*responses.table.headers}:
        return None
    old = _answers_by_person(old_table, roles)
    new = _answers_by_person(responses.table, roles)
    people = _same_people(old, new)
    paths = before.responses.request.paths
    is_same_files = bool(paths) and paths == responses.request.paths
    if not is_same_files and 2 * len(people) < min(len(old), len(new)):
        return None

    exclusions = before.exclusions
    excluded = exclusions.participants & old.keys()
    with_excluded_rows = {one for one in old if not exclusions.rows.isdisjoint(old[one].values())}
    for label in sorted((excluded | with_excluded_rows) - people.keys()):
        unclaimed = {one: new[one] for one in new.keys() - people.values()}
        if (found := _likeliest(label, old[label], unclaimed)) is not None:
            people[label] = found
    participants = frozenset(people[label] for label in excluded if label in people)
    rows = frozenset(
        new[people[label]][answer]
        for label in with_excluded_rows & people.keys()
        for answer, row in old[label].items()
        if row in exclusions.rows and answer in new[people[label]]
    )
    lost = {
        "participant": len(excluded) - len(participants),
        "trial": len(exclusions.rows) - len(rows),
    }
    return replace(
        before,
        responses=responses,
        exclusions=replace(exclusions, participants=participants, rows=rows),
        warning=_warning(lost),
    )


def _answers_by_person(table: Table, roles: Roles) -> dict[str, _Answers]:
    columns = (table.column(str(name)) for name in (roles.participant, roles.item, roles.rating))
    people = defaultdict[str, _Answers](dict)
    seen = Counter[tuple[str, ...]]()
    for row, cells in enumerate(zip(*(column.cells() for column in columns), strict=True)):
        person, item, rating = cells
        people[person][item, rating, seen[cells]] = row
        seen[cells] += 1
    return people


def _same_people(old: dict[str, _Answers], new: dict[str, _Answers]) -> dict[str, str]:
    """The new label of each person whose answers are all as they were."""
    people = {
        label: label for label in old.keys() & new.keys() if old[label].keys() == new[label].keys()
    }
    unclaimed = defaultdict(list)
    for label, answers in new.items():
        if label not in people:
            unclaimed[frozenset(answers)].append(label)
    for label, answers in old.items():
        if label not in people and (alike := unclaimed[frozenset(answers)]):
            people[label] = alike.pop(0)
    return people


def _likeliest(label: str, answers: _Answers, unclaimed: dict[str, _Answers]) -> str | None:
    """For someone whose answers have changed: the one person who has nearly all of them."""
    enough = _LEAST_OVERLAP * len(answers)
    alike = [one for one, own in unclaimed.items() if len(answers.keys() & own.keys()) >= enough]
    if len(alike) == 1:
        return alike[0]
    return label if label in unclaimed else None


def _warning(lost: dict[str, int]) -> str:
    counts = [counted(count, noun) for noun, count in lost.items() if count]
    if not counts:
        return ""
    return (
        f"{' and '.join(counts)} that you had excluded by hand could not be found in these files. "
        "Check the exclusions, or undo to go back."
    )
