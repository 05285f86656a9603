"""What a command writes never costs the user a file."""

import subprocess
import sys
from pathlib import Path

import pytest

from core.batch import projects, ratings_models
from core.ratings.simulation import simulate_ratings
from tests.making import write_csv

GRID = "--probabilities", "logprob", "--densities", "neighbours"
WRONG_SCALE = "--scale", 0, 50


@pytest.fixture
def ratings(tmp_path):
    return write_csv(tmp_path / "v.csv", simulate_ratings(5, 10))


def respelt(path):
    return path.parent / ".." / path.parent.name / path.name


def symbolic_link(path):
    (link := path.with_stem("link")).symlink_to(path)
    return link


def hard_link(path):
    (link := path.with_stem("link")).hardlink_to(path)
    return link


@pytest.mark.parametrize("alias", [Path, respelt, symbolic_link, hard_link])
def test_the_ranking_cannot_replace_the_ratings(run, ratings, alias):
    before = ratings.read_bytes()
    output = alias(ratings)
    status, _, notes = run("multiverse", ratings, *WRONG_SCALE, *GRID, "--ranking", output)
    assert ratings.read_bytes() == output.read_bytes() == before
    assert status == 2
    assert "which this command reads" in notes


@pytest.mark.parametrize("option", ["--stimuli", "--lexicon"])
def test_the_ranking_cannot_replace_the_stimuli_or_the_lexicon(run, tmp_path, option):
    items = ["k a", "t a", "a k"]
    rows = [[f"P{person}", item, 60 + person] for person in range(3) for item in items]
    ratings = write_csv(tmp_path / "v.csv", [["participant", "item", "rating"], *rows])
    files = {
        "--stimuli": write_csv(tmp_path / "list.csv", [["item"], *zip(items)]),
        "--lexicon": write_csv(tmp_path / "words.txt", [["k a t"], ["t a k"], ["k a"]]),
    }
    before = files[option].read_bytes()
    inputs = [word for pair in files.items() for word in pair]
    _, _, notes = run("multiverse", ratings, *WRONG_SCALE, *inputs, "--ranking", files[option])
    assert files[option].read_bytes() == before
    assert "which this command reads" in notes


def test_a_refused_run_leaves_an_earlier_ranking_and_makes_no_new_one(run, ratings, tmp_path):
    (tmp_path / "old.csv").write_text("last week's")
    for name in ("old.csv", "new.csv"):
        _, _, notes = run("multiverse", ratings, *WRONG_SCALE, *GRID, "--ranking", tmp_path / name)
        assert "beyond the scale" in notes
    assert (tmp_path / "old.csv").read_text() == "last week's"
    assert {path.name for path in tmp_path.iterdir()} == {"v.csv", "old.csv"}


@pytest.mark.parametrize("name", ["no such folder/out", "v.csv/out", "."])
def test_an_unwritable_output_is_refused_before_the_work(run, ratings, monkeypatch, name):
    def fail(*_):
        pytest.fail("the work began")

    monkeypatch.setattr(ratings_models, "fit_multiverse", fail)
    monkeypatch.setattr(projects, "Project", fail)
    output = ratings.parent / name
    for command in (
        ("multiverse", ratings, "--scale", 0, 100, *GRID, "--ranking", output),
        ("example", "contours", output),
    ):
        status, _, notes = run(*command)
        assert status == 2
        assert "cannot be written" in notes


@pytest.mark.parametrize("name", ["v.csv", "ranking.csv"])
def test_the_printed_table_cannot_go_to_an_input_or_to_another_output(ratings, tmp_path, name):
    before = ratings.read_bytes()
    script = "from gui.batch import main; raise SystemExit(main())"
    options = ["multiverse", ratings, "--scale", "0", "50", "--ranking", tmp_path / "ranking.csv"]
    with (tmp_path / name).open("ab") as table:
        ended = subprocess.run(
            [sys.executable, "-c", script, *options],
            cwd=Path(__file__).parents[2],
            stdout=table,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert b"which this command also uses" in ended.stderr
    assert ratings.read_bytes() == before
