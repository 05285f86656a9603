"""One reader for each experiment platform."""
