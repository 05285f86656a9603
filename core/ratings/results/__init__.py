"""Fitting a model, and all that is reported of the fit."""
