"""From recordings of a word list to TextGrids."""
