"""`measure` on 30 minutes of speech, against two bare passes of Praat's pitch tracker."""

import math
import shutil
import sys
import tempfile
from pathlib import Path

import parselmouth

from benchmarks.studies import write_speech
from benchmarks.timing import BATCH, at_most, process_s

_MINUTES = 30
_ROUNDS = 3
_BARE = """
import sys, pathlib, numpy, parselmouth
paths = sorted(pathlib.Path(sys.argv[1]).rglob("*.wav"))
def f0(path, *settings):
    return parselmouth.Sound(str(path)).to_pitch_ac(*settings).selected_array["frequency"]
first = numpy.concatenate([f0(path, None, 60) for path in paths])
lower, upper = numpy.quantile(first[first > 0], [0.25, 0.75])
for path in paths:
    parselmouth.Sound(str(path)).to_pitch_ac(0.005, max(0.6 * lower, 60), pitch_ceiling=1.8 * upper)
"""


def compare(source: Path | None = None) -> None:
    """The folder is copied until there is enough."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "all"
        source = source or write_speech(Path(temporary) / "one", 120)
        minutes = sum(parselmouth.Sound(str(path)).duration for path in source.rglob("*.wav")) / 60
        for copy in range(copies := math.ceil(_MINUTES / minutes)):
            shutil.copytree(source, folder / str(copy))
        commands = (*BATCH, "measure", folder, "--tone", 2), (sys.executable, "-c", _BARE, folder)
        # In turns, so that a slow spell of the machine falls on both.
        rounds = [[process_s(*command) for command in commands] for _ in range(_ROUNDS)]
        ours, bare = map(min, zip(*rounds, strict=True))
    work = f"Measuring {copies * minutes:.0f} minutes"
    at_most(work, f"{ours:.1f} s against {bare:.1f} s", ours / bare, 0.8)
