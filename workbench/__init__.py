"""Simulate category-learning experiments and compare the results with human data."""

from workbench.errors import InputError
lazy from workbench.cobweb.estimator import Cobweb

__all__ = ["Cobweb", "InputError"]
