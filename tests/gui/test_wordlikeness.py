import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.project.state import Step
from core.ratings.simulation import simulate_ratings
from tests.gui.person import column, titles
from tests.making import write_csv


def test_from_a_table_to_a_fit_and_its_saved_table(person, window, qtbot, tmp_path):
    rows = simulate_ratings(15, 30)
    rows[0] = ["who", "what", "<b>p</b>", "density", "how good"]
    person.choose_file(
        "New study from a table of ratings", write_csv(tmp_path / "my data.csv", rows)
    )
    page = window.page
    assert "Say which column of my data.csv holds the participant" in person.reads()
    assert not person.button("Fit").isEnabled()
    for role, header in {"participant": "who", "item": "what", "rating": "how good"}.items():
        person.pick(page.roles[role], header)
    person.type(page.ends["low"], "0")
    person.type(page.ends["high"], "10")
    assert "lies beyond the scale of 0 to 10" in person.reads()
    assert person.state(Step.RATINGS) == "needs attention"
    qtbot.keyClicks(page.ends["high"], "0")
    person.tick(page.predictors, page.predictors.items["<b>p</b>"])
    assert "450 ratings of 30 items by 15 participants" in person.reads()

    person.click("Fit")
    assert person.state(Step.RATINGS_MODEL) == "running"
    person.wait()
    model = window.page
    assert "<b>p</b> up by one SD" in person.reads()
    assert "points higher" in person.reads()
    assert "Convergence checks passed" in person.reads()
    assert [title.split("(")[-1] for title in titles(model.posteriors)] == [
        "beta)",
        "zero)",
        "one)",
    ]
    assert "b_zero_<b>p</b>" in column(model.terms, 6)
    person.pick(model.kind, "Precision")
    assert len(titles(model.posteriors)) == 1

    qtbot.keyClick(model.implied, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(model.implied, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1].startswith("Average over the study\t")
    person.choose_file("Save table", tmp_path / "effects")
    assert list(pd.read_csv(tmp_path / "effects.csv").outcome[:3]) == [
        "p_bottom",
        "p_top",
        "rating",
    ]

    person.click("Settings")
    person.pick(model.form, "Either end")
    assert "Out of date" in person.reads()
    assert person.state(Step.RATINGS_MODEL) == "out of date"
    assert not person.button("Save table").isEnabled()
    person.pick(model.form, "The bottom")
    assert "Out of date" not in person.reads()


def test_a_bad_file_gets_a_message_and_leaves_the_open_one(person, window, tmp_path):
    person.click("Example: simulated ratings")
    person.wait()
    (tmp_path / "empty.csv").write_text("")
    person.drop(tmp_path / "empty.csv")
    assert "empty.csv holds no table" in person.reads()
    assert "2,880 rows in the simulated example" in person.reads()
    assert person.button("Fit").isEnabled()


def test_a_wrong_encoding_shows_and_can_be_corrected(person, window, tmp_path):
    rows = [",".join(row) for row in simulate_ratings(5, 10)]
    (tmp_path / "big5.csv").write_text("\n".join(rows).replace("item001", "媽"), encoding="cp950")
    person.drop(tmp_path / "big5.csv")
    person.pick(window.page.source.encoding, "Big5")
    person.wait()
    assert "reads right: “媽”" in person.reads()
