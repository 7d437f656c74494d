"""A small experiment for tests to vary."""

import copy
from pathlib import Path

import workbench

ROOT = Path(__file__).parents[1]
CLASSICS = ["hayes_roth", "medin_schaffer_1", "medin_schaffer_2", "smith_minda", "shepard_six_types"]
STIMULI = {
    "features": {"x": ["0", "1"], "y": ["0", "1"], "z": ["0", "1"]},
    "categories": ["A", "B"],
    "tags": ["role"],
    "items": [
        {"id": "a1", "code": "000", "category": "A", "role": "old"},
        {"id": "a2", "code": "001", "category": "A", "role": "old"},
        {"id": "a3", "code": "010", "category": "A", "role": "old"},
        {"id": "b1", "code": "111", "category": "B", "role": "old"},
        {"id": "b2", "code": "110", "category": "B", "role": "old"},
        {"id": "n1", "code": "100", "role": "new"},
        {"id": "n2", "code": "011", "role": "new"},
    ],
}


def experiment(*schedule, items=None, **keys):
    """`items` maps ids to the keys to change in them."""
    stimuli = copy.deepcopy(STIMULI)
    for item in stimuli["items"]:
        item |= (items or {}).get(item["id"], {})
    schedule = schedule or [{"train": "learning", "blocks": 3}, {"test": "transfer"}]
    return {"stimuli": stimuli, "participants": 12, "schedule": list(schedule)} | keys


def responses(*schedule, **keys):
    return workbench.run(experiment(*schedule, **keys)).responses
