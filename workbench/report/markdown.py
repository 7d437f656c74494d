"""A report's text and tables as Markdown."""

import re

from workbench.report.paper import Paper, Table, numeric


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#$~@]|:(?=//)|-(?=-)", r"\\\g<0>", re.sub(r"\s+", " ", text))


def table(part: Table) -> str:
    head, *rows = cells = part.cells()
    rule = ["--:" if right else "---" for right in numeric(cells)]
    lines = [list(map(escaped, head)), rule, *(map(escaped, row) for row in rows)]
    return f"Table: {escaped(part.note)}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def methods(paper: Paper) -> str:
    cited = "".join(f"- {escaped(str(reference))}\n" for reference in paper.references)
    return "".join(f"{escaped(paragraph)}\n\n" for paragraph in paper.methods) + cited
