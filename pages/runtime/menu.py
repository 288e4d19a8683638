"""The menu. It stays short however many families there are, as all but the first share an entry."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mlcore.families import FAMILIES
from pages.runtime import session
from pages.widgets import text

IN_THE_OPEN = 2  # Families with an entry of their own. `menu.css` puts the group after them.
GROUP = "More models"


def chosen_page(pages: Sequence[Any]) -> Any:
    """Draw the menu, and give the `st.Page` that the visitor is on."""
    last = session.visit().page or ""
    page = _draw(pages, last)
    # Streamlit tells which page is wanted only once it has a menu.
    return page if _heading(page.url_path) == _heading(last) else _draw(pages, page.url_path)


def _grouped() -> list[str]:
    return list(FAMILIES)[IN_THE_OPEN:]


def _heading(here: str) -> str:
    """Streamlit does not mark a closed group that holds the page, so its heading names the page."""
    if here not in _grouped():
        return GROUP
    return f"{GROUP}: **{text.label(FAMILIES[here].short_title or FAMILIES[here].title)}**"


def _draw(pages: Sequence[Any], here: str) -> Any:
    grouped = [page for page in pages if page.url_path in _grouped()]
    others = [page for page in pages if page not in grouped]
    return st.navigation({"": others, _heading(here): grouped}, position="top")
