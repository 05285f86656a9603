import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.tables.codes import key_for

LABELS = st.lists(
    st.text(max_size=6) | st.from_regex(r"[PSs]?0?[1-9]", fullmatch=True), max_size=12
)


@pytest.mark.parametrize("code", ["007", "P12", "sub-01", "S1F", "speaker 3", "B"])
def test_a_plain_code_stays(code):
    assert key_for([code, "Ann"])[code] == code


@pytest.mark.parametrize(
    "label", ["Ann", "陳大文", "ann12", "amy1990", "91234567", "A123456(7)", "JS01", "Li", "李1"]
)
def test_what_may_be_a_name_or_a_personal_number_is_replaced(label):
    assert key_for([label, "P1"]) == {label: "1", "P1": "P1"}


def test_letters_that_a_whole_group_shares_are_no_initials():
    labels = ["HK01", "HK02", "HK03"]
    assert key_for([*labels, "JS01"]) == {"JS01": "1"} | {label: label for label in labels}


def test_no_new_code_looks_like_one_in_use():
    assert key_for(["001", "Ann"])["Ann"] == "2"
    assert key_for(["s01", "Ann", "Bo"], "S", {"Bo": "S2"}, taken=["S3"])["Ann"] == "S4"


@given(LABELS, st.sampled_from(["", "S"]))
def test_codes_are_distinct_owe_nothing_to_order_and_stay_when_coded_again(labels, prefix):
    key = key_for(labels, prefix)
    assert len(set(key.values())) == len(set(labels))
    assert key == key_for(labels[::-1], prefix)
    assert all(label == code for label, code in key_for(key.values(), prefix).items())
