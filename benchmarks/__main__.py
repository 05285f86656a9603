"""Prints each fit's cost, its baseline's, and the ratio between them."""

import os
from argparse import ArgumentParser
from pathlib import Path


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("fit", choices=["ratings", "contours"])
    parser.add_argument("file", nargs="?", type=Path, help="a table (default: simulated data)")
    options = parser.parse_args()
    # Before NumPy loads: idle BLAS threads would add to the baselines' CPU time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from benchmarks import contours, ratings

    {"ratings": ratings, "contours": contours}[options.fit].compare(options.file)


if __name__ == "__main__":
    main()
