"""The command that finds a table's good tests."""

import json
import sys
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Literal

from typer import Option
lazy import pandas as pd

import workbench
from workbench.cli import options
from workbench.cli.learning import Table
from workbench.errors import InputError, counted, listing, unknown
lazy from workbench import rule_tables
lazy from workbench.cli.terminal import printable, say, working
lazy from workbench.design.files import read_text
lazy from workbench.goodtests.rules import Rule, as_table, conjunction
lazy from workbench.results.spreadsheet import as_csv

MOST_GIRTS_SHOWN = 5


def rules(
    table: Table,
    label: Annotated[str, Option(metavar="COLUMN", help="The class that the rules conclude.")],
    names: Annotated[str | None, Option("--id", metavar="COLUMN", help="It names the rows.")] = None,
    min_support: Annotated[int, Option(metavar="N", help="Leave out rules that cover fewer rows.")] = 1,
    format: Annotated[Literal["text", "json", "csv"], Option(help="Of the rules.")] = "text",
    inside: Annotated[str | None, Option(metavar="ROW", help="Only the rules inside this row.")] = None,
    containing: Annotated[
        list[str] | None, Option(metavar="ATTRIBUTE=VALUE", help="Only the rules with this value. Repeats.")
    ] = None,
    dependencies: Annotated[
        bool, Option("--dependencies", help="Print the sets of attributes that determine the class.")
    ] = False,
    classify: Annotated[
        Path | None, Option(metavar="TABLE", help="Print this table as CSV, with classes and firing rules.")
    ] = None,
    girts: Annotated[bool, Option("--girts", help="In --classify, any GIRT fires its rule.")] = False,
    missing: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="What marks a missing cell, in place of ?; '' makes ? a value. Repeats."),
    ] = None,
    as_typed: options.AsTyped = False,
    max_rules: Annotated[int | None, Option(metavar="N", help="In place of the limit on rules.")] = None,
    max_steps: Annotated[int | None, Option(metavar="N", help="In place of the limit on a search.")] = None,
) -> None:
    """Print a table's most general rules that have no exception."""
    if dependencies + bool(classify) + bool(inside or containing) > 1:
        raise InputError("give only one of --dependencies, --classify, and --inside or --containing")
    if classify and format == "json":
        raise InputError("--classify prints CSV, not JSON")
    blanks = missing or ["?"]
    with working():
        cells = rule_tables.parse(read_text(table), str(table), label, names, blanks, as_typed)
        model = workbench.GoodTests(
            label, min_support, missing=blanks, as_typed=as_typed, max_rules=max_rules, max_steps=max_steps
        )
        try:
            model.fit(cells)
            if dependencies:
                return _print_dependencies(model, format)
            if not classify:
                chosen = _chosen(model, inside, options.assignments("--containing", containing))
                return _print_rules(model, chosen, format, whole=not (inside or containing))
        except InputError as error:
            raise InputError(f"{table}: {error}") from None
        decided = rule_tables.classified(model, classify, girts, as_typed)
    if absent := [name for name in cells if name != label and name not in decided]:
        print(
            printable(f"{classify} has no {listing(absent)}, so rules that need that can't fire."),
            file=sys.stderr,
        )
    return _write(as_csv(decided))


def _chosen(model: workbench.GoodTests, inside: str | None, values: dict[str, str]) -> list[Rule]:
    found = model.containing(values)
    if inside is None:
        return found
    names = {str(name): name for name in model.table.index}
    if inside not in names:
        raise InputError(unknown("row", inside, names))
    return [rule for rule in found if names[inside] in rule.rows]


def _write(text: str) -> None:
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def _print_rules(model: workbench.GoodTests, found: list[Rule], format: str, whole: bool) -> None:
    if format == "json":
        return _write("[" + ",".join(f"\n {json.dumps(rule.to_dict())}" for rule in found) + "\n]\n")
    if format == "csv":
        return _write(as_csv(as_table(found)))
    sections = []  # all are made first, since the search for GIRTs may be refused
    for label, size in model.table[model.label].value_counts(sort=False).items():
        own = [rule for rule in found if rule.label == label]
        title = f"{model.label} = {label}: {counted(size, 'row')}, {counted(len(own), 'rule')}"
        sections.append((title, [*_lines(model, rule) for rule in own]))
    if whole and (uncovered := model.uncovered()):
        sections.append(("In no rule", _uncovered(uncovered, model.min_support)))
    for number, (title, lines) in enumerate(sections):
        say("\n" * bool(number) + title, "bold")
        if lines:
            say("\n".join(lines))
    return None


def _lines(model: workbench.GoodTests, rule: Rule) -> list[str]:
    shorter = [f"    enough: {conjunction(girt)}" for girt in rule.girts if girt != rule.gmrt]
    if len(shorter) > MOST_GIRTS_SHOWN:
        shorter[MOST_GIRTS_SHOWN:] = [f"    and {len(shorter) - MOST_GIRTS_SHOWN:,} more in --format json"]
    return [
        f"  if {conjunction(rule.gmrt)} then {model.label} = {rule.label}",
        f"    support {rule.support:,}: {'row' if rule.support == 1 else 'rows'} {listing(rule.rows)}",
        *shorter,
    ]


def _uncovered(uncovered: dict[Hashable, list[Hashable]], min_support: int) -> list[str]:
    lines = [
        f"  row {name}: another class has all its values, in {listing(conflicts)}"
        for name, conflicts in uncovered.items()
        if conflicts
    ]
    rare = [name for name, conflicts in uncovered.items() if not conflicts]
    return lines + [f"  only in rules with support below {min_support:,}: {listing(rare)}"] * bool(rare)


def _print_dependencies(model: workbench.GoodTests, format: str) -> None:
    found = model.dependencies()
    if format == "json":
        _write(json.dumps(found) + "\n")
    elif format == "csv":
        _write(as_csv(pd.DataFrame({"attributes": [", ".join(map(str, each)) for each in found]})))
    else:
        lines = [f"{{{', '.join(map(str, each))}}} -> {model.label}" for each in found]
        say("\n".join(lines) or f"None: some rows differ in nothing but {model.label}.")
