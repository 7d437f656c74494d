"""Rewrite what is generated: the JSON Schema, and the manual's tables between <!-- NAME --> and <!-- end -->."""

import json
import re
from pathlib import Path

import pandas as pd

import workbench
from workbench.authoring import json_schema
from workbench.cobweb.parameters import AblationParameters
from workbench.design import schema
from workbench.models import MODELS
from workbench.models.protocol import Model, tailored

ROOT = Path(__file__).parents[1]
# The comparison that MacLellan et al. (2026) report, their value, and the harder comparison.
HEADLINES = [
    ("hayes_roth", "classification", ".96", "classification, 28 items"),
    ("hayes_roth", "recognition", ".95", "recognition, 28 items"),
    ("medin_schaffer_1", "ratings", ".95", "ratings, correct"),
    ("medin_schaffer_2", "ratings", ".96", "choices, correct"),
    ("smith_minda", "curves", "", "curves, correct"),
    ("shepard_six_types", "learning curves", "", None),
]


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def number(value, digits=2):
    return "" if pd.isna(value) else re.sub(r"\b0\.", ".", f"{round(value, digits) + 0.0:.{digits}f}")


def spearman(fit):
    return f"{number(fit.spearman)} [{number(fit.spearman_low)}, {number(fit.spearman_high)}]"


def keys(name):
    def default(field):
        if field.is_required():
            return "required"
        return "" if field.default in (None, [], {}) else f"`{json.dumps(field.default).replace('"', '')}`"

    fields = getattr(schema, name).model_fields
    return table(
        ["key", "meaning", "default"], [[f"`{k}`", f.description, default(f)] for k, f in fields.items()]
    )


def parameters(name):
    kind = (
        AblationParameters if name == "ablations" else tailored(MODELS[name], ("FEATURE",), (), ("CATEGORY",))
    )
    rows = [
        [f"`{key}`", field.description, f"`{json.dumps(field.default).replace('"', '')}`"]
        for key, field in kind.model_fields.items()
        if key not in Model.model_fields
    ]
    return table(["parameter", "meaning", "default"], rows)


def headline():
    rows = []
    for name, comparison, published, harder in HEADLINES:
        fits = workbench.run(name).fits.set_index("comparison")
        fit, other = fits.loc[comparison], f"{number(fits.spearman[harder])} ({harder})" if harder else ""
        rows.append([f"`{name}`", comparison, published, spearman(fit), number(fit.baseline), other])
    return table(["study", "comparison", "published", "workbench", "baseline", "harder comparison"], rows)


def study(name):
    results = workbench.run(name, participants=500, models="cobweb")
    fits = [
        [
            f.comparison,
            f.n,
            spearman(f),
            number(f.pearson),
            number(f.rmse, 3),
            number(f.baseline),
            number(f.ceiling),
        ]
        for f in results.fits.itertuples()
    ]
    effects = [
        [e.effect, number(e.difference, 3), e.verdict if e.verdict == "holds" else f"**{e.verdict}**"]
        for e in results.effects.itertuples()
    ]
    header = ["comparison", "cells", "Spearman", "r", "RMSE", "baseline", "ceiling"]
    return table(header, fits) + "\n" + table(["effect in people", "Cobweb's difference", "verdict"], effects)


def generated():
    """Each file, with the text that it should have."""

    def block(found):
        kind, *arguments = found[1].split()
        content = {"keys": keys, "headline": headline, "parameters": parameters, "study": study}[kind](
            *arguments
        )
        return f"<!-- {found[1]} -->\n{content}<!-- end -->"

    for path in ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")):
        yield (
            path,
            re.sub(r"<!-- ((?!end )[\w ]+) -->\n.*?<!-- end -->", block, path.read_text(), flags=re.DOTALL),
        )
    for path, stimuli in ("simulations/experiment.schema.json", False), ("stimuli/stimuli.schema.json", True):
        yield ROOT / path, json.dumps(json_schema(stimuli), indent=1) + "\n"


if __name__ == "__main__":
    for path, text in generated():
        path.write_text(text)
