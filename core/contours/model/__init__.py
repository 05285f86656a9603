"""The weighted-constraint model and its estimation. Only child processes import this."""
