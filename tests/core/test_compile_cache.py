"""The cache of compiled code. Each run is a process of its own, on a copy of `core`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="its cache cannot be moved")

CONTOUR_KERNEL = """
import numpy as np
from core.contours.model.levenberg_marquardt import _parameters as kernel
print(kernel(np.ones(7)).sum(), len(kernel.stats.cache_misses))
"""
PYTENSORS_KERNEL = """
import core.ratings.sampler.densities
import numpy as np, pytensor, pytensor.tensor as pt
x = pt.dscalar()
kernel = pytensor.function([x], pt.exp(x), mode="NUMBA").vm.jit_fn
print(kernel(np.array(1.0)), len(kernel.stats.cache_misses))
"""
CALLEE = """
@njit(**COMPILED)
def callee():
    return Variant.FULL + 1000
"""
CALLER = """
from core.contours.model.constraints import callee
@njit(**COMPILED)
def caller():
    return callee()
"""
CALL = "from core.contours.model.levenberg_marquardt import caller; print(caller())"


@pytest.fixture
def core(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "core", tmp_path / "core")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    return tmp_path / "cache"


def printed(script, core):
    command = [sys.executable, "-B", "-c", script]
    ended = subprocess.run(command, cwd=core.parent, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.split()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def cut_short(data):
    return data[: len(data) // 2]


def with_a_hole(data):
    """Within the machine code, where unpickling finds nothing amiss."""
    return data[:300] + bytes(len(data[300:800])) + data[800:]


@pytest.mark.parametrize(
    ("script", "damage"),
    [(CONTOUR_KERNEL, with_a_hole), (PYTENSORS_KERNEL, cut_short)],
    ids=["ours", "PyTensor's"],
)
def test_damaged_code_is_compiled_again_and_then_kept(core, cache, script, damage):
    answer, _ = printed(script, core)
    for path in files_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    assert printed(script, core) == [answer, "1"]
    assert printed(script, core) == [answer, "0"]


def test_a_changed_kernel_or_constant_reaches_a_caller_in_another_file(core, cache):
    constraints = core / "contours/model/constraints.py"
    variants = core / "contours/model/variants.py"
    append(constraints, CALLEE)
    append(core / "contours/model/levenberg_marquardt.py", CALLER)
    (first,) = map(int, printed(CALL, core))
    constraints.write_text(constraints.read_text("utf-8").replace("+ 1000", "+ 2000"), "utf-8")
    assert printed(CALL, core) == [str(first + 1000)]
    append(variants, "Variant = IntEnum('Variant', {'FULL': 50})\n")
    assert printed(CALL, core) == ["2050"]


def test_the_code_of_old_versions_does_not_pile_up(core, cache):
    caller = core / "contours/model/levenberg_marquardt.py"
    append(core / "contours/model/constraints.py", CALLEE)
    append(caller, CALLER)
    counts = []
    for _ in range(4):
        caller.write_text("\n" + caller.read_text("utf-8"), "utf-8")
        printed(CALL, core)
        counts.append(len(files_in(cache)))
    assert counts[3] == counts[2] > 0
