import tempfile
from functools import partial

import numpy as np
import psutil
import pytest

from core.errors import CrashError, InputError
from core.pool import Pool
from core.progress import Cancelled, TimeLeft, Update
from tests import tasks


@pytest.fixture
def own_pool():
    with Pool(1) as pool:
        yield pool


def cancel_once_running(pool, task):
    """The ID of the process that was running it."""
    seen = []

    def progress(update):
        if update.detail:
            seen.append(update.detail)
            raise Cancelled

    with pytest.raises(Cancelled):
        pool.run(task, progress)
    return seen[0]


def test_answers_come_in_order_and_progress_ends_at_one(pool):
    updates = []
    assert pool.run_all([partial(tasks.square, n) for n in range(5)], updates.append) == [
        0,
        1,
        4,
        9,
        16,
    ]
    assert updates[-1].fraction == pytest.approx(1)


def test_a_failure_stops_the_other_tasks_and_reaches_the_caller(pool, tmp_path):
    running = tmp_path / "running"
    with pytest.raises(InputError, match="no good"):
        pool.run_all(
            [partial(tasks.mark_while_running, running), partial(tasks.refuse_after, running)]
        )
    # It either stopped and cleared its mark, or was killed.
    assert not running.exists() or not psutil.pid_exists(int(running.read_text()))


def test_a_crash_costs_one_job(own_pool):
    with pytest.raises(CrashError):
        own_pool.run(tasks.crash)
    assert own_pool.run(partial(tasks.square, 3)) == 9


def test_a_cancelled_task_that_reports_keeps_its_process(own_pool):
    assert cancel_once_running(own_pool, tasks.report_for_ever) == own_pool.run(tasks.process_id)


def test_a_cancelled_task_that_hangs_is_killed(own_pool):
    assert not psutil.pid_exists(cancel_once_running(own_pool, tasks.report_once_and_hang))
    assert own_pool.run(partial(tasks.square, 3)) == 9


def test_a_process_that_retires_is_replaced(own_pool):
    assert own_pool.run(tasks.retire) != own_pool.run(tasks.process_id)


def test_large_arrays_arrive_whole_with_or_without_a_disk_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    large = np.arange(2e6).reshape(1000, -1)[:, ::2]
    with Pool(1) as pool:
        np.testing.assert_array_equal(pool.run(partial(tasks.square, large)), large**2)
        [folder] = tmp_path.glob("tonewright-*")
        folder.rmdir()
        np.testing.assert_array_equal(pool.run(partial(tasks.square, large)), large**2)
    with Pool(1) as pool, pytest.raises(InputError):
        pool.run_all([tasks.refuse, tasks.report_for_ever, partial(tasks.square, large)])
    assert not list(tmp_path.glob("tonewright-*"))


def test_an_array_that_fills_the_disk_is_sent_anyway_and_gives_the_room_back(monkeypatch):
    def fill_the_disk(path, _array):
        path.write_bytes(b"part")
        tried.append(path)
        raise OSError("no space left")

    tried = []
    large = np.arange(1e6)
    monkeypatch.setattr(np, "save", fill_the_disk)
    with Pool(1) as pool:
        np.testing.assert_array_equal(pool.run(partial(tasks.square, large)), large**2)
        assert [path.exists() for path in tried] == [False]


def test_time_left_follows_the_pace_of_the_present_stage():
    clock = TimeLeft()
    assert clock.seconds(Update(0, "compiling"), 0) is None
    assert clock.seconds(Update(0.1, "sampling"), 60) is None
    assert clock.seconds(Update(0.4, "sampling"), 63) == pytest.approx(6)


def test_a_task_that_cannot_be_sent_fails_and_does_not_hang(pool):
    with pytest.raises(Exception, match="pickle|local object"):  # noqa: RUF043
        pool.run(lambda _progress: None)
