from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from core.project.file.archive import open_project
from gui.widgets.kept_columns import ColumnsDialog
from tests.gui.person import column
from tests.making import ratings_frame, write_corpus, write_csv


def use_menu(person, text, path):
    (action,) = [a for a in person.window.findChildren(QAction) if a.text().startswith(text)]
    person.answer_with(path)
    action.trigger()


def test_a_column_is_picked_and_the_key_is_saved_apart(person, window, tmp_path):
    frame = ratings_frame(3, 12).drop(columns="neighbours")
    frame["participant"] = frame.participant.map({"P001": "Bo", "P002": "Al", "P003": "P003"})
    frame["age"] = 30
    frame["HKID"] = "A123456(7)"
    person.drop(write_csv(tmp_path / "r.csv", [list(frame), *frame.to_numpy()]))
    assert "Left out of the saved project and the report: “age” and “HKID”." in person.reads()

    person.click("Columns to keep")
    choices = window.findChild(ColumnsDialog).columns
    person.tick(choices, choices.item(0))
    person.click("Keep those ticked")
    assert "the report: “HKID”." in person.reads()

    person.open_tab("Participants")
    grid = window.page.participants.grid
    assert (column(grid, 0), column(grid, 7)) == (["1", "2", "P003"], ["Al", "Bo", "P003"])
    use_menu(person, "Save the &key", tmp_path / "key.csv")
    key = (tmp_path / "key.csv").read_text("utf-8-sig").splitlines()
    assert key == ["kind,code,stands for", "participant,1,Al", "participant,2,Bo"]

    use_menu(person, "Save project &as", tmp_path / "p.tonewright")
    table = open_project(tmp_path / "p.tonewright").ratings.responses.table
    assert table.headers == ["participant", "item", "logprob", "rating", "age"]
    assert table.column("participant").texts == ("2", "1", "P003")


def test_a_speaker_set_by_hand_needs_a_code(person, window, tmp_path):
    person.drop(write_corpus(tmp_path / "Ann", 2))
    person.open_tab("Files and speakers")
    files = window.page.files

    def set_speaker(text):
        def answer():
            dialog = QApplication.activeModalWidget()
            dialog.setTextValue(text)
            dialog.accept()

        person.select(files.files, 0)
        QTimer.singleShot(0, answer)
        person.click("Set the speaker")

    set_speaker("Bo Chan")
    assert "Give the speaker a code" in person.reads()
    person.press(Qt.Key.Key_Escape, widget=QApplication.activeModalWidget())
    assert column(files.files, 1) == ["S1", "S1"]
    set_speaker("F02")
    assert column(files.files, 1) == ["F02", "S1"]
