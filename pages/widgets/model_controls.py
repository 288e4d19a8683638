"""The controls of each model."""

import math
from typing import Any

import streamlit as st

from mlcore.limits import MAX_K
from mlcore.scene.settings import ABOUT
from pages.widgets.form import Form

NORMS = {1.0: "Manhattan", 2.0: "Euclidean", math.inf: "Chebyshev"}
P_STOPS = (0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10, 20, 50, 100, math.inf)
L2_STOPS = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)
RATE_STOPS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5, 10, 20, 30, 100)
K_SLIDER = 50  # Larger values are typed.
_BOX: dict[str, Any] = {"label_visibility": "collapsed", "width": 64, "help": None}


def knn(form: Form, training_rows: int) -> None:
    """k, the norm and the votes. k stops at the number of samples that can vote."""
    settings = form.settings
    most = min(training_rows, MAX_K)
    if form.shows("k"):
        k = max(1, min(settings.k, most))
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            form.slider("k", 1, k, max_value=max(2, k, min(most, K_SLIDER)), disabled=most < 2)
            form.number("k", k, label="Type k", step=1, disabled=most < 2, **_BOX)
    if form.shows("p"):
        named = settings.p if settings.p in NORMS else None
        st.segmented_control(
            ABOUT["p"].title,
            list(NORMS),
            default=named,
            required=True,
            format_func=NORMS.__getitem__,
            help=ABOUT["p"].help,
            width="stretch",
            key=form.key("norm", named, lambda p: form.change(p=p or settings.p)),
        )
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            form.stops("p", P_STOPS, label="or any p", help=None)
            form.number("p", label="Type p", format="%g", placeholder="∞", **_BOX)
    form.choice("weights", buttons=True)
    form.switch("standardise")


def logistic(form: Form, by_hand: bool = True) -> None:
    """The solver, where it starts, and the shape of the model."""
    solver = form.settings.solver
    solvers = dict(ABOUT["solver"].choices)
    if not by_hand and solver != "hand":
        del solvers["hand"]
    form.choice("solver", solvers)
    if solver == "hand":
        for name in ("w0", "w1", "w2"):
            form.slider(name, 0.05)
    else:
        if solver == "gradient":
            form.stops("rate", RATE_STOPS)
        form.choice("start", buttons=True)
        form.stops("l2", L2_STOPS)
    form.slider("degree", 1)
    form.switch("standardise")
