"""The child processes in which all heavy work runs.

A *task* is a picklable function of one argument, its `Progress`. A *job* is a light function that
hands tasks to a `Pool` and puts their answers together. The window and the batch commands run the
same jobs.
"""

import importlib
import math
import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from itertools import accumulate
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Self, cast

from pebble import CONSTS, ProcessExpired, ProcessPool

from core.errors import CrashError, InputError
from core.progress import Cancelled, Progress, Update, unreported, within
from core.task_pickling import PickledTask

type Task[Answer] = Callable[[Progress], Answer]
type Job[Answer] = Callable[[Pool, Progress], Answer]

_TICK_S = 0.05
_GRACE_S = 0.4
"""Time for tasks to stop by themselves. Processes that do so keep their compiled code."""
_MOST_PROCESSES = 8
"""Each holds its own PyMC, about 0.5 GB."""

CONSTS.sleep_unit = 0.02  # how soon pebble notices a crash or a request to stop


class ChildModule:
    """Stands in for a module that only child processes should import.

    PyMC, numba, SciPy and pandas take seconds to load, which would stall the window. An attribute
    of this object is a picklable function that imports its namesake when it is called.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, function: str) -> Callable[..., Any]:
        return partial(_call, self._name, function)


class Pool:
    """Starts its processes on first use, and again after a crash. For one thread at a time."""

    _spent: Any

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(max(os.cpu_count() or 2, 2), _MOST_PROCESSES)
        self._processes: ProcessPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run[Answer](self, task: Task[Answer], progress: Progress = unreported) -> Answer:
        return self.run_all([task], progress)[0]

    def run_all[Answer](
        self,
        tasks: Sequence[Task[Answer]],
        progress: Progress = unreported,
        costs: Sequence[float] | None = None,
        answered: Callable[[int, Answer], None] | None = None,
    ) -> list[Answer]:
        """The tasks' answers, in order. The first failure stops the rest and is raised.

        `answered` is given each task's place and answer as soon as it has one.
        """
        costs = costs or [1.0] * len(tasks)
        futures: list[Future[Answer]] = []
        try:
            processes = self._started()
            self._batch.value += 1
            futures += [
                processes.schedule(
                    _perform, (PickledTask(task, self._folder), self._batch.value, index)
                )
                for index, task in enumerate(tasks)
            ]
            self._follow(futures, [cost / sum(costs) for cost in costs], progress, answered)
        except (ProcessExpired, BrokenProcessPool) as error:
            self.close()
            raise CrashError(str(error)) from error
        except BaseException:
            self._abandon(futures)
            raise
        return [future.result() for future in futures]

    def warm_up(self, task: Callable[[], None]) -> None:
        """Offer `task` to every process, without waiting for it or minding if it fails."""
        for _ in range(self.size):
            self._started().schedule(task)

    def close(self) -> None:
        """End every process at once."""
        if self._processes is not None:
            processes = self._processes
            self._processes = None
            processes.stop()
            processes.join()
            self._updates.close()
            self._updates_in.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _started(self) -> ProcessPool:
        if self._processes is not None and (self._spent.value or not self._processes.active):
            self.close()
        if self._processes is None:
            # The processes are the parallelism: BLAS threads within each would fight for cores.
            for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
                os.environ[name] = "1"
            context = multiprocessing.get_context("spawn")
            self._updates, self._updates_in = context.Pipe(duplex=False)
            self._batch = context.RawValue("q", 0)
            self._spent = context.RawValue("b", 0)
            self._folder = Path(mkdtemp(prefix="tonewright-"))
            self._processes = ProcessPool(
                self.size,
                initializer=_begin_child,
                initargs=(self._updates_in, context.Lock(), self._batch, self._spent, self._folder),
                context=cast(Any, context),
            )
        return self._processes

    def _follow(
        self,
        futures: list[Future[Any]],
        shares: list[float],
        progress: Progress,
        answered: Callable[[int, Any], None] | None,
    ) -> None:
        """Report at every tick, news or none, so that the caller can always cancel."""
        latest = [Update(0.0)] * len(futures)
        unseen = {future: place for place, future in enumerate(futures)}
        while True:
            done, pending = wait(futures, _TICK_S, FIRST_EXCEPTION)
            for future in done & unseen.keys():
                place = unseen.pop(future)
                answer = future.result()
                if answered:
                    answered(place, answer)
            detail = None
            while self._updates.poll():
                batch, index, update = self._updates.recv()
                if batch == self._batch.value:
                    latest[index] = update
                    detail = update.detail
            fraction = 0.0
            stage = ""
            for future, share, update in zip(futures, shares, latest, strict=True):
                fraction += share * (1.0 if future in done else update.fraction)
                stage = stage or ("" if future in done else update.stage)
            progress(Update(fraction, stage, detail))
            if not pending:
                return

    def _abandon(self, futures: list[Future[Any]]) -> None:
        self._batch.value += 1
        if wait(futures, _GRACE_S).not_done:
            self.close()


def in_batches(tasks: Sequence[Task[Any]], pool: Pool, progress: Progress) -> list[Any]:
    """Each task's answer, or the `InputError` that it raised.

    Each process gets a few batches: one for every short task would cost more than the work.
    """
    if not tasks:
        return []
    size = math.ceil(len(tasks) / (4 * pool.size))
    batches = [partial(_each, tasks[start : start + size]) for start in range(0, len(tasks), size)]
    return [answer for batch in pool.run_all(batches, progress) for answer in batch]


# The rest runs in the children.


def _each(tasks: Sequence[Task[Any]], progress: Progress) -> list[Any]:
    answers = []
    for place, task in enumerate(tasks):
        progress(Update(place / len(tasks)))
        try:
            answers.append(task(within(progress, place / len(tasks), (place + 1) / len(tasks), "")))
        except InputError as error:
            answers.append(error)
    return answers


class InProcess(Pool):
    """Runs tasks one after another, here. With it, a whole job can be one task of a larger job."""

    def __init__(self) -> None:
        super().__init__(1)

    def run_all[Answer](
        self,
        tasks: Sequence[Task[Answer]],
        progress: Progress = unreported,
        costs: Sequence[float] | None = None,
        answered: Callable[[int, Answer], None] | None = None,
    ) -> list[Answer]:
        ends = [0.0, *accumulate(costs or [1.0] * len(tasks))]
        answers = []
        for place, task in enumerate(tasks):
            start, end = (cost / ends[-1] for cost in ends[place : place + 2])
            answers.append(task(within(progress, start, end, "")))
            if answered:
                answered(place, answers[-1])
        return answers


_link: tuple[Connection, Any, Any]
_spent: Any = None


def retire_process() -> None:
    """Have the pool replace its processes before it starts any further batch of tasks."""
    if _spent is not None:
        _spent.value = 1


def _begin_child(
    updates: Connection, lock: Any, current_batch: Any, spent: Any, folder: Path
) -> None:
    # These can reach a process only as it starts.
    global _link, _spent  # noqa: PLW0603
    _link = (updates, lock, current_batch)
    _spent = spent
    # pebble's own handler is Python code, which would wait for a long native call to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        os.nice(5)  # the window comes first
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()


def _end_with_parent(folder: Path) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _perform[Answer](task: Task[Answer], batch: int, index: int) -> Answer:
    updates, lock, current_batch = _link
    due = 0.0

    def progress(update: Update) -> None:
        nonlocal due
        if current_batch.value != batch:
            raise Cancelled
        if time.monotonic() >= due:
            with lock, suppress(BrokenPipeError):
                updates.send((batch, index, update))
            due = time.monotonic() + _TICK_S

    if current_batch.value != batch:
        raise Cancelled
    return task(progress)


def _call(module: str, function: str, *arguments: Any, **keywords: Any) -> Any:
    return getattr(importlib.import_module(module), function)(*arguments, **keywords)
