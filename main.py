"""Opens the Tonewright window."""

import multiprocessing
import sys


def main() -> int:
    # Child processes import this file too, and must not load Qt.
    multiprocessing.freeze_support()
    from gui.application import run

    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
