"""An experiment with its files read and everything checked that can be checked without simulating."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench.design import schema, variables
from workbench.design.cells import Cells
from workbench.design.conditions import Columns, Group
from workbench.design.document import Entries
from workbench.design.files import Reference, Source
from workbench.design.human import HumanData
from workbench.design.questions import Comparison, Effect
from workbench.design.schedule import Timeline
from workbench.design.sets import read_set, with_items
from workbench.design.stimuli import Stimuli
from workbench.design.table import parse_table
from workbench.errors import InputError
from workbench.validation import Mistake, under, validated

ONLY_CONDITION = "all"
MOST_SCORES = 250_000_000  # participants times cells, for one model


@dataclass(frozen=True, eq=False)
class Design:
    source: Source
    spec: schema.Experiment  # with the contents of every file in place of its name
    columns: Columns
    comparisons: list[Comparison]
    effects: list[Effect]

    @classmethod
    def read(
        cls, experiment: Reference | Source | Design, participants: int | None = None, seed: int | None = None
    ) -> Design:
        if isinstance(experiment, Design):
            if participants is None and seed is None:
                return experiment
            experiment = experiment.source
        source = experiment if isinstance(experiment, Source) else Source.of(experiment)
        given = {
            key: value for key, value in (("participants", participants), ("seed", seed)) if value is not None
        }
        changes = validated(schema.Experiment, given).model_dump(include=set(given))
        with source.document.located():
            if isinstance(source.document.data, Mapping) and "features" in source.document.data:
                raise Mistake(
                    "features belong in a stimulus set, which an experiment gives under 'stimuli'", "features"
                )
            spec = validated(schema.Experiment, source.document.data).model_copy(update=changes)
            return cls._built(spec, source)

    @classmethod
    def _built(cls, spec: schema.Experiment, source: Source) -> Design:
        spec, groups = _groups(spec, source)
        columns, labels = Columns(groups, spec.participants), list(spec.models)
        comparisons, effects = [], []
        for name, comparison in spec.comparisons.items():
            with under("comparisons", name):
                comparisons.append(_with_human(Comparison.of(name, comparison, columns, labels), source))
        for name, effect in spec.effects.items():
            with under("effects", name):
                effects.append(Effect.of(name, effect, columns, labels))
        spec = spec.model_copy(update={"comparisons": {c.name: c.spec for c in comparisons}})
        design = cls(source, spec, columns, comparisons, effects)
        sizes = (len(cells) * len(cells.groups) * (1 + cells.pooled) for cells in design.cells)
        if spec.participants * sum(sizes) > MOST_SCORES:
            message = (
                f"participants times cells is over the limit of {MOST_SCORES:,}; ask for fewer of either"
            )
            raise Mistake(message, "participants")
        return design

    def varied(self, changes: Mapping[str, Any]) -> Design:
        """With keys of phases changed, as in `{"learning.blocks": 4}`."""
        if not changes:
            return self
        try:
            with self.source.document.located():
                return self._built(variables.changed(self.spec, changes), self.source)
        except InputError as error:
            settings = ", ".join(f"{key}={value}" for key, value in changes.items())
            raise InputError(f"with {settings}: {error}") from None

    def with_curves(self) -> Design:
        """With a learning curve for each phase of training or probes, unless there is one already."""
        if any(name in schema.TIME for comparison in self.comparisons for name in comparison.spec.by):
            return self
        specs = {}
        for plan in (plan for group in self.groups for plan in group.timeline.plans):
            if plan.spec.train or plan.host:
                time = (
                    "segment" if (plan.host or plan).spec.segment else "block" if plan.blocks > 1 else "trial"
                )
                smooth = plan.length // 6 if time == "trial" and plan.length >= 48 else None
                by = ["condition"] * (len(self.groups) > 1) + [time]
                specs[f"curve of {plan.name}"] = schema.Comparison(
                    phase=plan.name, measure="p_correct", by=by, smooth=smooth
                )
        comparisons = list(self.comparisons)
        for name in [name for name in specs if name not in self.spec.comparisons]:
            with suppress(Mistake):  # no trial of the phase has a right answer
                comparisons.append(Comparison.of(name, specs[name], self.columns, []))
        spec = self.spec.model_copy(update={"comparisons": {c.name: c.spec for c in comparisons}})
        return replace(self, spec=spec, comparisons=comparisons)

    @property
    def groups(self) -> list[Group]:
        return self.columns.groups

    @cached_property
    def measures(self) -> set[str]:
        return {cells.measure for cells in self.cells}

    @property
    def cells(self) -> list[Cells]:
        return [c.cells for c in self.comparisons] + [
            cells for effect in self.effects for cells in effect.cells
        ]


def _groups(spec: schema.Experiment, source: Source) -> tuple[schema.Experiment, list[Group]]:
    shared = read_set(spec.stimuli, source, "stimuli") if spec.stimuli else None
    groups, conditions = [], {}
    for name, given in (spec.conditions or {ONLY_CONDITION: None}).items():
        condition, at = given or schema.Condition(), ("conditions", name)
        own = read_set(condition.stimuli, source, *at, "stimuli") if condition.stimuli else None
        chosen, schedule, items = own or shared, condition.schedule or spec.schedule, condition.items
        if chosen is None or not schedule:
            key = "schedule" if chosen else "stimuli"
            raise Mistake(f"the key '{key}' is missing or empty", *at if spec.conditions else [key])
        stimuli = chosen.stimuli
        if isinstance(items, str) or (
            isinstance(items, list) and any(isinstance(i, schema.Item) for i in items)
        ):
            replaced = with_items(chosen.spec, items, source, source.document, source.folder, *at)  # type: ignore[arg-type]
            stimuli, items = replaced.stimuli, replaced.spec.items
        elif items is not None:
            with under(*at, "items"):
                stimuli = stimuli.subset(stimuli.select(items))  # type: ignore[arg-type]
        if not stimuli.ids:
            raise Mistake("the stimulus set has no items", *at if spec.conditions else ["stimuli"])
        with under(*at if condition.schedule else (), "schedule"):
            groups.append(
                Group(name, stimuli, _timeline(schedule, stimuli, name if spec.conditions else None))
            )
        conditions[name] = condition.model_copy(update={"stimuli": own and own.spec, "items": items})
    changes = {"stimuli": shared and shared.spec, "conditions": conditions if spec.conditions else {}}
    return spec.model_copy(update=changes), groups


def _timeline(schedule: list[schema.Phase], stimuli: Stimuli, condition: str | None) -> Timeline:
    try:
        return Timeline.of(schedule, stimuli)
    except Mistake as mistake:
        raise Mistake(
            f"in condition '{condition}': " * bool(condition) + str(mistake), *mistake.path
        ) from None


def _with_human(comparison: Comparison, source: Source) -> Comparison:
    spec = comparison.spec
    if spec.human is None:
        return comparison
    human = schema.HumanTable(file=spec.human) if isinstance(spec.human, str) else spec.human
    if human.file is None:
        rows, at = Entries(human.rows), ("comparisons", comparison.name, "human", "rows")
        rows.lines = {row: source.document.line((*at, row)) or 0 for row in range(len(rows))}
        table = replace(source.document, data=rows)
    else:
        with under("human", "file"):
            path, text = source.read(human.file, source.folder)
        column, own = spec.column or spec.measure, {new: old for old, new in human.rename.items()}
        expected = [*spec.by, *human.where, *human.rename, spec.n or ""]
        table = parse_table(text, str(path), own.get(column, column), expected)
        human = human.model_copy(update={"file": None, "rows": [dict(row) for row in table.data]})
    spec = spec.model_copy(update={"human": human})
    return replace(comparison, spec=spec, human=HumanData.of(spec, table, comparison.cells))
