"""Classifier Playground. Start it with `streamlit run app.py`."""

from functools import partial

import streamlit as st

from pages import compare, facilitator, iris, playground, start
from pages.runtime import assets, lifespan, preload, rerun
from pages.widgets import text
from pages.workshop import main as workshop

# isort: split
from mlcore.families import FAMILIES  # After `pages`, which sets numpy's threads before it loads.
from mlcore.families.custom import load_named_file_or_exit

load_named_file_or_exit()


def main() -> None:
    rerun.run(
        st.Page(start.page, title="Start", default=True),
        *(
            st.Page(partial(playground.page, name), title=text.label(family.title), url_path=name)
            for name, family in FAMILIES.items()
        ),
        st.Page(compare.page, title="Compare", url_path="compare"),
        st.Page(iris.page, title="Iris walk-through", url_path="iris"),
        st.Page(workshop.page, title="Workshop", url_path="workshop"),
        st.Page(facilitator.page, title="Facilitator", url_path="facilitator"),
    )


app = st.App(
    main,
    routes=assets.ROUTES,
    middleware=[preload.MIDDLEWARE],
    lifespan=lifespan.lifespan,
)
