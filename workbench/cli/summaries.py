"""Results as tables to read."""

import math
from typing import Any

import pandas as pd

from workbench.cli.terminal import say, show
from workbench.models.lineup import UNREMARKABLE
from workbench.results.results import Results

MOST_CELLS = 40  # of a comparison that is printed without being asked for
LONGEST_SETTING = 120  # characters
INTERVALS = "Intervals are 95%, over simulated participants: simulation error, not human noise."
YARDSTICKS = {
    "baseline": "baseline: the Spearman from knowing only each item's category.",
    "ceiling": "ceiling: the median Spearman of a perfect model, given the number of human answers.",
}


def print_results(results: Results, all_means: bool) -> None:
    record, experiment = results.record, results.record["experiment"]
    varied, conditions = list(record["vary"]), len(experiment.get("conditions", ()))
    say(experiment.get("title", record["name"]), "bold")
    groups = f" in each of {conditions} conditions" if conditions > 1 else ""
    say(f"{experiment['participants']:,} simulated participants{groups}, seed {record['seed']}")
    for label in record["models"]:
        fixed = {
            k: v for k, v in experiment["models"][label].items() if not {k, f"{label}.{k}"} & set(varied)
        }
        fixed = {k: v for k, v in fixed.items() if (k, v) not in UNREMARKABLE}
        say(
            f"{label}: {', '.join(f'{k} {_setting(v)}' for k, v in fixed.items() if (k, v) != ('model', label))}"
        )
    keys = ["model"] * (len(record["models"]) > 1) + varied
    _means(results, keys, all_means)
    if len(results.fits):
        _fits(results.fits, keys)
    if len(results.effects):
        _effects_of_sweep(results.effects, keys) if len(varied) == 1 else _effects(
            results.effects, keys, experiment["participants"]
        )
    say()
    say(
        INTERVALS if len(results.means) or len(results.effects) else "There are no comparisons or effects.",
        "dim",
    )


def _setting(value: object) -> str:
    """One that is read from a file, as a generator is, can fill the screen."""
    return str(value) if len(str(value)) <= LONGEST_SETTING else "(as given)"


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{round(value, 3) + 0.0:.3f}"


def _interval(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"[{_number(low)}, {_number(high)}]"


def _keys(row: dict[str, Any], names: list[str]) -> list[Any]:
    values = (row[name] for name in names)
    return [
        None if pd.isna(value) else f"{value:.4g}" if isinstance(value, float) else value for value in values
    ]


def _means(results: Results, keys: list[str], everything: bool) -> None:
    """Unasked, the short ones: of the first comparison with people, and of those that give only means."""
    specs, shown = results.record["experiment"].get("comparisons", {}), bool(results.record["vary"])
    for name, table in results.means.groupby("comparison", sort=False):
        spec, by = specs[name], keys + specs[name].get("by", [])
        if not everything and "human" not in spec and len(table) > MOST_CELLS:
            say(f"\n{name}: {len(table):,} means. Print them with --means, or save them with --out.")
        elif everything or (len(table) <= MOST_CELLS and not (shown and "human" in spec)):
            shown |= "human" in spec
            rows = [
                [
                    *_keys(r, by),
                    r["n"],
                    _number(r["mean"]),
                    _interval(r["low"], r["high"]),
                    _number(r["human"]),
                ]
                for r in table.to_dict("records")
            ]
            people = f"people ({spec.get('column', spec['measure'])})"
            show(
                f"Means: {name}",
                [*by, "n", spec["measure"], "interval", people],
                rows,
                "\n".join(_reasons(table, keys)),
            )


def _reasons(table: pd.DataFrame, keys: list[str]) -> list[str]:
    """Why a model has no values."""
    rows = table.dropna(subset="note").to_dict("records") if "note" in table else []
    return list(
        dict.fromkeys(f"{', '.join(map(str, _keys(r, keys))) or 'Empty'}: {r['note']}." for r in rows)
    )


def _fits(fits: pd.DataFrame, keys: list[str]) -> None:
    order = {name: place for place, name in enumerate(fits.comparison.unique())}
    records = sorted(fits.to_dict("records"), key=lambda row: order[row["comparison"]])
    rows = [
        [
            *_keys(row, ["comparison", *keys, "n"]),
            _number(row["spearman"]),
            _interval(row["spearman_low"], row["spearman_high"]),
            *(_number(row[name]) for name in ("pearson", "rmse", "baseline", "ceiling")),
        ]
        for row in records
    ]
    notes = [text for name, text in YARDSTICKS.items() if fits[name].notna().any()]
    for row in records:
        if isinstance(row["note"], str):
            notes.append(f"{', '.join(map(str, _keys(row, ['comparison', *keys])))}: {row['note']}.")
        if row["left_out"]:
            notes.append(f"{row['comparison']}: {row['left_out']} empty human cell(s) left out.")
    header = ["comparison", *keys, "cells", "Spearman", "interval", "r", "RMSE", *YARDSTICKS]
    show("Fit to people", header, rows, "\n".join(dict.fromkeys(notes)))


def _effects(effects: pd.DataFrame, keys: list[str], participants: int) -> None:
    rows = [
        [*_keys(r, ["effect", *keys]), _number(r["difference"]), _interval(r["low"], r["high"]), r["verdict"]]
        for r in effects.to_dict("records")
    ]
    weak = effects[effects.verdict != "holds"] if not keys else effects[:0]
    notes = [f"{row.effect}: weakest at {row.weakest}." for row in weak.dropna(subset="weakest").itertuples()]
    notes += _reasons(effects, ["effect", *keys])
    for row in effects[effects.n.between(1, participants - 1)].itertuples():
        notes.append(f"{row.effect}: a side rests on only {row.n:,} participant(s).")
    note = "\n".join(dict.fromkeys(notes))
    show("Effects", ["effect", *keys, "difference", "interval", "verdict"], rows, note)


def _effects_of_sweep(effects: pd.DataFrame, keys: list[str]) -> None:
    """One row for each stretch of the parameter over which a verdict stays the same."""
    *others, parameter = keys
    rows = []
    for names, table in effects.sort_values(parameter, kind="stable").groupby(
        ["effect", *others], sort=False
    ):
        for _, stretch in table.groupby((table.verdict != table.verdict.shift()).cumsum()):
            ends = dict.fromkeys(_keys(stretch.iloc[place], [parameter])[0] for place in (0, -1))
            rows.append([*names, " to ".join(map(str, ends)), stretch.verdict.iloc[0]])
    show("Effects", ["effect", *keys, "verdict"], rows)
