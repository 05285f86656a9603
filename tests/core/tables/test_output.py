import math

import pytest

from core.errors import InputError
from core.tables.output import Sheet


def test_labels_stay_text_and_numbers_stay_numbers():
    sheet = Sheet(["label", "value"], [["=1+1", -2.5], ["@x", math.nan], ["a,b", 3]])
    assert sheet.as_text() == "label,value\n'=1+1,-2.5\n'@x,\n\"a,b\",3\n"


def test_a_saved_table_has_the_mark_that_excel_needs(tmp_path):
    Sheet(["item"], [["kʰa˧˥"]]).save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfitem")
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(InputError, match=r"out\.csv cannot be written"):
        Sheet(["item"], []).save(tmp_path / "absent" / "out.csv")
