"""Draws from the posterior of one part of the model. Only child processes import this."""
