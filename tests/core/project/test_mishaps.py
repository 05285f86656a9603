"""Saves that are killed, or refused by the disk. Each runs in a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from core.phonology.stimuli.stimulus_list import Stimuli
from core.project.file.archive import open_project, save_project
from core.project.state import Project

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these use POSIX's own calls")

START = """
import os, random, resource, signal, sys, time
from dataclasses import replace
from pathlib import Path
from core.errors import InputError
from core.project.file.archive import open_project, save_project
path = Path(sys.argv[1])
old = open_project(path)
"""
KILLS = """
random.seed(1)
started = time.monotonic()
save_project(old, path)
takes, kept, drafts, last = time.monotonic() - started, 0, 0, old.specification.seed
for number in range(1000, 1200):
    if not (child := os.fork()):
        save_project(replace(old, specification=replace(old.specification, seed=number)), path)
        os._exit(0)
    time.sleep(random.uniform(0, 2 * takes))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    now = open_project(path)
    assert now.specification.seed in (last, number) and now.ratings_fits[0].value.fit.parts
    kept, last = kept + (now.specification.seed == last), now.specification.seed
    drafts += len(os.listdir(path.parent)) > 1
save_project(old, path)
print(kept, drafts)
"""
REFUSAL = """
try:
    save_project(replace(old, specification=replace(old.specification, seed=99)), path)
except InputError as error:
    print(error)
"""


def run(script, path):
    root = Path(__file__).parents[3]
    command = [sys.executable, "-W", "ignore", "-c", START + script, path]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def test_a_kill_at_any_moment_leaves_the_old_project_or_the_new(whole, tmp_path):
    save_project(Project(ratings_fits=whole.ratings_fits), path := tmp_path / "a.tonewright")
    kept, drafts = map(int, run(KILLS, path).split())
    assert kept >= drafts / 4 > 0  # kills did land in the middle of writing
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))", "File too large"),
        ("path.parent.chmod(0o555)\nos.getuid() or os.setuid(65534)", "Permission denied"),
    ],
    ids=["no room", "read-only folder"],
)
def test_a_refused_save_says_why_and_leaves_the_old_project(tmp_path, mishap, cause):
    save_project(Project(Stimuli((("ma˥",),))), path := tmp_path / "a.tonewright")
    said = run(f"save_project(old, path)\npath.chmod(0o666)\n{mishap}{REFUSAL}", path)
    assert f"a.tonewright cannot be written: {cause}" in said
    assert open_project(path) == Project(Stimuli((("ma˥",),)))
    assert list(tmp_path.iterdir()) == [path]
