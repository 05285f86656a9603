"""What was read, in forms that a test can compare."""

import pickle

from core.project.anonymity import anonymised
from core.project.ratings_actions import with_responses
from core.project.state import Project
from core.ratings.importers.anonymising import is_identifying
from core.tables.codes import coded_column, participant_key


def cells(responses, header):
    """With the participants as the codes that they leave the program under."""
    column = responses.table.column(header)
    if header == responses.participant:
        column = coded_column(column, participant_key(column))
    return column.cells()


def ratings(responses):
    roles = responses.participant, responses.item, responses.rating
    return list(zip(*(cells(responses, role) for role in roles), strict=True))


def dropped(responses):
    return {part.reason: part.count for part in responses.dropped}


def leaks(responses, *secrets):
    """Those that a project would keep, with the roles as guessed, or that `ratings` would print."""
    kept = anonymised(with_responses(Project(), responses)).ratings
    table = responses.table
    people = table.column(responses.participant)
    others = [column for column in table.columns if column not in (people, table.files)]
    printed = [column for column in others if not is_identifying(column, people)]
    everything = pickle.dumps((kept, printed))
    return [secret for secret in secrets if secret.encode() in everything]
