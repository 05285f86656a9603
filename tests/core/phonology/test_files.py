import math

import pandas as pd
import pytest

from core.phonology.settings import Counts
from core.predictor_names import PREDICTORS
from tests.core.phonology.test_scoring import TOY, lexicon_of, scores
from tests.making import write_csv


@pytest.fixture
def score(run, tmp_path):
    def score_text(stimuli, lexicon="cantonese", *options):
        (tmp_path / "items.csv").write_text(stimuli, encoding="utf-8")
        if "\n" in lexicon:
            (tmp_path / "lexicon.csv").write_text(lexicon, encoding="utf-8")
            lexicon = tmp_path / "lexicon.csv"
        return run("score", tmp_path / "items.csv", "--lexicon", lexicon, *options)

    return score_text


@pytest.mark.parametrize(
    "text",
    [
        "item\ngwong2\nm4\n",
        "gwong2\n\nm4 ",
        "My list, final\n\n Item \nkʷɔːŋ˧˥\nm\\|v\\-2\\-1\n",
        "Stimuli\nitem\ngwóng\nm̀h\n",
        "item;group;Jyutping\n1;a;gwong2\n2;b;m4\n",
        "Silbe,Nummer\ngwong2,1\nm4,2\n",
        "item,onset,nucleus,coda,tone\nx,kw,ɔ,ŋ,25.0\ny,,m̩,,˨˩\n",
    ],
)
def test_a_list_scores_alike_however_it_was_saved(score, text):
    status, table, _ = score(text)
    assert status == 0
    assert list(table.ipa) == ["kʷɔːŋ˧˥", "m̩˨˩"]
    assert list(table.status) == ["real syllable"] * 2
    assert set(PREDICTORS) < set(table)


def test_analysed_files_are_taken_as_they_are(run, tmp_path):
    lexicon = write_csv(tmp_path / "l.csv", [["Onset", "Nucleus", "Coda", "Tone", "Freq"], *TOY])
    items = [("p", "a", "n", "35"), ("", "nan", "", "˥")]
    rows = [
        ["item", "onset", "nucleus", "coda", "tone", "nn"],
        ["=1", *items[0], 5],
        ["b", *items[1], 6],
    ]
    _, table, _ = run(
        "score", write_csv(tmp_path / "s.csv", rows), "--lexicon", lexicon, "--counts", "token"
    )
    expected = scores(lexicon_of(TOY), items, counts=Counts.TOKEN)
    pd.testing.assert_frame_equal(table[list(expected)], expected, check_dtype=False, rtol=1e-8)
    assert list(table["item"]) == ["'=1", "b"]
    assert list(table["your nn"]) == [5, 6]
    assert table.warning[1] == "the lexicon has no nucleus nan and tone ˥"
    assert "counts=token alpha=1.0" in table.scored_with[0]


@pytest.mark.parametrize(
    "lexicon",
    [
        "i t e m\nɡ a\ng a t \na  t\n",
        "Words of a language\n\ni t e m\ng a\ng a t\na t\n",
        "sep=,\ni t e m,1\ng a,20\ng a t,3\na t,4\n",
        "Spelling\tSegments\tCount\nitem\ti t e m\t1\nga\tg a\t2\ngat\tg a t\t3\nat\ta t\t4\n",
    ],
)
def test_a_lexicon_of_words_reads_alike_however_it_was_saved(score, lexicon):
    _, table, notes = score("item\nɡ a t\n", lexicon)
    assert "4 words made of 6 segments" in notes
    assert (table.nn[0], table.status[0]) == (2, "real word")
    assert table.lp_unigram[0] == pytest.approx(math.log(3 / 17 * 4 / 17 * 4 / 17))


@pytest.mark.parametrize(
    ("stimuli", "lexicon", "options", "message"),
    [
        ("item\nsiː˥\nbaː˥\nx\n", "cantonese", [], "row 3: “baː˥”, at character 1: “b” cannot"),
        ("item\nma3\n", "cantonese", ["--notation", "ipa"], "--digits level"),
        ("item\nma1\n", "cantonese", [], "mɐ˥ in Jyutping and maː˥ in Yale"),
        ("item\nma1\n", "mandarin", ["--notation", "yale"], "has no notation “yale”"),
        ("item,group\n,a\nsi1,b\n", "cantonese", [], "row 2: The transcription is missing"),
        ("item\nsi1\n", "cantonese", ["--alpha", "0"], "Smoothing α must be from"),
        ("item\na\n", "cat\ndog\n", [], "spaces between their segments"),
        ("item\na\n", "word,count\na b,1\nb a,-2\n", [], "row 3, column “count”"),
        ("item\na\n", "word;count\na b;7\nb a;1.200\n", [], "thousands or decimals"),
        ("item\na\n", "onset,nucleus,tone\np,a,1\n", [], "no column “coda”"),
        ("item\n" + "si1\n" * 100_001, "cantonese", [], "can have 100,000 rows"),
    ],
    ids=range(11),
)
def test_bad_input_is_refused_with_its_place_and_cause(score, stimuli, lexicon, options, message):
    status, table, notes = score(stimuli, lexicon, *options)
    assert (status, table) == (2, None)
    assert message in notes


@pytest.mark.parametrize(
    ("lexicon", "meant"),
    [
        ("cantonese", {"sek˥": "sɪk˥", "soŋ˥": "sʊŋ˥", "sœy35": "sɵy˧˥", "nuːŋ21": "nʊŋ˨˩"}),
        ("mandarin", {"ji55": "i˥", "po55": "pwo˥", "liu35": "ljou˧˥", "ɕyŋ35": "ɕjuŋ˧˥"}),
    ],
)
def test_a_gap_that_is_another_way_to_write_a_real_syllable_is_pointed_out(score, lexicon, meant):
    _, table, _ = score("\n".join(meant), lexicon, "--notation", "ipa")
    assert list(table.warning) == [f"sounds like real {real}" for real in meant.values()]


def test_an_export_comes_back_as_it_was(score):
    _, first, _ = score("item,group\nsi1,a\n[fiːy˧],b\n", "cantonese", "--notation", "jyutping")
    _, second, _ = score(first.to_csv(index=False))
    pd.testing.assert_frame_equal(first, second)
