import numpy as np
import pytest
from scipy import stats

from core.contours.description import survival
from core.contours.description.alignment import fit_line
from core.contours.description.rises_table import rises_of_table
from core.contours.model.simulation import simulate_rises
from core.errors import InputError
from tests.core.contours.test_measuring import measured
from tests.making import frame_of, table_of, write_utterance

NUMBERS = ["syllable_ms", "vowel_onset_ms", "interval_ms", "L_ms", "H_ms", "M_hz"]


@pytest.fixture(scope="module")
def frame():
    rows = frame_of(simulate_rises([0.8, 1, 1.25], 10, speakers_differ=True))
    rows = rows.astype(dict.fromkeys(NUMBERS, float))
    return rows.assign(L_hz=150.0, H_hz=150 + rows.M_hz)


@pytest.fixture
def path(frame, tmp_path):
    frame.to_csv(tmp_path / "rises.csv", index=False)
    return tmp_path / "rises.csv"


def test_means_are_by_speaker_and_condition(frame, path, run):
    found = run("alignment", path, "--by", "Rate")[1].set_index(["rate", "speaker"])
    expected = frame.assign(delay=frame.H_ms - frame.vowel_onset_ms).groupby(["rate", "speaker"])
    own = found.drop("all", level="speaker")
    np.testing.assert_allclose(own["Peak delay (ms), mean"], expected.delay.mean())
    np.testing.assert_allclose(own["F0 at H (Hz), SD"], expected.H_hz.std())
    over_speakers = expected.L_ms.mean().groupby("rate").std()
    np.testing.assert_allclose(found.xs("all", level="speaker")["L (ms), SD"], over_speakers)


def test_a_regression_takes_the_speaker_as_its_unit(frame, path, run):
    found = run("alignment", path, "--regressions")[1].set_index("measure").loc["H"]
    slopes = [
        100 * np.polyfit(own.syllable_ms, own.H_ms, 1)[0] for _, own in frame.groupby("speaker")
    ]
    expected = [np.mean(slopes), *stats.ttest_1samp(slopes, 0).confidence_interval()]
    assert [found.per_100_ms, found.low, found.high] == pytest.approx(expected, rel=1e-4)


def test_one_speakers_interval_covers_a_flat_line_though_long_syllables_scatter_more():
    random = np.random.default_rng(1)
    studies = random.lognormal(5.5, 0.4, (500, 30))
    lines = [fit_line(one, random.normal(0, one), np.zeros(30, int)) for one in studies]
    assert 0.91 < np.mean([line.low < 0 < line.high for line in lines]) < 0.98


def test_m_may_be_in_semitones_throughout(frame, path, run):
    found = run("alignment", path, "--semitones")[1].set_index("speaker")
    sizes = (12 * np.log2(frame.H_hz / 150)).groupby(frame.speaker).mean()
    np.testing.assert_allclose(found["M (st), mean"][sizes.index], sizes)
    _, fit, notes = run("fit-contours", path, "--semitones", "--no-intervals")
    assert "Hz" not in notes + "".join(fit.unit.dropna())


def test_sizes_in_hertz_are_not_taken_for_semitones(frame):
    with pytest.raises(InputError, match="needs F0 at L and at H"):
        rises_of_table(table_of(frame.drop(columns="L_hz")), in_semitones=True)


def test_any_headers_and_units_can_be_mapped(frame, path, run, tmp_path):
    roles = ["syllable", "vowel_onset", "interval", "L", "H"]
    theirs = frame[["speaker", "L_hz", "H_hz"]].set_axis(["who", "min", "max"], axis=1)
    for role in roles:
        theirs[f"{role} times"] = frame[f"{role}_ms"] / 1000
    theirs.to_csv(tmp_path / "theirs.csv", index=False)
    columns = [f"{role}={role} times" for role in roles] + ["speaker=who", "L_f0=min", "H_f0=max"]
    found = run("alignment", tmp_path / "theirs.csv", *(f"--column={one}" for one in columns))[1]
    np.testing.assert_allclose(found.iloc[:, 1:], run("alignment", path)[1].iloc[:, 1:], rtol=1e-6)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (
            lambda f: f.assign(H_ms=f.H_ms.mask(f.index.isin([3, 40]), 999)),
            "missing value, in rows 5 and 42",
        ),
        (
            lambda f: f.assign(L_ms=f.L_ms.mask(f.speaker == "S2", f.L_ms / 1000)),
            "“S2” look like seconds",
        ),
        (lambda f: f.iloc[[*range(90), *range(10)]], "10 rows repeat .* row 92 repeats row 2"),
    ],
)
def test_a_slip_is_refused_by_name(frame, slip, cause):
    with pytest.raises(InputError, match=cause):
        rises_of_table(table_of(slip(frame)))


def test_coarse_measurements_that_coincide_are_no_copies():
    coarse = frame_of(simulate_rises([1.0], 3000))[NUMBERS].astype(float).round(-1)
    assert coarse[["syllable_ms", "L_ms", "H_ms", "M_hz"]].duplicated().sum() > 1000
    assert len(rises_of_table(table_of(coarse), anchor_to_syllable=True)) == 9000


@pytest.mark.parametrize(
    ("fast_size_hz", "said"), [(0, "0 of 10 in fast, but 10 of 10 in slow"), (60, "")]
)
def test_contexts_that_are_unevenly_measured_are_named(pool, tmp_path, fast_size_hz, said):
    for take in range(10):
        write_utterance(tmp_path / "fast" / f"{take}", size_hz=fast_size_hz)
        write_utterance(tmp_path / "slow" / f"{take}")
    found = measured(pool, tmp_path)
    assert survival.sentence(found).partition(": ")[2].partition(".")[0] == said
    assert [row[0] for row in survival.table(found).rows] == ["in fast", "in slow"]
