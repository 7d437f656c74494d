"""What participants make of new items: over the whole plane of two features, and person by person."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.boundaries import boundary
from workbench.cobweb.statistics import MISSING
from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.design.files import Reference, Source
from workbench.design.plans import Plan
from workbench.design.trials import EMPTY, Sequences
from workbench.errors import InputError, listing, unknown
from workbench.models.limits import declined
from workbench.models.lineup import adjusted, check, lacking, lineup
from workbench.results.results import Results
from workbench.simulate.executor import Chunk, chunks, in_parallel
from workbench.simulate.pieces import Progress
from workbench.simulate.respond import respond
from workbench.simulate.session import Session

SIDE = 33  # points along each feature
MARGIN = 0.08  # around the items, as a share of their range
MOST_MARKED = 300  # items of a condition
MOST_IN_PROFILE = 16  # items, unless they are named
PANEL = ["model", "condition"]


@dataclass(frozen=True)
class GeneralizationMap:
    """In all three tables, `x` and `y` are the two `features`."""

    features: tuple[str, str]
    probabilities: pd.DataFrame  # model, condition, x, y, answer, p: the mean over participants
    boundary: pd.DataFrame  # model, condition, x, y, x2, y2: pieces of the line where the likeliest changes
    items: pd.DataFrame  # condition, x, y, category: those that participant 1 learned, with their last label


def can_map(design: Design) -> bool:
    return all(len(group.stimuli.numeric) > 1 and group.stimuli.categories for group in design.groups)


def generalization_map(
    experiment: Reference | Source | Design,
    features: Sequence[str] | None = None,
    *,
    participants: int | None = None,
    seed: int | None = None,
    models: str | Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> GeneralizationMap:
    """Each category's probability on a grid over two numeric features, once the schedule is over.

    They are the first two by default. No other feature is shown.
    """
    design = Design.read(experiment, participants, seed)
    labels = [models] if isinstance(models, str) else models or design.source.record.get("models")
    chosen, pair = adjusted(lineup(design, labels), parameters or {}), _two_features(design, features)
    if (missing := lacking(chosen))[0]:
        raise InputError(missing[1])
    check(design, chosen)
    for label, model in chosen.items():
        for group in design.groups:
            reasons = declined(model, group)
            for plan in [
                plan for plan in group.timeline.plans if plan.name in reasons and not plan.spec.test
            ]:
                raise InputError(f"'{label}' has no map: {reasons[plan.name]}")
    items = pd.concat([_learned(design, group, pair) for group in design.groups], ignore_index=True)
    if items.empty:
        raise InputError(f"no item that is learned shows both {pair[0]} and {pair[1]}")
    xs, ys = (_axis(items[name]) for name in "xy")
    points = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1).reshape(-1, 2)
    totals: dict[tuple[str, Group], Any] = {}
    done, everyone = 0, design.spec.participants * len(chosen) * len(design.groups)
    work = in_parallel(
        lambda chunk, stop: (chunk, _summed(design, chunk, pair, points, stop)), chunks(design, chosen), jobs
    )
    with closing(work):
        for chunk, summed in work:
            totals[chunk.label, chunk.group] = totals.get((chunk.label, chunk.group), 0) + summed
            if progress:
                progress(done := done + len(chunk.participants), everyone)
    tables, lines = [], []
    for (label, group), total in totals.items():
        p, panel = total / design.spec.participants, {"model": label, "condition": group.name}
        for answer, own in zip(group.stimuli.categories, p.T, strict=True):
            tables.append(
                pd.DataFrame(panel | {"x": points[:, 0], "y": points[:, 1], "answer": answer, "p": own})
            )
        pieces = boundary(xs, ys, p.reshape(SIDE, SIDE, -1))
        lines.append(pd.DataFrame(pieces, columns=["x", "y", "x2", "y2"]).assign(**panel))
    marked = items.groupby("condition").head(MOST_MARKED)
    return GeneralizationMap(
        pair, pd.concat(tables, ignore_index=True), pd.concat(lines, ignore_index=True), marked
    )


def _two_features(design: Design, names: Sequence[str] | None) -> tuple[str, str]:
    if not can_map(design):
        raise InputError(f"a map needs categories and two numeric features, which {design.source.name} lacks")
    names = list(names or list(design.groups[0].stimuli.numeric)[:2])
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"a map needs two different features, not {listing(names)}")
    for group in design.groups:
        for name in [name for name in names if name not in group.stimuli.numeric]:
            raise InputError(unknown("numeric feature", name, group.stimuli.numeric))
    return names[0], names[1]


def _learned(design: Design, group: Group, pair: tuple[str, str]) -> pd.DataFrame:
    drawn, timeline = Sequences.draw(group, design.spec.seed, range(1, 2)), group.timeline
    learns = np.take([not plan.spec.test for plan in timeline.plans], timeline.columns["phase"])
    slots, own = np.flatnonzero(learns & (drawn.item[0] != EMPTY)), drawn.own(0)
    rows, labels = drawn.item[0, slots], [*own.categories, None]
    table = pd.DataFrame(
        {"condition": group.name, "x": own.column(pair[0])[rows], "y": own.column(pair[1])[rows]}
        | {"category": pd.array([labels[code] for code in drawn.lessons[0, slots, -1]], "str")}
    )
    return table.dropna(subset=["x", "y"]).drop_duplicates(["x", "y"], keep="last")


def _axis(values: pd.Series) -> NDArray[np.float64]:
    margin = MARGIN * (values.max() - values.min()) or 1
    return np.asarray(np.linspace(values.min() - margin, values.max() + margin, SIDE))


def _summed(
    design: Design, chunk: Chunk, pair: tuple[str, str], points: NDArray[np.float64], stop: Any
) -> NDArray[np.float64]:
    """(points, categories), over the chunk's participants. The choices are those of the last classification."""
    session, stimuli = Session(design, *chunk), chunk.group.stimuli
    codes = np.full((len(points), len(stimuli.attributes)), MISSING, np.int32)
    numbers = np.full((len(points), len(stimuli.numeric)), np.nan)
    numbers[:, [list(stimuli.numeric).index(name) for name in pair]] = points
    asking = [prompt.allowed for prompt in chunk.group.timeline.prompts if prompt.name == "category"]
    allowed = asking[-1] if asking else np.ones(len(stimuli.categories), bool)
    total, p = np.zeros((2, len(points), len(allowed)))
    places, luck, unused = np.arange(len(allowed)), np.zeros(len(points)), np.empty(len(points), np.int32)
    for row, subject in enumerate(session.subjects()):
        session.attend(row, subject, stop)
        model = subject.model
        raw = subject.ask(codes, model.perceive(subject.task, numbers), stimuli.position("category")).p
        respond(raw, allowed, places, True, float(model.gamma), float(model.lapse), luck, p, unused)
        total += p
    return np.asarray(total)


def transfer_items(design: Design) -> dict[str, list[str]]:
    """For each test that has a few: the items that it shows and no phase teaches, if they are so in every condition."""
    found: dict[str, list[list[str]]] = {}
    for group in design.groups:
        stimuli, plans = group.stimuli, group.timeline.plans
        new = np.ones(len(stimuli.ids), bool) if not stimuli.generation else ~stimuli.generation.drawn
        new[[*plan.pool for plan in plans if not plan.spec.test]] = False
        for plan in filter(_has_profile, plans):
            found.setdefault(plan.name, []).append(
                [stimuli.ids[row] for row in np.unique(plan.pool) if new[row]]
            )
    shared = {
        phase: [item for item in first if all(item in own for own in rest)]
        for phase, (first, *rest) in found.items()
    }
    return {phase: items for phase, items in shared.items() if 1 < len(items) <= MOST_IN_PROFILE}


def _has_profile(plan: Plan) -> bool:
    """Everyone has to be asked the same about the same items."""
    spec = plan.spec
    drawn = spec.sample or spec.per_category or spec.trials or plan.ragged
    return bool(spec.test) and not plan.host and not drawn and len(plan.prompts) == 1


def transfer_profiles(
    results: Results, phase: str | None = None, items: Sequence[str] | None = None
) -> pd.DataFrame:
    """How many participants gave each pattern of answers to a test's items, the commonest first.

    By default they are the new items of the first test that has some. `attrs` holds the `phase`, the `items`,
    and under `left_out` why a model has none.
    An item that was shown more than once counts with its commonest answer, or in a tie with the earliest.
    """
    if results.record["vary"]:
        raise InputError("profiles need a single run, not a sweep")
    design = Design.read(results.record["experiment"])
    tests = dict.fromkeys(
        plan.name for group in design.groups for plan in group.timeline.plans if _has_profile(plan)
    )
    usual = transfer_items(design)
    if not tests:
        raise InputError(
            "profiles need a test in which every participant is asked the same about the same items"
        )
    if (phase := phase or next(iter(usual or tests))) not in tests:
        raise InputError(unknown("test of the same items for everyone", phase, tests))
    if not (items := list(dict.fromkeys(items or usual.get(phase, ())))):
        raise InputError(f"'{phase}' does not have from 2 to {MOST_IN_PROFILE} new items; name the items")
    for group in design.groups:
        for plan in [plan for plan in group.timeline.plans if plan.name == phase]:
            shown = [group.stimuli.ids[row] for row in plan.pool]
            for item in [item for item in items if item not in shown]:
                raise InputError(unknown(f"item of '{phase}'", item, shown))
    keys = [*PANEL, "participant", "item"]
    rows = results.responses_of(phase).dropna(subset="response")
    rows = rows[rows.item.isin(items)].astype(dict.fromkeys([*PANEL, "item", "response"], "str"))
    if rows.empty:
        raise InputError(f"no model of this run can take the phase '{phase}'")
    votes = rows.groupby([*keys, "response"], sort=False).size().rename("votes").reset_index()
    modal = votes.loc[votes.groupby(keys, sort=False).votes.idxmax()]
    answers = modal.pivot(index=keys[:-1], columns="item", values="response")[items]
    between = "" if rows.response.str.len().max() == 1 else " "
    profiles = (
        answers.iloc[:, 0].str.cat([answers[item] for item in items[1:]], sep=between).rename("profile")
    )
    counts = profiles.reset_index().groupby([*PANEL, "profile"]).size().rename("participants").reset_index()
    counts["share"] = counts.participants / counts.groupby(PANEL).participants.transform("sum")
    table = rows[PANEL].drop_duplicates().merge(counts.sort_values("share", ascending=False, kind="stable"))
    table.attrs = {"phase": phase, "items": items, "left_out": list(_left_out(design, results, phase, table))}
    for reason in table.attrs["left_out"]:
        logging.getLogger(__name__).warning(reason)
    return table


def _left_out(design: Design, results: Results, phase: str, table: pd.DataFrame) -> Iterator[str]:
    shown = set(zip(table.model, table.condition, strict=True))
    for group in design.groups:
        tested = any(plan.name == phase for plan in group.timeline.plans)
        for label in results.record["models"]:
            if tested and (label, group.name) not in shown:
                reason = declined(lineup(design, [label])[label], group).get(phase, "it gave no answers")
                where = f" in '{group.name}'" * (len(design.groups) > 1)
                yield f"'{label}' has no profiles{where}: {reason}."
