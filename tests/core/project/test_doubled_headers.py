"""A table that is refused for a header that occurs twice must not stop the project's saving."""

import zipfile

import pytest

from core.contours.description.rises_table import RiseColumns
from core.contours.model.simulation import simulate_rises
from core.contours.tones.from_table import guessed
from core.project.file.archive import open_project, save_project
from core.project.state import MeasuredTable, Project
from core.tables.reader import tabulate
from tests.making import simulate_f0


def with_a_second_speaker(rows):
    header, *others = rows
    named = [[*row, f"Chan {place % 2}"] for place, row in enumerate(others)]
    return tabulate("t.csv", [[*header, "speaker"], *named])


@pytest.mark.parametrize("result", ["tone_chart", "rises"])
def test_it_is_saved_without_names_and_still_refused(result, tmp_path):
    f0 = guessed(with_a_second_speaker(simulate_f0({"1": "55"}, 1)))
    rises = with_a_second_speaker(simulate_rises([1.0], 10))
    contours = MeasuredTable(rises, columns=RiseColumns(speaker="speaker"))
    save_project(Project(f0_table=f0, contours=contours), path := tmp_path / "p.tonewright")
    with zipfile.ZipFile(path) as archive:
        assert b"Chan" not in b"".join(map(archive.read, archive.namelist()))
    assert "two different columns" in str(getattr(open_project(path), result))
