"""The controls that choose the data, its features, and the query."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from mlcore.data.generators import GENERATORS
from mlcore.data.seeds import MAX_SEED
from mlcore.families.switching import carried
from mlcore.scene import sources
from mlcore.scene.scene import DATA, Scene
from pages.runtime import address, backup
from pages.runtime.workspace import Workspace
from pages.widgets import text, upload
from pages.widgets.form import Form


@dataclass
class _FeatureBox:
    picked: list[str] | None = None  # The features, in the order in which they were chosen.
    emptied: Scene | None = None  # The scene on which the user took every feature out.


def data(workspace: Workspace) -> None:
    """Which data, and how it is generated or which of its columns are used."""
    scene, form = workspace.scene, Form.of(workspace)
    has_table = "upload" in {*workspace.own, scene.data} or backup.current().remembered
    offered = {name: title for name, title in DATA.items() if name != "upload" or has_table}
    if form.shows("data"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            replace(form, change=partial(_choose, workspace)).choice("data", offered)
            upload.button(workspace)
    if generator := GENERATORS.get(scene.data):
        form.stops("n")
        share = "percent" if scene.data == "line" else None
        form.slider("noise", format=share, help=f"Noise is {generator.noise_means}.")
        if generator.multiclass:
            form.slider("classes")
        _seed(form, "New line" if scene.data == "line" else "New points")
    elif any(spec.uses_seed for spec in scene.models):
        _seed(form, "New start")
    if sources.is_table(scene):
        if form.shows("features"):
            _features(form)
        _axes(form)


def query(workspace: Workspace) -> None:
    """Boxes for the query. A table has many features, so there one is chosen at a time."""
    scene, form = workspace.scene, Form.of(workspace)
    if not form.shows("query"):
        return
    samples = sources.samples_of(scene)
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        if not sources.is_table(scene):
            for column in scene.axes:
                _coordinate(form, column, label=f"Query {text.label(samples.names[column])}")
            return
        columns = [*scene.axes, *sources.features_of(scene)]
        names = list(dict.fromkeys(samples.columns[column].source for column in columns))
        name, key = form.remembered("queried", names)
        about = "Choose a feature, then set the star's value of it."
        st.selectbox("Query", names, names.index(name), key=key, help=about)
        box: dict[str, Any] = {"label": "Query value", "label_visibility": "collapsed", "width": 96}
        if group := sources.level_groups(samples).get(name):
            _level(form, group, **box)
        else:
            _coordinate(form, samples.names.index(name), **box)


def _choose(workspace: Workspace, data: str) -> None:
    """The user's own table or drawing comes back as they left it."""
    if data in workspace.own:
        workspace.open(carried(workspace.own[data], workspace.scene))
    elif data == "upload":
        address.open_link(workspace, backup.current().remembered)
    else:
        workspace.set(data=data)


def _seed(form: Form, button: str) -> None:
    if form.shows("seed"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            form.number("seed", step=1)
            st.button(button, on_click=partial(_next_seed, form.workspace))


def _next_seed(workspace: Workspace) -> None:
    workspace.set(seed=(workspace.scene.seed + 1) % (MAX_SEED + 1))


def _features(form: Form) -> None:
    """Features are chosen by the table's own columns: a text column brings all its levels."""
    workspace, state = form.workspace, form.workspace.states.of(_FeatureBox)
    origins = [column.source for column in sources.samples_of(workspace.scene).columns]
    names = list(dict.fromkeys(origins))
    chosen = list(dict.fromkeys(origins[at] for at in sources.features_of(workspace.scene)))

    def change(picked: list[str]) -> None:
        state.picked = picked
        if picked:
            workspace.set(features=[at for at, name in enumerate(origins) if name in picked])
        else:
            workspace.notice = "The model needs a feature. It keeps the last ones until you choose."
            state.emptied = workspace.scene

    title = f"Features: {len(chosen)} of {len(names)}"
    box = st.popover(title, key="features", on_change="rerun", width="stretch")
    if box.open:
        held = chosen if state.picked is None else state.picked
        shown = held if set(held) == set(chosen) or state.emptied is workspace.scene else chosen
        key = form.key("features", shown, change)
        box.multiselect(form.about("features").help, names, shown, key=key, width=380)


def _axes(form: Form) -> None:
    workspace = form.workspace
    names = sources.samples_of(workspace.scene).names

    def change(place: int, name: str) -> None:
        if name in (now := sources.samples_of(workspace.scene).names):
            axes, column = list(workspace.scene.axes), now.index(name)
            if column == axes[1 - place]:  # The same column twice would show nothing: swap.
                axes.reverse()
            axes[place] = column
            workspace.set(axes=axes)

    if form.shows("axes") and len(names) > 1:
        for place, column in enumerate(workspace.scene.axes):
            key = form.key(f"axis{place}", names[column], partial(change, place))
            st.selectbox(("Across", "Up")[place], names, column, key=key)


def _coordinate(form: Form, column: int, **box: Any) -> None:
    value = float(sources.query_of(form.workspace.scene)[column])

    def change(new: float | None) -> None:
        _move(form.workspace, {column: value if new is None else new})

    key = form.key(f"query{column}", value, change)
    st.number_input(value=value, step=0.1, format="%g", key=key, **box)


def _level(form: Form, group: list[int], **box: Any) -> None:
    """A text column is several 0/1 columns, of which one is 1."""
    scene = form.workspace.scene
    levels = [sources.samples_of(scene).columns[column].level for column in group]
    at = int(sources.query_of(scene)[group].argmax())

    def change(new: str) -> None:
        values = {column: float(level == new) for column, level in zip(group, levels, strict=True)}
        _move(form.workspace, values)

    key = form.key(f"level{group[0]}", levels[at], change)
    st.selectbox(options=levels, index=at, key=key, **box)


def _move(workspace: Workspace, values: dict[int, float]) -> None:
    before = sources.query_of(workspace.scene).tolist()
    query = [values.get(column, old) for column, old in enumerate(before)]
    workspace.set(query=query, view=sources.pinned_view(workspace.scene))
