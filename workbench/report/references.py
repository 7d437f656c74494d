"""The works to cite: those behind the models, and those that an experiment's `source` names."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Reference:
    """A BibTeX entry, in plain text. One that the workbench does not know has only a `note`."""

    key: str
    kind: str = "misc"
    authors: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def citation(self) -> str:
        """As in running text."""
        names = [author.partition(",")[0] for author in self.authors]
        return f"{f'{names[0]} et al.' if len(names) > 2 else ' & '.join(names)}, {self.fields['year']}"

    def __str__(self) -> str:
        if not self.authors:
            return self.fields["note"]
        *others, last = self.authors
        place = [self.fields.get(name) for name in ("journal", "booktitle", "volume", "pages", "note")]
        who = f"{', '.join(others)}, & {last}" if others else last
        return f"{who} ({self.fields['year']}). {self.fields['title']}. {', '.join(filter(None, place))}."

    def named_in(self, source: str) -> bool:
        """By its first author, its year, and its first page or else its second author."""
        names = [author.partition(",")[0] for author in self.authors]
        marks = [names[0], self.fields["year"], self.fields.get("pages", "").partition("–")[0] or names[1]]
        return all(re.search(rf"\b{mark}\b", source) for mark in marks)


KNOWN = {
    key: Reference(key, entry.pop("kind", "article"), entry.pop("authors").split("; "), entry)
    for key, entry in tomllib.loads(Path(__file__).with_name("references.toml").read_text()).items()
}


def of_sources(sources: Iterable[str]) -> list[Reference]:
    found = []
    for number, source in enumerate(dict.fromkeys(sources), 1):
        known = [reference for reference in KNOWN.values() if reference.named_in(source)]
        found += known or [Reference(f"source{number}", fields={"note": source})]
    return found
