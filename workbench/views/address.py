"""The view's state, which the URL carries, and the widgets that change it.

The state is text, as in the URL. It is read from there when a tab opens, lives in that tab's session so that
it survives a change of page, and the part that a page uses is written back after each run.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st


def begin() -> None:
    if "view" not in st.session_state:
        st.session_state.view = {key: st.query_params.get_all(key) for key in st.query_params}
    st.session_state.used = {}


def publish() -> None:
    view = st.session_state.view
    wanted = {key: view[key] for key in st.session_state.used if key in view}
    if wanted != {key: st.query_params.get_all(key) for key in st.query_params}:
        st.query_params.from_dict(wanted)


def read(key: str) -> list[str] | None:
    st.session_state.used[key] = None
    texts: list[str] | None = st.session_state.view.get(key)
    return texts


def write(changes: Mapping[str, object], forget: Iterable[str] = ()) -> None:
    """None removes a key, and a list repeats it. `forget` holds keys, or "*" for all others."""
    view = st.session_state.view
    for key in [key for key in view if "*" in forget or key in forget]:
        del view[key]
    for key, value in changes.items():
        view.pop(key, None)
        if value is not None:
            view[key] = [str(each) for each in (value if isinstance(value, list) else [value])]


def parsed[T](key: str, kind: Callable[[str], T], default: T) -> T:
    """Anyone can edit a URL, so what can't be read counts as not given."""
    try:
        return kind(texts[0]) if (texts := read(key)) else default
    except ValueError:
        return default


def widget(
    draw: Callable[..., Any], label: str, key: str, value: Any, forget: Iterable[str] = (), **options: Any
) -> None:
    """Draw a widget that shows `value`, and writes a change to `key`."""
    own = f"widget {key}"
    st.session_state[own] = value

    def changed() -> None:
        write({key: "" if st.session_state[own] is None else st.session_state[own]}, forget)

    draw(label, key=own, on_change=changed, **options)


def choice[T](
    label: str,
    key: str,
    options: Sequence[T],
    default: T | None = None,
    draw: Any = st.selectbox,
    **more: Any,
) -> T:
    """One of the options: that of the URL, or the default, or the first."""
    fallback = options[0] if default is None else default
    chosen = {str(option): option for option in options}.get(parsed(key, str, str(fallback)), fallback)
    widget(draw, label, key, chosen, options=options, **more)
    return chosen


def buttons(
    label: str, key: str, options: Sequence[str], title: Callable[[str], Any] = str.capitalize, **more: Any
) -> str:
    """A choice among a few of the app's own words."""
    return choice(label, key, options, draw=st.segmented_control, required=True, format_func=title, **more)


def optional_choice[T](
    label: str, key: str, options: Sequence[T], default: T | None = None, **more: Any
) -> T | None:
    chosen = {str(option): option for option in options}.get(
        parsed(key, str, "" if default is None else str(default))
    )
    widget(st.selectbox, label, key, chosen, options=options, index=None, **more)
    return chosen


def optional_number(label: str, key: str, default: Any, **more: Any) -> float | None:
    value = parsed(key, lambda text: float(text) if text else None, default)
    value = value if value is None or abs(value) < 1e75 else None
    widget(partial(st.number_input, value=None), label, key, value, format="%g", **more)
    return value


def choices(label: str, key: str, options: Sequence[str], default: list[str], **more: Any) -> list[str]:
    chosen = [text for text in dict.fromkeys(read(key) or ()) if text in options] or default
    widget(st.multiselect, label, key, chosen, options=options, **more)
    return chosen


def number[N: (int, float)](
    label: str, key: str, default: N, low: N, high: N, draw: Any = st.number_input, **more: Any
) -> N:
    value = parsed(key, type(default), default)
    value = value if low <= value <= high else default
    if low < high:
        widget(draw, label, key, value, min_value=low, max_value=high, **more)
    return value


def switch(label: str, key: str, default: bool = False) -> bool:
    value = parsed(key, lambda text: text == "True", default)
    widget(st.toggle, label, key, value)
    return value
