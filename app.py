"""Classifier Playground. Start it with `streamlit run app.py`."""

import os
from functools import partial
from importlib import import_module
from typing import Any

import streamlit as st

from pages import playground, start
from pages.runtime import assets, lifespan, preload, rerun
from pages.runtime.work import upload_gate
from pages.widgets import text

# isort: split
from mlcore.families import FAMILIES  # After `pages`, which sets numpy's threads before it loads.
from mlcore.families.custom import load_named_file_or_exit

load_named_file_or_exit()
if os.environ.get("PLAYGROUND_EXERCISES"):  # Otherwise the workshop loads when someone opens it.
    from mlcore.workshop import verify

    verify.report_served_or_exit()


def _page(module: str) -> None:
    """Import a page only when someone opens it, so that the models' pages start sooner."""
    import_module(f"pages.{module}").page()


def _pages() -> tuple[Any, ...]:
    return (
        st.Page(start.page, title="Start", default=True),
        *(
            st.Page(partial(playground.page, name), title=text.label(family.title), url_path=name)
            for name, family in FAMILIES.items()
        ),
        st.Page(partial(_page, "compare"), title="Compare", url_path="compare"),
        st.Page(partial(_page, "lessons.tour"), title="Tour", url_path="tour"),
        st.Page(partial(_page, "lessons.main"), title="Lessons", url_path="lessons"),
        st.Page(partial(_page, "iris"), title="Iris walk-through", url_path="iris"),
        st.Page(partial(_page, "workshop.main"), title="Workshop", url_path="workshop"),
        st.Page(partial(_page, "facilitator"), title="Facilitator", url_path="facilitator"),
    )


def main() -> None:
    rerun.run(_pages)


app = st.App(
    main,
    routes=assets.ROUTES,
    middleware=[preload.MIDDLEWARE, upload_gate.MIDDLEWARE],
    lifespan=lifespan.lifespan,
)
