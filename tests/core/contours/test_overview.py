import numpy as np

from core.contours.description.overview import Outline, median_of


def test_the_median_of_rises_rises_however_they_start_and_end():
    random = np.random.default_rng(1)
    outlines = []
    for start, length, level in random.uniform((0, 80, 150), (90, 300, 350), (41, 3)):
        time = np.arange(0, start + length, 5)
        f0_hz = np.where(time < start, np.nan, level + 60 * (time - start) / length)
        outlines.append(Outline(np.array([time, f0_hz]), None))
    time, f0_hz = median_of([*outlines, Outline(np.full((2, 3), np.nan), None)])
    assert (np.diff(time) > 0).all()
    assert (np.diff(f0_hz) > 0).all()
    assert 55 < f0_hz[-1] - f0_hz[0] <= 60
