"""What the benchmarks share: clocks, memory, and the line that each prints."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

BATCH = (Path(sys.executable).with_name("tonewright-batch"),)


def cpu_s() -> float:
    """Of this process and of its children that have ended."""
    return sum(os.times()[:4])


def timed[Answer](work: Callable[[], Answer]) -> tuple[float, Answer]:
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


def process_s(*command: object, repeats: int = 1, folder: Path | None = None) -> float:
    """The best wall time of a whole process."""

    def run() -> None:
        subprocess.run([str(part) for part in command], cwd=folder, check=True, capture_output=True)

    return min(timed(run)[0] for _ in range(repeats))


@contextmanager
def peak_memory() -> Iterator[list[float]]:
    """Its one value is the most GB held so far, here and in all children, sharing counted once."""
    peak = [0.0]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            with suppress(psutil.Error):
                family = [psutil.Process(), *psutil.Process().children(recursive=True)]
                sizes = (one.memory_full_info() for one in family)
                peak[0] = max(peak[0], sum(getattr(size, "pss", size.rss) for size in sizes) / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def at_least(work: str, figures: str, value: float, target: float, unit: str = "×") -> None:
    _say(work, figures, f"{value:.3g}{unit}, for at least {target:g}{unit}", value >= target)


def at_most(work: str, figures: str, value: float, target: float, unit: str = "×") -> None:
    _say(work, figures, f"{value:.3g}{unit}, for at most {target:g}{unit}", value <= target)


def _say(work: str, figures: str, result: str, is_met: bool) -> None:
    print(f"{'met   ' if is_met else 'MISSED'}  {work}: {result} ({figures})", flush=True)
