from enum import Enum, StrEnum

import pytest

from core.fingerprints import fingerprint
from core.ratings.data.notes import ConstantParticipants, RatedAgain


@pytest.mark.parametrize("kind", [Enum, StrEnum])
@pytest.mark.parametrize(
    "held", [lambda one: one, lambda one: (one,), lambda one: frozenset([one])]
)
def test_rewording_a_reason_changes_no_fingerprint(kind, held):
    before = kind("Reason", {"FILLER": "filler trial", "CATCH": "catch trial"})
    after = kind("Reason", {"FILLER": "a filler", "CATCH": "a catch"})
    assert fingerprint(held(before.FILLER)) == fingerprint(held(after.FILLER))
    assert fingerprint(held(before.FILLER)) != fingerprint(held(before.CATCH))


def test_notes_of_two_kinds_differ_though_their_counts_are_equal():
    assert fingerprint(RatedAgain(3)) != fingerprint(ConstantParticipants(3))
