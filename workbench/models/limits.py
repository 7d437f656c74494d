"""The phases that a model can't take and the measures that it can't give, each with its reason."""

from collections.abc import Mapping

from workbench.design.cells import Cells
from workbench.design.conditions import Group
from workbench.design.plans import Plan
from workbench.models.protocol import Model


def declined(model: Model, group: Group) -> dict[str, str]:
    """By name of phase. Without a phase of learning, nothing that follows it means anything either."""
    reasons, lasting = {}, None
    for plan in group.timeline.plans:
        if reason := lasting or _objection(model, group, plan):
            reasons[plan.name] = reason
        if not plan.spec.test:
            lasting = reason
    return reasons


def _objection(model: Model, group: Group, plan: Plan) -> str | None:
    spec = plan.spec
    if spec.sort and not model.trees:
        return f"the model learns no tree to cut into groups, as the phase '{plan.name}' asks"
    if plan.kind == "pair" and not model.has_familiarity:
        return (
            f"the model gives no familiarity to choose between two items by, as the phase '{plan.name}' asks"
        )
    if plan.kind == "pair" and plan.stimuli.chances[plan.pool].any() and not model.has_typicality:
        return (
            f"the model gives no typicality to choose between two items by, as the phase '{plan.name}' asks"
        )
    if {*spec.ask} - {"category"} and not model.infers_features:
        return f"the model can't infer a feature, as the phase '{plan.name}' asks"
    unlabelled = spec.feedback < 1 or "category" in spec.hide
    if (
        model.needs_labels
        and not spec.test
        and (unlabelled or not plan.stimuli.chances[plan.pool].any(1).all())
    ):
        return f"the model can't learn without a label, as the phase '{plan.name}' asks"
    return None


def declined_in(cells: Cells, group: Group, reasons: Mapping[str, str]) -> str | None:
    """The reason for the first declined phase that the cells draw on."""
    return next((reasons[name] for name in cells.phases(group) if name in reasons), None) if reasons else None


def obstacle(model: Model, cells: Cells) -> str | None:
    """Why the model has no values for these cells."""
    if cells.measure == "familiarity" and not model.has_familiarity:
        return "the model gives no familiarity"
    if cells.measure == "typicality" and not model.has_typicality:
        return "the model gives no typicality"
    if cells.measure == "category_utility" and not model.infers_features:
        return "the model can't infer features from a label, as category utility needs"
    for group in cells.groups:
        if reason := declined_in(cells, group, declined(model, group)):
            return reason
    return None
