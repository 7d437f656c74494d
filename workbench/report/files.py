"""A report's folder, which is written whole or not at all."""

import json
import re
from pathlib import Path

from workbench.errors import InputError
from workbench.report import figures, latex, markdown, page
from workbench.report.figures import Widths
from workbench.report.paper import Figure, Paper, Table
from workbench.results.spreadsheet import as_csv
from workbench.storage import earlier_files, whole_folder

FORMAT = 1
CONTENTS, PAGE = "report.json", "report.html"


def write(paper: Paper, out: Path, widths: Widths, force: bool) -> Path:
    """Returns the web page. `force` replaces an earlier report's files, and keeps any others."""
    earlier, parts = earlier_files(out, CONTENTS, FORMAT, "report", force), _named(paper.parts)
    files: dict[str, bytes] = {}
    for name, part in parts.items():
        if isinstance(part, Figure):
            rendered = figures.render(part.chart, widths.page if part.wide else widths.column)
        else:
            texts = {"tex": latex.table(part, name), "md": markdown.table(part), "csv": as_csv(part.data)}
            rendered = {kind: text.encode() for kind, text in texts.items()}
        files |= {f"{name}.{kind}": content for kind, content in rendered.items()}
    texts = {
        "methods.md": markdown.methods(paper),
        "methods.tex": latex.methods(paper),
        "references.bib": latex.bibtex(paper.references),
        "report.tex": latex.document(paper, parts),
        PAGE: page.document(paper, parts, files),
    }
    texts[CONTENTS] = json.dumps({"format": FORMAT, "files": [*files, *texts]}, indent=1) + "\n"
    try:
        with whole_folder(out, earlier) as draft:
            for name, content in (files | {name: text.encode() for name, text in texts.items()}).items():
                (draft / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"{out}: the report can't be written: {error.strerror or error}") from None
    return out / PAGE


def _named(parts: list[Figure | Table]) -> dict[str, Figure | Table]:
    """By a name that is safe in a path, a link and LaTeX. Tables with no rows are left out."""
    named: dict[str, Figure | Table] = {}
    for part in parts:
        if isinstance(part, Table) and part.data.empty:
            continue
        name = "-".join(re.findall(r"[a-z0-9]+", f"{type(part).__name__} {part.name}".lower()))[:80]
        while name in named:
            name += f"-{len(named)}"
        named[name] = part
    return named
