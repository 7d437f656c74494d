"""The three summary tables of a run."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from workbench.analysis import intervals
from workbench.analysis.effects import judge
from workbench.analysis.fits import Fitter
from workbench.analysis.scores import Scores
from workbench.analysis.smoothing import smoothed
from workbench.design.cells import Cells
from workbench.design.design import Design
from workbench.design.measures import UNBOUNDED
from workbench.models.limits import obstacle
from workbench.models.lineup import Lineup

type Rows = dict[str, list[dict[str, Any]]]  # of each table


class Summary:
    """Gathers the rows of one point of a sweep after another."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._fitters = {c: Fitter(c, design.spec.seed) for c in design.comparisons if c.human is not None}
        self._rows: Rows = {"means": [], "fits": [], "effects": []}

    def add(self, rows: Rows) -> None:
        for name, more in rows.items():
            self._rows[name] += more

    def rows(self, scores: Scores, models: Lineup, point: Mapping[str, Any]) -> Rows:
        labels = list(models)

        def why_not(label: str, cells: Cells) -> str | None:
            return obstacle(models[label], cells)

        rows: Rows = {name: [] for name in self._rows}
        for label in labels:
            for comparison in self._design.comparisons:
                cells, about = comparison.cells, {**point, "model": label, "comparison": comparison.name}
                if label not in (cells.models or labels):
                    continue
                sample = scores.of(cells, [label])
                estimate = intervals.mean(sample)
                shown = estimate
                if comparison.spec.interval == "bootstrap":
                    shown = intervals.bootstrap(sample, estimate, self._design.spec.seed)
                if comparison.spec.measure not in UNBOUNDED:
                    shown = shown._replace(low=shown.low.clip(0, 1), high=shown.high.clip(0, 1))
                columns = (
                    cells.labels | shown._asdict() | {"human": comparison.human and comparison.human.values}
                )
                if comparison.spec.smooth:
                    columns["smooth"] = smoothed(cells, estimate.mean, comparison.spec.smooth)
                about["note"] = why_not(label, cells)
                rows["means"].append(about | columns)
                if about["note"] and comparison in self._fitters:
                    rows["fits"].append(about | {"n": 0, "left_out": 0})
                elif comparison in self._fitters:
                    with self._design.source.document.located("comparisons", comparison.name):
                        rows["fits"].append(about | self._fitters[comparison].fit(sample, estimate))
        for effect in self._design.effects:
            rows["effects"] += [{**point, **row} for row in judge(effect, scores, labels, why_not)]
        return rows

    def tables(self, varied: list[str]) -> dict[str, pd.DataFrame]:
        levels = self._design.columns.levels
        by = {
            name: "Int64" if isinstance(levels[name], range) else "str"
            for c in self._design.comparisons
            for name in c.cells.by
        }
        smooth = ["smooth"] * any(c.spec.smooth for c in self._design.comparisons)
        fit = ("spearman", "spearman_low", "spearman_high", "pearson", "rmse", "baseline", "ceiling")
        bands = ("pearson_low", "pearson_high", "rmse_low", "rmse_high")
        types = {
            "means": {
                "comparison": "str",
                **by,
                "n": "int64",
                **_numbers("mean", "low", "high", *smooth, "human"),
            },
            "fits": {
                "comparison": "str",
                "n": "int64",
                **_numbers(*fit, *bands),
                "left_out": "int64",
                "note": "str",
            },
            "effects": {
                "effect": "str",
                **_numbers("difference", "low", "high"),
                "verdict": "str",
                "weakest": "str",
                "n": "int64",
            },
        }
        for name in "means", "effects":
            if any(row.get("note") for row in self._rows[name]):
                types[name]["note"] = "str"
        rows = self._rows | {"means": [*_cell_rows(entry) for entry in self._rows["means"]]}
        return {
            name: pd.DataFrame(rows[name], columns=["model", *varied, *columns]).astype(
                {"model": "str"} | columns
            )
            for name, columns in types.items()
        }


def _numbers(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "float64")


def _cell_rows(entry: Mapping[str, Any]) -> list[dict[str, Any]]:
    by_cell = {name: list(values) for name, values in entry.items() if pd.api.types.is_list_like(values)}
    return [
        {**entry, **dict(zip(by_cell, cell, strict=True))} for cell in zip(*by_cell.values(), strict=True)
    ]
