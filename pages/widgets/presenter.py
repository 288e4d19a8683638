"""The presenter's view of a playground: its plot, and only the controls that were chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from mlcore.figures.markup import Html
from mlcore.figures.tabs import tabs_on
from mlcore.scene.parts import DATA_CONTROLS, parts_of
from mlcore.scene.scene import Scene
from pages.runtime import session
from pages.runtime.workspace import Workspace
from pages.widgets import layout, markings, stage, text

_DATA = {"data", *DATA_CONTROLS}
_OF_A_COMPARISON = {"controls": "Data and models", "scores": "Scores and disagreements"}


@dataclass
class _Chosen:
    parts: list[str] | None = None


def show(workspace: Workspace) -> None:
    if not layout.ready(workspace):
        return
    scene = workspace.scene
    offered = _on_offer(scene)
    shown = _chosen(workspace, offered, _usual(workspace, offered))
    hidden = offered.keys() - {*shown} | (set() if "data" in shown else _DATA)
    chosen = scene.but(hide={*scene.hide, *hidden, "share"} | _out_of_reach(scene))
    parts = stage.frame()
    with parts.plot:
        stage.plot(workspace, chosen)
    with parts.text:
        text.show(Html("<h1>{}</h1>").format(scene.spec.title))
    with parts.side:
        stage.controls(workspace, chosen)
    with parts.foot:
        _chooser(workspace, offered, shown)


def show_comparison(workspace: Workspace, draw: Callable[..., None]) -> None:
    """Compare keeps its own frame, in which `stage.css` can hide the column of controls."""
    usual = ["controls"] if workspace.scene.hide or workspace.link_hides else []
    shown = _chosen(workspace, _OF_A_COMPARISON, usual)
    with st.container(key="presented", gap="xsmall"):
        draw(workspace, scored="scores" in shown)
        with st.container(horizontal=True):
            _chooser(workspace, _OF_A_COMPARISON, shown)
            if "controls" not in shown:
                text.show(Html('<span class="without-controls"></span>'))


def _chosen(workspace: Workspace, offered: dict[str, str], usual: list[str]) -> list[str]:
    wanted = workspace.states.of(_Chosen).parts
    return [part for part in (usual if wanted is None else wanted) if part in offered]


def _chooser(workspace: Workspace, offered: dict[str, str], shown: list[str]) -> None:
    choose = partial(setattr, workspace.states.of(_Chosen), "parts")
    with st.popover("Choose controls", type="tertiary"):
        st.pills(
            "On screen",
            list(offered),
            selection_mode="multi",
            default=shown,
            format_func=offered.__getitem__,
            key=session.synced(f"{workspace.name}-presented", shown, choose),
        )


def _on_offer(scene: Scene) -> dict[str, str]:
    """The title of each part that can be chosen. The data's controls come and go together."""
    titles, spec = parts_of([type(scene.spec)]), scene.spec
    tabs = [f"tab-{name}" for name in tabs_on(scene)]
    names = [*spec.own_settings(), "standardise", *spec.plot_switches, *markings.on_offer(scene)]
    names += ["data", "draw", *tabs]
    offered = {name: titles[name] for name in names if name in titles and scene.shows(name)}
    if "data" not in offered and any(map(scene.shows, DATA_CONTROLS)):
        offered["data"] = titles["data"]
    return offered


def _out_of_reach(scene: Scene) -> set[str]:
    """What is hidden only along with another part must stay so when more is hidden."""
    return {part for part in parts_of([type(scene.spec)]) if not scene.shows(part)}


def _usual(workspace: Workspace, offered: dict[str, str]) -> list[str]:
    """What the link shows, or what Share would leave in one. Failing those, the model's own."""
    if workspace.scene.hide or workspace.link_hides:
        left = workspace.scene.but(hide=workspace.link_hides or workspace.scene.hide)
        return [
            name for name in offered if any(map(left.shows, _DATA if name == "data" else [name]))
        ]
    return [name for name in offered if name in workspace.scene.spec.own_settings()]
