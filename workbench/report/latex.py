"""A report as LaTeX and BibTeX."""

import re
import unicodedata
from collections.abc import Mapping

from workbench.report.paper import Figure, Paper, Table, numeric
from workbench.report.references import Reference

LINE = 108  # characters of a table that fit across the page
LONGEST_FLOAT = 30  # rows
SPECIAL = {character: f"\\{character}" for character in "_%&#$"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",  # BibTeX counts even an escaped brace
    "}": r"\textbraceright{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # at the start of a row, these two would be options of the line break before it
    "*": "{*}",
    "–": "--",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "\N{MINUS SIGN}": "$-$",
}
GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{array,booktabs,graphicx,longtable,lmodern}
\usepackage[a4paper,textwidth=174mm,vmargin=22mm]{geometry}
"""


def escaped(text: str) -> str:
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)
    pieces = re.split(r"(?<=-)(?=-)", text)  # two hyphens are no dash; TeX drops a {} when it hyphenates
    return r"\kern0pt".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character in GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name if character.islower() else name.capitalize()}$"
    return SPECIAL.get(character, character)


def table(part: Table, label: str) -> str:
    """A float, or a `longtable` if it needs more than a page."""
    cells = part.cells()
    right = numeric(cells)
    head, *rows = (
        " & ".join(
            re.sub(r"(?<![\de])-(?=\d)", "$-$", escaped(cell)) if number else escaped(cell)
            for cell, number in zip(row, right, strict=True)
        )
        + r" \\"
        for row in cells
    )
    columns, caption = _columns(cells, right), rf"\caption{{{escaped(part.note)}}}\label{{{label}}}"
    top = [r"\toprule", head, r"\midrule"]
    if len(rows) > LONGEST_FLOAT:
        lines = [
            r"{\footnotesize",
            rf"\begin{{longtable}}{{{columns}}}",
            caption + r"\\",
            *top,
            r"\endfirsthead",
        ]
        lines += [*top, r"\endhead", *rows, r"\bottomrule", r"\end{longtable}}"]
    else:
        lines = [r"\begin{table}[htbp]", r"\centering\footnotesize", caption, r"\smallskip"]
        lines += [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # numbers can't wrap
            rf"\begin{{tabular}}{{{columns}}}",
            *top,
            *rows,
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _columns(cells: list[list[str]], right: list[bool]) -> str:
    """If the table is too wide, its longest columns of text wrap."""
    lengths = [max(map(len, column)) for column in zip(*cells, strict=True)]

    def width(cap: int) -> int:
        return sum(
            (length if number else min(length, cap)) + 3
            for length, number in zip(lengths, right, strict=True)
        )

    cap = next((cap for cap in range(LINE, 12, -1) if width(cap) <= LINE), 12)
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{cap / LINE:.2f}\linewidth}}"
    return "".join(
        "r" if number else wrapped if length > cap else "l"
        for length, number in zip(lengths, right, strict=True)
    )


def bibtex(references: list[Reference]) -> str:
    entries = []
    for reference in references:
        fields = {"author": " and ".join(reference.authors)} if reference.authors else {"key": reference.key}
        fields |= {name: escaped(text) for name, text in reference.fields.items()}
        if "title" in fields:  # a style must not lower the case of names
            fields["title"] = re.sub(r"(?<!^)(?<!: )\b\w*[A-Z][\w/]*|^[A-Z]{2,}", r"{\g<0>}", fields["title"])
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items())
        entries.append(f"@{reference.kind}{{{reference.key},\n{lines}}}\n")
    return "\n".join(entries)


def methods(paper: Paper) -> str:
    return "\n\n".join(map(escaped, paper.methods)) + "\n"


def document(paper: Paper, parts: Mapping[str, Figure | Table]) -> str:
    """Brings the other files together."""
    lines = [
        PREAMBLE + rf"\title{{{escaped(paper.title)}}}\author{{}}\date{{}}",
        r"\begin{document}",
        r"\maketitle",
    ]
    lines += [r"\section*{Methods}", r"\input{methods}"]
    for place, (name, part) in enumerate(parts.items(), 1):
        if isinstance(part, Table):
            lines += [r"\clearpage"] * (len(part.data) > LONGEST_FLOAT) + [rf"\input{{{name}}}"]
        else:
            lines += [r"\begin{figure}[htbp]\centering", rf"\includegraphics{{{name}.pdf}}"]
            lines += [rf"\caption{{{escaped(part.caption)}}}\label{{{name}}}", r"\end{figure}"]
        lines += [r"\clearpage"] * (place % 12 == 0)  # LaTeX holds back only so many floats
    if paper.references:
        lines += [r"\clearpage\nocite{*}\bibliographystyle{apalike}\bibliography{references}"]
    return "\n".join([*lines, r"\end{document}", ""])
