"""The iris walk-through: the classic nearest-neighbours lecture, a step at a time."""

from functools import partial

import streamlit as st

from mlcore.data.bundled import LECTURE_TEST_ROWS
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.iris import results
from mlcore.scene import sources
from pages.runtime import guard, session
from pages.runtime.workspace import Workspace
from pages.widgets import layout, share, text
from pages.widgets.canvas import canvas
from pages.widgets.form import Form
from pages.widgets.iris_steps import STEPS, Flower

MOST_K = 25


def page() -> None:
    workspace = session.visit().workspace("iris", results.opening)
    if not layout.ready(workspace):
        return
    step = st.query_params.get("step", "")
    step = step if step in STEPS else next(iter(STEPS))
    layout.intro("Iris walk-through", "Name a flower from its nearest neighbours, step by step.")
    with st.container(key="iris-top", horizontal=True, vertical_alignment="center"):
        _step_buttons(workspace, step)
    frame = st.container(key="iris")
    plot, panel = frame.container(key="iris-plot", gap="xsmall"), frame.container(gap="xsmall")
    with panel:
        _controls(workspace)
    flower = Flower.of(workspace)
    slide = STEPS[step](flower)
    with plot, guard.contained():
        canvas(workspace, slide.figure, slide.says, bare=True)
        samples = flower.fitted.samples
        key = [markup.class_tag(samples, slot) for slot in range(len(samples.classes))]
        marks = Html(" &ensp;").join([*key, "○ test flower", "★ the chosen one"])
        text.show(markup.paragraph(marks), markup.paragraph(slide.says, "quiet"))
    with panel:
        text.show(markup.paragraph(slide.headline, "headline"), *slide.blocks)


def _step_buttons(workspace: Workspace, step: str) -> None:
    """The step lives in the address, so that a reload keeps it and Back undoes it."""

    def turn_to(name: str | None) -> None:
        st.query_params["step"] = name or step

    names = list(STEPS)
    at = names.index(step)
    st.segmented_control(
        "Step",
        names,
        default=step,
        required=True,
        format_func=lambda name: f"{names.index(name) + 1} {name.capitalize()}",
        label_visibility="collapsed",
        wrap=True,
        key=session.synced("iris-step", step, turn_to),
    )
    st.button("Back", disabled=at == 0, on_click=partial(turn_to, names[at - 1]))
    last = at == len(names) - 1
    following = names[min(at + 1, len(names) - 1)]
    st.button("Next", type="primary", disabled=last, on_click=partial(turn_to, following))
    if st.button("Open in the playground", type="primary" if last else "secondary"):
        share.go_to(results.at_flower(workspace.scene, results.flower_of(workspace.scene)))


def _controls(workspace: Workspace) -> None:
    form, samples = Form.of(workspace), sources.samples_of(workspace.scene)
    row = results.flower_of(workspace.scene)
    with st.container(horizontal=True, vertical_alignment="bottom", key="iris-controls"):
        st.selectbox(
            "Test flower",
            LECTURE_TEST_ROWS,
            LECTURE_TEST_ROWS.index(row),
            format_func=lambda row: f"row {row}, {samples.classes[samples.y[row]]}",
            width=175,
            key=form.key(
                "flower", row, lambda row: workspace.open(results.at_flower(workspace.scene, row))
            ),
        )
        st.button(
            "Next mistake", on_click=lambda: workspace.open(results.next_mistake(workspace.scene))
        )
        form.slider("k", max_value=MOST_K, width=170)
        form.switch("standardise")
