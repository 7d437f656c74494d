"""Responses as one long table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from workbench.simulate.responses import ANSWERED, Responses

DESIGN = (
    "condition",
    "participant",
    "phase",
    "block",
    "segment",
    "trial",
    "item",
    "category",
    "asked",
    "response",
)


def as_arrow(responses: Responses, labels: Sequence[str], point: Mapping[str, Any]) -> pa.Table:
    """A row for each response. `labels` are the run's models, and `point` is the sweep's."""
    answered, columns = responses.state == ANSWERED, responses.columns
    rows = int(answered.sum())

    def numbered(name: str) -> pa.Array:
        numbers, levels = (
            np.broadcast_to(responses.numbered(name), answered.shape)[answered],
            columns.levels[name],
        )
        if name in ("correct", "met_criterion"):
            return pa.array(numbers > 0, mask=numbers < 0)
        if isinstance(levels, range):
            return pa.array(numbers + 1, pa.int64() if name == "segment" else pa.int32(), mask=numbers < 0)
        return _text(numbers, levels)

    table = {"model": _text(np.full(rows, labels.index(responses.model)), labels)}
    table |= {name: pa.repeat(value, rows) for name, value in point.items()}
    table |= {name: numbered(name) for name in (*DESIGN, "correct") if name in columns.levels}
    for name in (
        *(f"p_{answer}" for answer in columns.answers),
        "p_correct",
        "familiarity",
        *responses.judged,
    ):
        table[name] = pa.array(responses.measure(name)[answered], from_pandas=True)
    table |= {name: numbered(name) for name in ("met_criterion", *columns.tags) if name in columns.levels}
    for name, values in responses.features.items():
        levels = columns.varying[name]
        table[name] = (
            _text(values[answered], levels) if levels else pa.array(values[answered], from_pandas=True)
        )
    for name, values in responses.parameters.items():
        table[f"own_{name}"] = pa.array(values.repeat(answered.sum(axis=1)), from_pandas=True)
    # Every point of a sweep has the same columns, even one at which feedback is certain.
    if columns.withholds or any(key.endswith(".feedback") for key in point):
        table.setdefault("feedback", pa.array(responses.feedback[answered].astype(np.int8)))
    for name, levels in columns.distractors.items():
        codes = responses.distractors[name][answered] if name in responses.distractors else np.full(rows, -1)
        table.setdefault(name, _text(codes, levels))
    return pa.table(table)


def _text(numbers: NDArray[Any], levels: Sequence[str]) -> pa.Array:
    indices = pa.array(numbers.astype(np.int32), mask=numbers < 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(levels, pa.string()))


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Text is categorical. Truth values and segments, which can be missing, keep their kind."""
    return table.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype(), pa.int64(): pd.Int64Dtype()}.get)
