"""Phonotactic probability and neighbourhood density."""
