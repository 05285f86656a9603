from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contours.corpus.source import Source
from core.contours.cutting.pieces import CutRecording, Piece
from core.contours.cutting.word_list import WordList
from tests.making import write_word_list

WORDS = ("ma2", "na2", "la2")


def recording(count, name="a.wav"):
    return CutRecording(name, count + 1.0, tuple(Piece(n, n + 0.1, n + 0.5) for n in range(count)))


def listed(*recordings, **options):
    return WordList(Source(Path()), recordings, is_cut=True, words=WORDS, **options)


def changed(one, place, **changes):
    return one.with_piece(place, replace(one.pieces[place], **changes))


@pytest.mark.parametrize(("in_a_row", "initials"), [(True, "mmnnll"), (False, "mnlmnl")])
def test_repetitions_are_named_in_their_order(in_a_row, initials):
    found = listed(recording(6), repetitions=2, repeats_each_word=in_a_row)
    assert "".join(name[0] for name in found.names[0]) == initials
    assert not found.mismatches()


def test_later_names_move_up_after_a_skip():
    assert listed(recording(4)).mismatches() == ["a.wav: 1 piece more than the list has words for."]
    mended = listed(changed(recording(4), 1, is_skipped=True))
    assert mended.names == [["ma2", "", "na2", "la2"]]
    assert not mended.mismatches()


@pytest.mark.parametrize(
    ("count", "place", "name", "names"),
    [
        pytest.param(4, 1, "ma2", ["ma2", "ma2", "na2", "la2"], id="said again"),
        pytest.param(2, 1, "la2", ["ma2", "la2"], id="one passed over"),
        pytest.param(3, 1, "da2", ["ma2", "da2", "la2"], id="misread"),
    ],
)
def test_later_names_follow_on_from_a_renamed_piece(count, place, name, names):
    found = listed(changed(recording(count), place, name=name))
    assert found.names == [names]
    assert not found.mismatches()


def test_a_slip_in_one_reading_does_not_reach_the_next():
    assert listed(recording(4), recording(3, "b.wav")).names[1] == list(WORDS)


def test_a_list_runs_on_through_a_folders_short_recordings():
    files = [recording(1, f"{who}/{n}.wav") for who in "AB" for n in range(3)]
    assert [names[0] for names in listed(*files).names] == [*WORDS, *WORDS]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["split", "joined", 0, 1, 2]), st.integers(0, 9), st.floats(-1, 6)
        )
    )
)
def test_pieces_stay_in_order_within_the_sound_whatever_is_done(edits):
    found = recording(4)
    for edit, number, at_s in edits:
        place = number % len(found.pieces)
        found = (
            found.with_edge(place, edit, at_s) if edit in (0, 1, 2) else getattr(found, edit)(place)
        )
    times = [s for one in found.pieces for s in (one.start_s, one.rime_s, one.end_s)]
    assert all(a <= b + 1e-9 for a, b in pairwise([0, *times, found.duration_s]))
    assert all(one.rime_s < one.end_s for one in found.pieces)


@pytest.fixture
def starts(tmp_path):
    (tmp_path / "sounds").mkdir()
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    return write_word_list(tmp_path / "sounds" / "a.wav", 6)


def segment(run, tmp_path, *options):
    folders = tmp_path / "sounds", "--words", tmp_path / "words.txt", "--out", tmp_path / "out"
    return run("segment", *folders, *options)


def test_a_word_list_is_cut_named_and_then_measured(starts, run, tmp_path):
    status, pieces, _ = segment(run, tmp_path, "--repetitions", 2, "--rounds")
    assert (status, list(pieces.label)) == (0, [*WORDS, *WORDS])
    np.testing.assert_allclose(pieces.start_s, starts, atol=0.03)
    np.testing.assert_allclose(pieces.end_s, starts + 0.3, atol=0.03)
    _, tokens, _ = run("measure", tmp_path / "sounds", "--textgrids", tmp_path / "out", "--tone", 2)
    np.testing.assert_allclose(tokens.start_s + tokens.H_ms / 1000, starts + 0.3, atol=0.02)


def test_nothing_is_written_if_the_names_would_be_wrong(starts, run, tmp_path):
    status, _, notes = segment(run, tmp_path)
    assert status == 2
    assert "3 pieces more than the list has words for" in notes
    assert not (tmp_path / "out").exists()


def test_no_textgrid_is_replaced(starts, run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.TextGrid").write_text("mine")
    assert "would be lost" in segment(run, tmp_path, "--repetitions", 2)[2]
    assert (tmp_path / "out" / "a.TextGrid").read_text() == "mine"
