"""Simulate category-learning experiments and compare the results with human data."""

from workbench.errors import InputError
lazy from workbench.api import replay, run, sweep
lazy from workbench.cobweb.classifiers import CobwebClassifier, ConvolutionalCobweb
lazy from workbench.cobweb.estimator import Cobweb
lazy from workbench.fitting.api import compare, fit, recover
lazy from workbench.results.findings import Findings
lazy from workbench.results.results import Results, load

__all__ = [
    "Cobweb",
    "CobwebClassifier",
    "ConvolutionalCobweb",
    "Findings",
    "InputError",
    "Results",
    "compare",
    "fit",
    "load",
    "recover",
    "replay",
    "run",
    "sweep",
]
