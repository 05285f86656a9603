import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from core.project.action import Action
from core.project.steps import Step
from tests import tasks


@pytest.fixture
def opened(person):
    person.click("Example: Cantonese")
    person.wait()


def start(window, task):
    def job(pool, progress):
        return pool.run(task, progress)

    project = window.session.project
    step = Step.RATINGS_MODEL
    window.session.start(Action(step, "Testing", job, None, project.revision(step)))


@pytest.mark.usefixtures("opened")
@pytest.mark.parametrize(
    ("task", "message"),
    [(tasks.crash, "stopped unexpectedly"), (tasks.divide_by_zero, "could not finish this step")],
)
def test_a_failed_job_gives_a_message_and_leaves_the_data(person, window, task, message):
    before = window.session.project
    start(window, task)
    person.wait()
    assert message in person.reads()
    assert "Traceback" not in person.reads()
    assert window.session.project is before
    person.click("Close")
    person.click("Fit")
    assert message not in person.reads()
    person.wait_to_read("Sampling")


@pytest.mark.usefixtures("opened")
def test_a_fit_shows_its_time_left_and_stops_on_cancel_or_a_change(person, window):
    person.click("Fit")
    person.wait_to_read(" s left")
    person.click("Cancel")
    assert person.state(Step.RATINGS_MODEL) == "empty"
    person.click("Fit")
    person.wait_to_read("Sampling")
    person.tick(window.page.predictors, window.page.predictors.items["nn"])
    assert "stopped, as its inputs changed" in person.reads()
    assert window.job_bar.isHidden()
    assert window.session.project.ratings_fits == ()


DURING_A_FIT = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from core.project.file import recovery
from gui.window import Window

recovery.recovery_folder = lambda: Path(sys.argv[1])
application = QApplication([])
window = Window()
window.show()
window.page.buttons["Example: Cantonese nonwords, simulated ratings"].click()

def step():
    if window.job_bar.isHidden():
        window.page.main_button.click()
    elif "Sampling" in window.job_bar.stage.text():
        timer.stop()
        print(*sorted({"pymc", "numba", "pandas", "scipy"} & set(sys.modules)), flush=True)
        QMessageBox.question = lambda *_: QMessageBox.StandardButton.Discard
        window.close() if input() == "close" else os._exit(0)

timer = QTimer(interval=20, timeout=step)
timer.start()
sys.exit(application.exec())
"""


@pytest.mark.parametrize("ending", ["close", "die"])
def test_ending_during_a_fit_leaves_no_process_behind(ending, tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", DURING_A_FIT, tmp_path]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as program:
        heavy_modules = program.stdout.readline()
        children = psutil.Process(program.pid).children(recursive=True)
        _, complaints = program.communicate(ending + "\n", timeout=60)
    assert heavy_modules == "\n", "the window's process must stay light"
    assert len(children) >= 2
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert program.returncode == 0
    if ending == "close":
        assert "Traceback" not in complaints
        assert "leaked" not in complaints
