"""Wordlikeness ratings and their mixed-effects zero-one-inflated beta (ZOIB) regression."""
