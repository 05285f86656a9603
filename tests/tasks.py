"""Tasks for the child processes, which must be able to import them."""

import os
import time

from core.errors import InputError
from core.pool import retire_process
from core.progress import Update


def square(number, _progress):
    return number**2


def process_id(_progress):
    return os.getpid()


def retire(_progress):
    retire_process()
    return os.getpid()


def refuse(_progress):
    raise InputError("no good")


def divide_by_zero(_progress):
    return 1 / 0


def crash(_progress):
    os._exit(9)


def report_for_ever(progress):
    while True:
        progress(Update(0.5, "going", os.getpid()))
        time.sleep(0.01)


def report_once_and_hang(progress):
    progress(Update(0.5, "going", os.getpid()))
    time.sleep(600)


def mark_while_running(mark, progress):
    mark.with_suffix(".draft").write_text(str(os.getpid()))
    mark.with_suffix(".draft").rename(mark)
    try:
        report_for_ever(progress)
    finally:
        mark.unlink()


def refuse_after(mark, progress):
    while not mark.exists():
        time.sleep(0.01)
    refuse(progress)
