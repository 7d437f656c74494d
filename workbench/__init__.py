"""Simulate category-learning experiments and compare the results with human data."""

from workbench.errors import InputError
lazy from workbench import text
lazy from workbench.api import replay, run, sweep
lazy from workbench.cobweb.classifiers import CobwebClassifier, ConvolutionalCobweb
lazy from workbench.cobweb.estimator import Cobweb
lazy from workbench.evolution.api import evolve
lazy from workbench.evolution.replay import Lifetimes
lazy from workbench.exporting import export
lazy from workbench.fitting.api import compare, fit, recover
lazy from workbench.goodtests.estimator import GoodTests
lazy from workbench.models.plugins import register
lazy from workbench.models.trial_by_trial import TrialModel
lazy from workbench.report import write_report
lazy from workbench.results.findings import Findings
lazy from workbench.results.results import Results, load
lazy from workbench.transfer import generalization_map, transfer_profiles

__all__ = [
    "Cobweb",
    "CobwebClassifier",
    "ConvolutionalCobweb",
    "Findings",
    "GoodTests",
    "InputError",
    "Lifetimes",
    "Results",
    "TrialModel",
    "compare",
    "evolve",
    "export",
    "fit",
    "generalization_map",
    "load",
    "recover",
    "register",
    "replay",
    "run",
    "sweep",
    "text",
    "transfer_profiles",
    "write_report",
]
