"""The controls that choose the data, its features and the axes."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from mlcore.data.generators import GENERATORS
from mlcore.data.seeds import MAX_SEED
from mlcore.families.switching import carried
from mlcore.scene import curve, sources
from mlcore.scene.parts import data_controls
from mlcore.scene.plot_axes import suits_log
from mlcore.scene.scene import COMPLICATIONS, DATA, Scene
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
        with st.container(
            key="data-choice",
            horizontal=True,
            vertical_alignment="bottom",
            wrap=False,
            gap="xsmall",
        ):
            replace(form, change=partial(_choose, workspace)).choice("data", offered)
            upload.button(workspace)
    controls = data_controls(scene)
    if generator := GENERATORS.get(scene.data):
        form.stops("n")
        share = "percent" if scene.data == "line" else None
        form.slider("noise", format=share, help=f"Noise is {generator.noise_means}.")
        if "classes" in controls:
            form.slider("classes")
        _seed(form, "New line" if scene.data == "line" else "New points")
        _complications(form)
    elif "seed" in controls:
        _seed(form, "New start")
    if "features" in controls:
        if form.shows("features"):
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                _features(form)
                upload.columns_button(workspace)
        _axes(form)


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


def _complications(form: Form) -> None:
    """The column has no room for four more sliders, so a button opens them.

    Where only one or two are on offer, as in an exercise, they stand in the column.
    """
    shown = [name for name in COMPLICATIONS if form.shows(name)]
    if len(shown) <= 2:
        _complication_sliders(form)
        return
    on = [name for name in shown if form.settings[name] != Scene.model_fields[name].default]
    with st.container(horizontal=True, vertical_alignment="center", key="complication-row"):
        box = st.popover("Harder data", key="complications", on_change="rerun", type="tertiary")
        if on:  # Not in the button's label: a new label would close the sliders.
            st.badge(f"{len(on)} on")
    if box.open:
        with box, st.container(width=240, gap="xsmall", key="complication-sliders"):
            _complication_sliders(form)


def _complication_sliders(form: Form) -> None:
    form.stops("balance")
    form.stops("useless")
    form.stops("stretch")
    form.slider("outliers", format="percent")


def _features(form: Form) -> None:
    """Features are chosen by the table's own columns: a text column brings all its levels."""
    workspace, state = form.workspace, form.workspace.states.of(_FeatureBox)
    origins = [column.source for column in sources.samples_of(workspace.scene).columns]
    names = list(dict.fromkeys(origins))
    chosen = list(sources.named_features(workspace.scene))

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

    if form.shows("axes") and curve.is_drawn(workspace.scene):
        _scale(form, 0)
    elif form.shows("axes") and len(names) > 1:
        short = text.option_labels(names)
        for place, column in enumerate(workspace.scene.axes):
            key = form.key(f"axis{place}", names[column], partial(change, place))
            with st.container(key=f"axis-{place}", gap=None):
                st.selectbox(("x axis", "y axis")[place], names, column, short.__getitem__, key=key)
                _scale(form, place)
    elif form.shows("axes"):  # A single feature lies across, and jitter spreads it upwards.
        with st.container(horizontal=True, gap="xsmall"):
            _scale(form, 0)
            _scale(form, 1)


def _scale(form: Form, side: int) -> None:
    """Beside an axis: jitter if its samples pile up, and otherwise a log scale if it suits."""
    workspace, scene = form.workspace, curve.as_drawn(form.workspace.scene)
    column, piled = scene.axes[side], [axis.piled for axis in sources.axes_of(scene)]

    def log(on: bool) -> None:
        others = set(workspace.scene.log) - {column}
        workspace.set(log=[*others, column] if on else [*others])

    if piled[side]:
        if side == piled.index(True):  # One box serves both axes.
            key = form.key("jitter", scene.jitter, lambda on: workspace.set(jitter=on))
            st.checkbox(form.about("jitter").title, scene.jitter, key=key)
    elif suits_log(sources.samples_of(scene), column):
        key = form.key(f"log{side}-{column}", column in scene.log, log)
        st.checkbox("Log", column in scene.log, key=key)
