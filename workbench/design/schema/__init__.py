"""The YAML format. Validation, defaults, the JSON Schema and the reference tables all come from here."""

from workbench.design.schema.experiment import Condition, Experiment, Spread
from workbench.design.schema.phases import Criterion, Phase, Runs
from workbench.design.schema.questions import Comparison, Effect, HumanTable, Question
from workbench.design.schema.stimuli import Distractor, Generator, Item, Member, StimulusSet
from workbench.design.schema.values import (
    FORMAT,
    MOST_GENERATED,
    MOST_PARTICIPANTS,
    MOST_TRIALS,
    MOST_VALUES,
    TIME,
    Choice,
    Range,
)

__all__ = [
    "FORMAT",
    "MOST_GENERATED",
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
    "Generator",
    "HumanTable",
    "Item",
    "Member",
    "Phase",
    "Question",
    "Range",
    "Runs",
    "Spread",
    "StimulusSet",
]
