"""The YAML format. Validation, defaults, the JSON Schema and the reference tables all come from here."""

from workbench.design.schema.experiment import Condition, Experiment
from workbench.design.schema.phases import Criterion, Phase
from workbench.design.schema.questions import Comparison, Effect, HumanTable, Question
from workbench.design.schema.stimuli import Distractor, Item, StimulusSet
from workbench.design.schema.values import (
    FORMAT,
    MOST_PARTICIPANTS,
    MOST_TRIALS,
    MOST_VALUES,
    TIME,
    Choice,
    Range,
)

__all__ = [
    "FORMAT",
    "MOST_PARTICIPANTS",
    "MOST_TRIALS",
    "MOST_VALUES",
    "TIME",
    "Choice",
    "Comparison",
    "Condition",
    "Criterion",
    "Distractor",
    "Effect",
    "Experiment",
    "HumanTable",
    "Item",
    "Phase",
    "Question",
    "Range",
    "StimulusSet",
]
