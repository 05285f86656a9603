import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tables import reader
from core.tables.numbers import decimal_mark, to_numbers, typed_number
from core.tables.reader import read_table

CLEAN = "participant,item,score\n007,nan,1.5\n7,kʰa˧˥,-20.25\n8,na,3\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "study.csv"

    def read_text(text, saved_as="utf-8", **options):
        path.write_bytes(text.encode(saved_as))
        return read_table(path, **options)

    return read_text


def cells(table, name):
    return [table.column(name).text(row) for row in range(len(table))]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", ";").replace(".", ","), "utf-8"),
        (CLEAN.replace("1.5", '"1,5"').replace("-20.25", '"−20,25"'), "utf-8"),
        (CLEAN.replace(",", " , "), "utf-8"),
        ("Study 1, spring term\n\n" + CLEAN, "utf-8"),
        ("Study 1,,\n,,\n" + CLEAN + ",,\n", "utf-8"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
        (CLEAN.replace("\n", ",\n\n"), "utf-8"),
        (CLEAN.replace("participant,item,score", " Participant ,ITEM,Score"), "utf-8"),
        (CLEAN.replace("8,na", "participant,item,score\n8,na"), "utf-8"),
        (",participant,item,score\n1,007,nan,1.5\n2,7,kʰa˧˥,-20.25\n3,8,na,3\n", "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(read, text, encoding):
    table = read(text, encoding)
    assert cells(table, "participant") == ["007", "7", "8"]
    assert cells(table, "item") == ["nan", "kʰa˧˥", "na"]
    assert table.numbers(table.column("score")).tolist() == [1.5, -20.25, 3]


def test_utf_8_that_is_thick_with_ipa_is_not_taken_for_chinese(read):
    items = ["Gië Nârü-Moçlömô", "kʰa˧˥"] * 30
    assert cells(read("item,n\n" + "".join(f"{item},1\n" for item in items)), "item") == items


def test_commas_between_semicolons_are_decimal(read):
    table = read("a;b\n1;-8,136\n2;1,500\n")
    assert table.numbers(table.column("b")).tolist() == [-8.136, 1.5]


def test_a_chosen_encoding_is_used_and_a_wrong_one_is_named(read):
    text = "item,score\n媽,1\n麻,2\n"
    assert cells(read(text, "big5", encoding="big5"), "item") == ["媽", "麻"]
    with pytest.raises(InputError, match=r"study\.csv cannot be read as utf-8"):
        read(text, "big5", encoding="utf-8")


def test_a_workbook_gives_its_largest_sheet_unless_another_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "notes"
    book.active.append(["who", "what"])
    book.active.append(["a", "b"])
    data = book.create_sheet("data")
    for row in [["My study"], [], ["id", "score"], ["007", 1.234], [7, 2], [8, "x"]]:
        data.append(row)
    book.save(tmp_path / "study.xlsx")
    table = read_table(tmp_path / "study.xlsx")
    assert cells(table, "id") == ["007", "7", "8"]
    with pytest.raises(InputError, match="row 6, column “score”: “x” is not a number"):
        table.numbers(table.column("score"))
    assert read_table(tmp_path / "study.xlsx", sheet="notes").headers == ["who", "what"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no table"),
        ("a,b\n", "holds no table"),
        ('a,b\n1,2\n3,"x\n5,6\n', "row 3: a quotation mark"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3: “5” lies beyond the last header"),
        ('a,b\n1,"1,234"\n2,"2,500"\n', "row 2, column “b”: “1,234” could have a decimal comma"),
        ("a,b\n\n1,2\n3,oops\n4,inf\n", r"row 4, column “b”: “oops” is not a number.*1 more row"),
        ("a,b\nx,2\ny,3\nTotal,5\n", "row 4: “Total” looks like a summary"),
        ("a,b,b\n1,2,3\n", "two different columns called “b”"),
        ("a,c\n1,2\n", "no column “b”. Its columns are “a” and “c”"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(read, text, message):
    def read_b():
        table = read(text)
        return table.numbers(table.column("b"))

    with pytest.raises(InputError, match=rf"study\.csv.*{message}"):
        read_b()


def test_missing_and_broken_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv cannot be opened"):
        read_table(tmp_path / "absent.csv")
    (tmp_path / "broken.xlsx").write_text("not a workbook")
    with pytest.raises(InputError, match=r"broken\.xlsx cannot be read as a workbook"):
        read_table(tmp_path / "broken.xlsx")


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ROWS", "MOST_CELLS"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 3)
    with pytest.raises(InputError, match="larger than the limit"):
        read(CLEAN)


@given(
    st.lists(st.text('aŋ˥ ,;"\n', min_size=1).map(lambda t: f"x{t}y"), min_size=2, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_labels_survive_any_separator(read, labels, separator):
    text = io.StringIO()
    rows = [[str(index), label, "1"] for index, label in enumerate(labels)]
    csv.writer(text, delimiter=separator).writerows([["id", "item", "n"], *rows])
    assert cells(read(text.getvalue(), encoding="utf-8"), "item") == labels


@given(st.text(st.sampled_from('ab1.,;\t" \n\r\x00˥'), max_size=60))
def test_any_text_gives_a_table_or_a_message(read, text):
    try:
        table = read(text)
    except InputError:
        return
    assert all(len(column.codes) == len(table) > 0 for column in table.columns)


@given(st.lists(st.floats(-1e7, 1e7), min_size=1, max_size=6), st.booleans(), st.booleans())
def test_numbers_read_alike_with_either_mark(values, comma, grouped):
    texts = [f"{value:,.2f}" if grouped else f"{value:.2f}" for value in values]
    if comma:
        texts = [text.translate(str.maketrans(",.", ".,")) for text in texts]
    np.testing.assert_allclose(to_numbers(texts, decimal_mark(texts)), values, atol=0.00501)


def test_a_typed_number_may_have_either_mark():
    assert [typed_number(t) for t in (" 1,5", "1.5", "−3", "", "x")] == [1.5, 1.5, -3, None, None]
