"""Fitting parameters, comparing models, and checking by simulation that either can be trusted."""
