"""Rewrite the manual's tables that take minutes: `python docs/slow.py grid` or `recovery`."""

import re
import sys

import ablations
from update import ROOT, number, table

import workbench
from workbench.cli.terminal import working
from workbench.fitting import notes
from workbench.simulate.pieces import LOCAL, connected

STUDY, PAIR = "medin_schaffer_2", ["cobweb", "context"]


def grid(**options):
    found = workbench.compare(**options)
    labels = list(found.grid.columns[3:])
    held = found.overview.set_index(["experiment", "model"])
    counts = (held.holds.astype(str) + " of " + held.effects.astype(str)).to_dict()
    rows = [
        [f"[`{name}`](#{name})", *(counts.get((name, m), "–") for m in labels)]
        for name in found.record["experiments"]
    ]
    totals = found.overview.groupby("model")[["holds", "effects"]].sum()
    rows.append(["all", *(f"{totals.holds[m]} of {totals.effects[m]}" for m in labels)])
    parts = [notes.grid(found) + "\n", "## Effects that hold\n", table(["study", *labels], rows)]
    for name, own in found.grid.fillna("–").groupby("experiment", sort=False):
        rows = [
            [
                title if kind in ("count", "effect") else f"{kind}: {title}",
                *(c.replace("fails", "**fails**") for c in cells),
            ]
            for _, kind, title, *cells in own.itertuples(index=False)
        ]
        parts += [f"## {name}\n", table(["", *labels], rows), _remarks(found, name)]
    return "\n".join(filter(None, parts))


def _remarks(found, name):
    models, warnings, values = (
        t[t.experiment == name] for t in (found.models, found.warnings, found.parameters)
    )
    lines = [f"Fitted to *{m.comparisons}*, by {m.objective}." for m in models[:1].itertuples()]
    for label, own in values.groupby("model", sort=False):
        shown = (f"{v.parameter} {v.value:.3g}{'†' * isinstance(v.at_bound, str)}" for v in own.itertuples())
        own = warnings.warning[warnings.model == label]
        doubts = [text.partition(";")[0] for text in own if not re.search("at its (lower|upper) bound", text)]
        lines.append(f"- `{label}`: {'; '.join([', '.join(shown), *doubts])}.")
    lines += [
        f"- `{w.model}`: {w.warning}." for w in warnings.itertuples() if w.model not in set(models.model)
    ]
    return "".join(f"{line}\n" if line.startswith("-") else f"{line}\n\n" for line in lines)


def recovery(**options):
    alone = workbench.recover(STUDY, models=PAIR, free=["alpha", "s"], confusion=False, **options)
    usual = workbench.recover(STUDY, models=PAIR, **options)
    columns = [found.parameters.set_index(["model", "parameter"]) for found in (alone, usual)]
    rows = [
        [f"`{model}`", f"`{name}`", *(_recovered(column, (model, name)) for column in columns)]
        for model, name in columns[1].index
    ]
    shares = usual.confusion.groupby("true_model", sort=False).share
    return "\n".join(
        [
            table(["model", "parameter", "gamma and lapse known", "gamma and lapse fitted too"], rows),
            notes.CONFUSION + " Gamma and lapse are fitted too.\n",
            table(["true model", *PAIR], [[f"`{label}`", *map(number, own)] for label, own in shares]),
        ]
    )


def _recovered(parameters, key):
    if key not in parameters.index:
        return ""
    row = parameters.loc[key]
    verdict = row.verdict if row.verdict == "recovered" else f"**{row.verdict}**"
    return f"{number(row.spearman)} [{number(row.low)}, {number(row.high)}] {verdict}"


def main(page):
    with working("pieces") as progress, connected(LOCAL, None) as client:
        tables = {"grid": grid, "recovery": recovery}[page](cluster=client, progress=progress)
    write(page, tables)
    if page == "grid":
        write("ablations", ablations.tables())


def write(page, tables):
    path = ROOT / "docs" / f"{page}.md"
    before, opening, rest = path.read_text().partition(f"<!-- slow: {page} -->\n")
    path.write_text(before + opening + tables + rest[rest.index("<!-- slow: end -->") :])


if __name__ == "__main__":
    main(*sys.argv[1:])
