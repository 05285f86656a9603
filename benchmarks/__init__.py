"""Our fits, timed beside what a careful coder would write. Run `python -m benchmarks`."""
