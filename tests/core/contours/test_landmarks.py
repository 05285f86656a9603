import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contours.measurement.finding import find_landmarks
from core.contours.measurement.landmarks import (
    Contour,
    Definition,
    Landmarks,
    SearchWindow,
    TokenStatus,
)

TIME = np.arange(-100.0, 900, 5)
WINDOW = SearchWindow(90, 300, 450, after_obstruent=False)
RISE = [(0, 200), (150, 190), (330, 260), (600, 180)]


def contour(knots, change=None):
    f0 = np.interp(TIME, *np.transpose(knots))
    if change:
        start, end, factor = change
        f0[(start <= TIME) & (end >= TIME)] *= factor
    return Contour(TIME, f0, np.full(len(TIME), 0.9))


@given(st.integers(8, 40), st.integers(10, 40), st.floats(15, 90), st.floats(0, 20), st.booleans())
def test_the_corners_of_a_rise_or_a_fall_are_found(low, frames, size, lead, falling):
    sign = -1 if falling else 1
    low_ms = 5 * low
    high_ms = 5 * (low + frames)
    offsets = [(0, lead), (low_ms, 0), (high_ms, size), (600, 0)]
    found = find_landmarks(contour([(t, 250 + sign * hz) for t, hz in offsets]), WINDOW, falling)
    assert (found.L_ms, found.H_ms, found.M_hz) == (low_ms, high_ms, pytest.approx(size))


@pytest.mark.parametrize(
    ("f0", "reason"),
    [
        (contour(RISE, (170, 200, np.nan)), TokenStatus.UNVOICED),
        (contour(RISE, (300, 400, np.nan)), TokenStatus.HIDDEN_PEAK),
        (
            contour([*RISE[:3], (350, 240), (400, 300), (600, 280)], (355, 400, np.nan)),
            TokenStatus.HIDDEN_PEAK,
        ),
        (contour(RISE, (-100, 600, np.nan)), TokenStatus.UNVOICED),
        (contour(RISE, (130, 170, 0.5)), TokenStatus.OCTAVE_JUMP),
        (contour(RISE, (250, 270, 2)), TokenStatus.OCTAVE_JUMP),
        (contour(RISE, (130, 150, 0.8)), TokenStatus.CREAKY),
        (contour([(0, 260), (600, 180)]), TokenStatus.ABSENT),
        (contour([(0, 200), (150, 190), (600, 300)]), TokenStatus.NO_PEAK),
        (contour([(-100, 170), (330, 260), (600, 180)]), TokenStatus.NO_ELBOW),
    ],
)
def test_a_doubtful_rise_gets_its_reason(f0, reason):
    assert find_landmarks(f0, WINDOW, falling=False) is reason


def test_with_no_phones_a_gap_is_the_consonant_only_early_in_the_syllable():
    window = SearchWindow(0, 300, 450, after_obstruent=True)
    late = [(0, 200), (220, 190), (330, 260), (600, 180)]
    assert find_landmarks(contour(late, (40, 170, np.nan)), window, False).H_ms == 330
    assert find_landmarks(contour(late, (150, 170, np.nan)), window, False) is TokenStatus.UNVOICED


def test_a_jolt_at_a_consonants_release_is_not_the_peak():
    jolted = contour([*RISE[:3], (345, 254), (385, 254), (395, 264), (600, 180)])
    assert find_landmarks(jolted, WINDOW, falling=False).H_ms == 330


def test_l_may_be_the_minimum_and_h_the_upper_elbow():
    rounded = contour([(0, 200), (80, 188), (170, 192), (280, 255), (380, 260), (600, 180)])
    usual, other = (find_landmarks(rounded, WINDOW, False, Definition(x, x)) for x in (False, True))
    assert (other.L_ms, usual.H_ms) == (80, 380)
    assert 100 < usual.L_ms <= 170
    assert 280 <= other.H_ms < 340


def test_a_small_rise_stays_in():
    small = contour([(0, 200), (150, 200), (330, 208), (600, 180)])
    assert find_landmarks(small, WINDOW, falling=False).M_hz == pytest.approx(8)


def test_the_window_starts_15_ms_into_the_voicing_after_an_obstruent():
    window = SearchWindow(90, 300, 450, after_obstruent=True)
    assert find_landmarks(contour(RISE, (20, 95, np.nan)), window, falling=False).first_ms == 115


@given(st.lists(st.floats(50, 600) | st.just(np.nan), max_size=12), st.booleans(), st.booleans())
def test_any_track_gives_ordered_landmarks_or_a_reason(values, obstruent, is_accent):
    f0 = np.interp(TIME, np.linspace(-100, 600, len(values) + 1), [200, *values])
    window = SearchWindow(90, 300, 450, obstruent, is_accent)
    found = find_landmarks(Contour(TIME, f0, np.ones(len(TIME))), window, falling=False)
    if isinstance(found, Landmarks):
        assert -100 <= found.first_ms < found.L_ms < found.H_ms <= 450
        assert 12 * np.log2(found.H_hz / found.L_hz) >= 0.5
    else:
        assert found is not TokenStatus.OK


ACCENT = SearchWindow(90, 300, 700, after_obstruent=False, spans_syllables=True)


def test_an_accent_is_followed_through_a_dip_and_a_gap_to_its_late_peak():
    knots = [(0, 200), (150, 190), (330, 230), (380, 205), (600, 280), (900, 180)]
    found = find_landmarks(contour(knots, (420, 460, np.nan)), ACCENT, falling=False)
    assert found.H_ms == 600


def test_high_f0_at_a_consonants_release_is_not_an_accents_peak():
    knots = [(0, 200), (150, 190), (330, 250), (450, 215), (500, 270), (540, 210), (900, 180)]
    assert find_landmarks(contour(knots, (450, 495, np.nan)), ACCENT, falling=False).H_ms == 330


def test_a_rise_ends_where_a_level_top_begins():
    knots = [(0, 200), (150, 190), (300, 260), (400, 260.3), (600, 180)]
    assert find_landmarks(contour(knots), WINDOW, falling=False).H_ms == 300


def test_a_rise_that_ends_with_the_voice_is_measured_only_before_a_real_pause():
    rising = [(0, 200), (150, 190), (400, 280), (900, 200)]
    assert find_landmarks(contour(rising, (305, 700, np.nan)), WINDOW, False).H_ms == 300
    in_a_consonant = find_landmarks(contour(rising, (305, 420, np.nan)), WINDOW, False)
    assert in_a_consonant is TokenStatus.HIDDEN_PEAK


def test_a_rise_may_start_just_before_its_syllable():
    knots = [(-100, 195), (-30, 190), (330, 260), (600, 180)]
    assert find_landmarks(contour(knots), WINDOW, falling=False).L_ms == -30


def test_a_level_tone_that_ends_in_a_wobble_is_no_rise():
    knots = [(0, 194), (40, 200), (150, 200), (250, 199), (290, 202.5), (600, 180)]
    assert find_landmarks(contour(knots), WINDOW, falling=False) is TokenStatus.ABSENT
