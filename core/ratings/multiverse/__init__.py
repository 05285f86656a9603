"""Many models of the same ratings, side by side."""
