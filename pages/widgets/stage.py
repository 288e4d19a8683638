"""The frame of a lesson's step and of the presenter's view: a tall plot beside a few controls."""

from dataclasses import dataclass
from importlib import import_module

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Box

from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.tabs import grouped, open_tab
from mlcore.scene import sources
from mlcore.scene.parts import data_controls as data_parts
from mlcore.scene.scene import DRAWING, Scene
from pages.runtime import guard
from pages.runtime.workspace import Workspace
from pages.widgets import data_controls, layout, main_plot, markings, model_controls, text
from pages.widgets.form import Form


@dataclass(frozen=True)
class Parts:
    text: Box
    plot: Box
    side: Box
    foot: Box


@dataclass(frozen=True)
class _ChosenForm(Form):
    chosen: Scene | None = None

    def shows(self, name: str) -> bool:
        return (self.chosen or self.workspace.scene).shows(name)


def frame(wide: bool = False) -> Parts:
    """`stage.css` places the parts for the screen's shape. A `wide` plot goes below the text."""
    outer = st.container(key="stage-wide" if wide else "stage")
    names = ("text", "plot", "side", "foot")
    return Parts(*(outer.container(key=f"on-stage-{name}", gap="xsmall") for name in names))


def legend(chosen: Scene) -> None:
    """The classes. With a drawing tool, the plot's own toolbar shows them."""
    samples = sources.samples_of(chosen)
    tags = [markup.class_tag(samples, slot) for slot, name in enumerate(samples.classes) if name]
    kind = "drawing" if any(map(chosen.shows, DRAWING)) else ""
    text.show(Html('<p class="stage-legend {}">{}</p>').format(kind, Html(" ").join(tags)))


def plot(workspace: Workspace, chosen: Scene) -> None:
    """`chosen` is the workspace's scene, with whatever else is to be hidden."""
    legend(chosen)
    main_plot.show(workspace, open_tab(chosen, grouped(chosen)))


def controls(workspace: Workspace, chosen: Scene) -> None:
    scene = workspace.scene
    with st.container(key="stage-controls", gap="xsmall"), guard.contained():
        if any(map(chosen.shows, ["data", *data_parts(scene)])):
            data_controls.data(workspace)
        form = _ChosenForm(workspace, scene.settings, scene.about, workspace.set, chosen=chosen)
        model_controls.show(form, scene.spec)
        if markings.on_offer(chosen):
            with st.container(horizontal=True, vertical_alignment="center"):
                markings.show(workspace)
    layout.notice(workspace)
    if groups := grouped(chosen):
        with st.container(key="panel", gap="xsmall"):
            layout.tabs(workspace, groups, import_module("pages.playground").show_tab)
