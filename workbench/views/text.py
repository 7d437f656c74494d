"""Users' text on a page. Streamlit reads most strings as Markdown, so theirs go through here."""

import html
import re

import streamlit as st


def literal(text: str) -> str:
    """Markdown that shows `text` as typed. Only a code span is safe from links, emoji and mathematics."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.splitlines())} {fence}"


def escaped(name: str) -> str:
    """Markdown for the name of a parameter or a column."""
    return name.replace("_", r"\_") if re.fullmatch(r"\w+", name) else literal(name)


def heading(title: str, below: str | None = None) -> None:
    note = _note(below) if below else ""
    st.html(
        f'<h1 style="font-size: 1.45rem; line-height: 1.25; font-weight: 600; margin: 0 0 .3rem">{html.escape(title)}</h1>{note}'
    )


def caption(note: str) -> None:
    """One that may hold users' names."""
    st.html(_note(note))


def _note(note: str) -> str:
    return f'<p style="opacity: .7; font-size: .875rem; margin: 0">{html.escape(note)}</p>'


def section(title: str, note: str | None = None) -> None:
    """Both are the app's own words."""
    st.subheader(title, anchor=False)
    if note:
        st.caption(note)
