"""Languages, their romanisations, and the lexicons that stimuli are scored against."""
