"""Recordings with their TextGrids, and the syllables in them."""
