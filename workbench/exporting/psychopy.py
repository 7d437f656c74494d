"""A conditions file for a PsychoPy loop.

PsychoPy reads it with pandas' guesses at types, and runs a cell in brackets as Python. It has no way to mark a
cell as text, so a name that would not come through is refused.
"""

import re
from collections.abc import Iterator

import pandas as pd

from workbench.design.conditions import Group
from workbench.design.filters import as_number
from workbench.errors import InputError

SUFFIX = ".csv"
_DANGERS = {
    r"\[.*\]": "PsychoPy would run it as code",
    r"(?![+-]?[\d.]*$)[=+\-@\t\r].*": "a spreadsheet would run it as a formula",
    r"#N/A( N/A)?|#NA|-?1\.#(IND|QNAN)|-?(NaN|nan)|<NA>|N/A|n/a|NA|NULL|null|None": "PsychoPy would read it as empty",
    r"true|false|TRUE|FALSE": "PsychoPy would read it as a truth value",
    r"[+-]?\d*,\d+": "PsychoPy would read it as a number with a decimal comma",
}


def trial_list(table: pd.DataFrame, group: Group) -> str:
    for name, column in table.select_dtypes(["str", "object"]).items():
        numbers: dict[float, str] = {}
        for text in column.dropna().unique():
            causes = [cause for pattern, cause in _DANGERS.items() if re.fullmatch(pattern, text, re.DOTALL)]
            if (twin := numbers.setdefault(as_number(text), text)) != text and as_number(text) == as_number(
                twin
            ):
                causes.append(f"PsychoPy would read it and '{twin}' as one number")
            for cause in causes:
                raise InputError(f"the {name} '{text}' can't be exported: {cause}; rename it")
    return str(table.to_csv(index=False, lineterminator="\n"))


def shared() -> Iterator[tuple[str, bytes]]:
    """A Builder experiment is the user's own."""
    yield from ()
