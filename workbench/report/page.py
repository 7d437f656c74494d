"""A report as one web page, which runs no script and fetches nothing."""

import base64
from collections import Counter
from collections.abc import Mapping
from html import escape

from workbench.report.paper import Figure, Paper, Table, numeric

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
LONGEST_OPEN = 40  # rows; a longer table starts folded
STYLE = """
:root { color-scheme: light dark; --faint: light-dark(#5b616b, #a9afb9); --rule: light-dark(#d8dbe0, #3c4048) }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 56rem; margin: 2.5rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; line-height: 1.25 } h2 { font-size: 1.2rem; margin-top: 2.5rem }
figure { margin: 2.2rem 0; overflow-x: auto } figcaption { font-size: .9rem; margin: .5rem 0 }
img { zoom: 1.3; max-width: 100%; box-sizing: border-box; padding: 4px; background: white; border-radius: 4px }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: left; border-bottom: 1px solid var(--rule) }
.number { text-align: right; white-space: nowrap } summary, small { color: var(--faint) } summary { cursor: pointer }
"""


def document(paper: Paper, parts: Mapping[str, Figure | Table], files: Mapping[str, bytes]) -> str:
    body = [f"<h1>{escape(paper.title)}</h1>", "<h2>Methods</h2>"]
    body += [*(f"<p>{escape(paragraph)}</p>" for paragraph in paper.methods), "<h2>Results</h2>"]
    numbers = Counter[str]()
    for name, part in parts.items():
        kind, text = ("Table", part.note) if isinstance(part, Table) else ("Figure", part.caption)
        numbers[kind] += 1
        links = " ".join(
            f'<a href="{file}">{file.rpartition(".")[2]}</a>' for file in files if file.startswith(f"{name}.")
        )
        caption = (
            f"<figcaption><b>{kind} {numbers[kind]}.</b> {escape(text)} <small>{links}</small></figcaption>"
        )
        if isinstance(part, Table):
            body.append(f"<figure>{caption}{_table(part)}</figure>")
        else:
            image = base64.b64encode(files[f"{name}.svg"]).decode()
            body.append(
                f'<figure><img alt="{escape(text)}" src="data:image/svg+xml;base64,{image}">{caption}</figure>'
            )
    if paper.references:
        body += [
            "<h2>References</h2>",
            *(f"<p>{escape(str(reference))}</p>" for reference in paper.references),
        ]
    head = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(paper.title)}</title><style>{STYLE}</style>",
    ]
    return "\n".join([*head, *body, "</html>\n"])


def _table(part: Table) -> str:
    head, *rows = cells = part.cells()
    styles = [' class="number"' * right for right in numeric(cells)]

    def line(tag: str, row: list[str]) -> str:
        pairs = zip(row, styles, strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{escape(cell)}</{tag}>' for cell, style in pairs)}</tr>\n"

    table = f"<table>{line('th', head)}{''.join(line('td', row) for row in rows)}</table>"
    return (
        f"<details><summary>{len(rows):,} rows</summary>{table}</details>"
        if len(rows) > LONGEST_OPEN
        else table
    )
