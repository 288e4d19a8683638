"""Boxes for the query's values: a number for a feature of numbers, and a list for a category."""

from typing import Any

import streamlit as st

from mlcore.scene import curve, sources
from mlcore.scene.plot_axes import axis_of
from pages.runtime.workspace import Workspace
from pages.widgets import text
from pages.widgets.form import Form


def show(workspace: Workspace) -> None:
    """A table has many features, so there one is chosen at a time."""
    scene, form = workspace.scene, Form.of(workspace)
    if not form.shows("query"):
        return
    samples = sources.samples_of(scene)
    if not sources.is_table(scene):
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
            for column in scene.axes:
                _number(form, column, label=f"Query {text.label(samples.names[column])}")
        return
    columns = [*curve.as_drawn(scene).axes, *sources.features_of(scene)]
    names = list(dict.fromkeys(samples.columns[column].source for column in columns))
    (name, key), short = form.remembered("queried", names), text.option_labels(names)
    about = "The query is the new point, ★. Choose a feature, then set ★'s value of it."
    st.selectbox("Query", names, names.index(name), short.__getitem__, key=key, help=about)
    box(form, name, label="Query value", label_visibility="collapsed")


def box(form: Form, feature: str, **options: Any) -> None:
    """The box for one of a table's features."""
    samples, query = (
        sources.samples_of(form.workspace.scene),
        sources.query_of(form.workspace.scene),
    )
    places = [at for at, column in enumerate(samples.columns) if column.source == feature]
    first = samples.columns[places[0]]
    if first.levels:
        choices = {level: {places[0]: float(code)} for code, level in enumerate(first.levels)}
        shown = first.written(query[places[0]])
    elif first.level is not None:  # Several 0/1 columns, of which one is 1.
        levels = [str(samples.columns[at].level) for at in places]
        choices = {
            level: {at: float(at == own) for at in places}
            for level, own in zip(levels, places, strict=True)
        }
        shown = levels[int(query[places].argmax())]
    else:
        _number(form, places[0], **options)
        return

    def change(level: str) -> None:
        _move(form.workspace, choices[level])

    key = form.key(f"level{places[0]}", shown, change)
    st.selectbox(options=list(choices), index=list(choices).index(shown), key=key, **options)


def _number(form: Form, column: int, **options: Any) -> None:
    scene = form.workspace.scene
    value = float(sources.query_of(scene)[column])

    def change(new: float | None) -> None:
        _move(form.workspace, {column: value if new is None else new})

    whole = sources.is_table(scene) and axis_of(sources.samples_of(scene), column, log=False).piled
    step = 1.0 if whole else 0.1 * (sources.stretch_of(scene) if column == 0 else 1)
    key = form.key(f"query{column}", value, change)
    st.number_input(value=value, step=step, format="%g", key=key, **options)


def _move(workspace: Workspace, values: dict[int, float]) -> None:
    before = sources.query_of(workspace.scene).tolist()
    query = [values.get(column, old) for column, old in enumerate(before)]
    workspace.set(query=query, view=sources.pinned_view(workspace.scene))
