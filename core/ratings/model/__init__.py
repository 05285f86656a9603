"""The regression: its design, its priors and its response families."""
