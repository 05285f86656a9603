import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.project.steps import Step
from core.ratings.multiverse.tables import Axis
from core.ratings.simulation import simulate_ratings
from tests.gui.person import column, titles
from tests.making import likert_frame, nonword_study, write_csv


def test_from_a_table_to_two_fits_and_a_saved_table(person, window, qtbot, tmp_path):
    rows = simulate_ratings(15, 30)
    rows[0] = ["who", "what", "<b>p</b>", "density", "how good"]
    person.choose_file("New study from files of ratings", write_csv(tmp_path / "my data.csv", rows))
    page = window.page.rows
    assert not person.button("Fit").isEnabled()
    for role, header in {"participant": "who", "item": "what", "rating": "how good"}.items():
        person.pick(page.roles[role], header)
    person.type(page.ends["low"], "0")
    person.type(page.ends["high"], "10")
    assert "lies beyond the scale of 0 to 10" in person.reads()
    assert person.state(Step.RATINGS) == "needs attention"
    qtbot.keyClicks(page.ends["high"], "0")
    assert "450 ratings of 30 items by 15 participants" in person.reads()

    person.go_to(Step.RATINGS_MODEL)
    model = window.page
    person.tick(model.predictors, model.predictors.items["<b>p</b>"])
    person.click("Fit")
    assert person.state(Step.RATINGS_MODEL) == "running"
    person.wait()
    assert "<b>p</b> up by one SD" in person.reads()
    assert "points higher" in person.reads()
    assert "Convergence checks passed" in person.reads()
    assert titles(model.curves.plot)[0] == "Expected rating"
    qtbot.keyClick(model.curves.implied, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(model.curves.implied, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1].startswith("Average over the study\t")
    person.choose_file("Save table", tmp_path / "effects")
    saved = pd.read_csv(tmp_path / "effects.csv")
    assert list(saved.outcome[:3]) == ["p_bottom", "p_top", "rating"]

    person.open_tab("Coefficients")
    parts = [title.split("(")[-1] for title in titles(model.coefficients.plot)]
    assert parts == ["beta)", "zero)", "one)"]
    assert "b_zero_<b>p</b>" in column(model.coefficients.terms, 6)
    person.pick(model.coefficients.choice, "Precision")
    assert len(titles(model.coefficients.plot)) == 1
    person.open_tab("Participants and items")
    person.choose_file("Save table", tmp_path / "groups")
    assert len(pd.read_csv(tmp_path / "groups.csv")) == 3 * (2 * 15 + 30)
    person.open_tab("Predictive check")
    assert "Both ends are matched" in person.reads()
    person.open_tab("Chains")
    assert titles(model.chains.plot) == ["Trace", "Ranks"]

    person.click("Settings")
    person.pick(model.settings.form, "Either end")
    assert "Out of date" in person.reads()
    assert person.state(Step.RATINGS_MODEL) == "out of date"
    assert not person.button("Save table").isEnabled()
    person.click("Defaults")
    assert "Out of date" not in person.reads()

    person.tick(model.predictors, model.predictors.items["<b>p</b>"])
    person.click("Fit")
    person.wait()
    person.open_tab("Compare")
    assert column(model.comparison.ranking.grid, 0) == ["Model 1", "Model 2"]
    person.pick(model.kept, "Model 1")
    assert "<b>p</b> up by one SD" in person.reads()


def test_items_become_stimuli_and_the_multiverse_is_cancelled_and_resumed(
    person, window, qtbot, tmp_path
):
    frame = nonword_study(5, 30, {"lp_t": 0.6})[["participant", "item", "rating"]]
    for name, own in frame.groupby("participant"):
        write_csv(tmp_path / f"{name}.csv", [list(own), *own.to_numpy()])
    person.drop(*sorted(tmp_path.glob("*.csv")))
    person.type(window.page.rows.ends["low"], "0")
    person.type(window.page.rows.ends["high"], "100")
    person.open_tab("Items")
    person.click("Add them to the stimuli")
    assert "30 by transcription" in person.reads()

    person.go_to(Step.MULTIVERSE)
    page = window.page
    assert person.button("Fit 20 models").isEnabled()
    for choices, places in zip(page.grid.lists, [(0, 1, 2, 3), (12,)], strict=True):
        for place in places:
            choices.setCurrentRow(place)
            person.press(Qt.Key.Key_Space, widget=choices)
    person.click("Fit 5 models")
    qtbot.waitUntil(
        lambda: any(f"{n} of 5 models" in person.reads() for n in "123"), timeout=300_000
    )
    person.click("Cancel")
    assert person.state(Step.MULTIVERSE) == "needs attention"
    assert "…" in column(page.effects[Axis.PROBABILITY].table, 2) + column(
        page.effects[Axis.PROBABILITY].table, 3
    )
    person.click("Resume")
    person.wait()
    assert "Of these 5 models" in person.reads()
    person.open_tab("Effect of density")
    person.pick(page.effects[Axis.DENSITY].scale, "changes on the rating scale")
    assert column(page.effects[Axis.DENSITY].table, 0)[0] == "Expected rating"
    person.open_tab("Ranking")
    person.choose_file("Save table", tmp_path / "ranks")
    assert list(pd.read_csv(tmp_path / "ranks.csv").model)[-1] == "NN"


def test_exclusions_are_counted_and_reversible_and_a_bad_file_loses_nothing(
    person, window, tmp_path
):
    person.click("Example: Cantonese")
    person.wait()
    page = window.page
    assert "28,800 ratings of 288 items by 100 participants" in person.reads()
    person.open_tab("Exclusions")
    person.click("Participants whose median time")
    assert "864 rows (participants whose median time is under 500 ms: 3)" in person.reads()
    person.open_tab("Participants")
    person.select(page.participants.grid, 0)
    person.click("Exclude selected participants")
    person.open_tab("Items")
    person.select(page.items.grid, 0)
    person.pick(page.items.kind, "filler")
    person.open_tab("Columns and rows")
    person.pick(page.rows.fate, "kept")
    person.select(page.rows.preview, 0)
    person.click("Exclude selected trials")
    assert f"{96 * 287 - 1:,} ratings of 287 items by 96 participants" in person.reads()
    person.choose_file("Save table", tmp_path / "tidy")
    tidy = pd.read_csv(tmp_path / "tidy.csv")
    assert (len(tidy), tidy.lp_t.dtype, sum(tidy.fate == "kept")) == (29_500, float, 96 * 287 - 1)
    for _ in range(4):
        person.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier, page.rows.preview)
    assert "28,800 ratings" in person.reads()

    (tmp_path / "empty.csv").write_text("")
    person.drop(tmp_path / "empty.csv")
    assert "empty.csv" in person.reads()
    assert "29,500 rows in the simulated example" in person.reads()
    assert person.button("Fit").isEnabled()


def test_a_wrong_encoding_shows_and_can_be_corrected(person, window, tmp_path):
    rows = [",".join(row) for row in simulate_ratings(5, 10)]
    (tmp_path / "big5.csv").write_text("\n".join(rows).replace("item001", "媽"), encoding="cp950")
    person.drop(tmp_path / "big5.csv")
    person.pick(window.page.source.encoding, "Big5")
    person.wait()
    assert "reads right: “媽”" in person.reads()


def test_labelled_answers_are_put_in_order_fitted_and_reported(person, window, tmp_path):
    frame = likert_frame(thresholds=(-1, 1))
    labels = {1: "bad", 2: "so-so", 3: "good"}
    frame["rating"] = frame.rating.map(labels).mask(frame.index == 0, "don't know")
    person.drop(write_csv(tmp_path / "buttons.csv", [list(frame), *frame.to_numpy()]))
    assert "Put the answers in order, or choose another column" in person.reads()
    person.click("Put the answers in order")
    answers = QApplication.activeModalWidget().answers
    person.press(Qt.Key.Key_Space, widget=answers)  # unticks “don't know”
    for place, label in enumerate(labels.values(), start=1):
        answers.setCurrentItem(answers.findItems(label, Qt.MatchFlag.MatchExactly)[0])
        while answers.currentRow() > place:
            person.click("Up")
    person.click("Use this order")
    assert "bad < so-so < good" in person.reads()
    assert "287 ratings" in person.reads()
    assert "The scale has 3 steps, too few to be continuous" in person.reads()
    person.open_tab("Participants")

    person.click("Fit")
    person.wait()
    assert "points higher" in person.reads()
    assert titles(window.page.curves.plot) == ["Expected rating", "Chance of each answer"]
    person.open_tab("Coefficients")
    person.pick(window.page.coefficients.choice, "Thresholds")
    assert column(window.page.coefficients.terms, 1)[0] == "Threshold bad | so-so"
    person.open_tab("Predictive check")
    assert "Every answer's share lies within" in person.reads()
    person.go_to(Step.REPORT)
    assert "3 steps (bad, so-so, good)" in window.page.methods.toPlainText()
    person.choose_file("Write report", tmp_path)
    assert "thres(2)" in (tmp_path / "Untitled report/data/brms.R").read_text()


def test_items_of_another_language_ask_for_its_lexicon(person, tmp_path):
    rows = [[who, item, 5 * who] for who in range(21) for item in ("b r a k", "z i r", "d r o v")]
    person.drop(write_csv(tmp_path / "r.csv", [["participant", "item", "rating"], *rows]))
    person.open_tab("Items")
    person.click("Add them to the stimuli")
    person.wait_to_read("3 rows cannot be read with the lexicon “Cantonese”")
    person.go_to(Step.STIMULI)
    assert "choose or open its lexicon" in person.reads()
