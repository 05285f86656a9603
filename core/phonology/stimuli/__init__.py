"""A list of stimuli: its scores, its files, and generating nonwords for it."""
