"""The Streamlit app. Pages call the Python interface and draw with `workbench.charts`; no statistics here."""

from pathlib import Path

import streamlit as st

from workbench.errors import InputError
from workbench.views import address, text

# Each page's file, title and icon. Those of the first menu stand in the top bar themselves.
MENUS = {
    "": [
        ("fit", "Fit", "scatter_plot"),
        ("sweep", "Sweep", "tune"),
        ("taxonomy", "Taxonomy", "account_tree"),
        ("steps", "Step through", "footprint"),
        ("design", "Design", "edit_note"),
    ],
    "Models": [
        ("estimate", "Estimate", "target"),
        ("compare", "Compare", "grid_on"),
        ("recover", "Recover", "replay"),
    ],
    "Other learning": [
        ("images", "Images", "image"),
        ("topics", "Text", "article"),
        ("rules", "Rules", "rule"),
        ("prenatal", "Prenatal", "neurology"),
    ],
}
STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.5rem 2.5rem 3rem; max-width: 1100px }
h3 { font-size: 1.2rem !important; padding-bottom: .25rem !important }
textarea { font-family: "Source Code Pro", monospace !important; font-size: 13px !important; white-space: pre !important }
</style>"""


def page_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.py")


def main() -> None:
    # A Material icon here would be fetched from Google.
    st.set_page_config("Cobweb Workbench", "\N{SPIDER WEB}", layout="wide")
    st.html(STYLE)
    pages = {
        menu: [st.Page(page_file(name), title=title, icon=f":material/{icon}:") for name, title, icon in own]
        for menu, own in MENUS.items()
    }
    page = st.navigation(pages, position="top")
    address.begin()
    try:
        page.run()
    except InputError as error:
        st.error(text.literal(str(error)), icon=":material/error:")
    address.publish()
