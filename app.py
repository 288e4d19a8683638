"""Classifier Playground. Start it with `streamlit run app.py`."""

import streamlit as st

from pages import compare, facilitator, iris, knn, logistic, start
from pages.runtime import assets, flush_plot, lifespan, preload, rerun
from pages.workshop import main as workshop


def main() -> None:
    rerun.run(
        st.Page(start.page, title="Start", default=True),
        st.Page(knn.page, title="Nearest neighbours", url_path="knn"),
        st.Page(logistic.page, title="Logistic regression", url_path="logistic"),
        st.Page(compare.page, title="Compare", url_path="compare"),
        st.Page(iris.page, title="Iris walk-through", url_path="iris"),
        st.Page(workshop.page, title="Workshop", url_path="workshop"),
        st.Page(facilitator.page, title="Facilitator", url_path="facilitator"),
    )


app = st.App(
    main,
    routes=assets.ROUTES,
    middleware=[preload.MIDDLEWARE, flush_plot.MIDDLEWARE],
    lifespan=lifespan.lifespan,
)
