"""The page of any one model: its plot, its controls and its tabs."""

from importlib import import_module

import streamlit as st

from mlcore.figures import markup
from mlcore.figures.answer import own_tabs
from mlcore.figures.playground import samples_only
from mlcore.figures.tabs import grouped, open_tab
from mlcore.scene import sources
from pages.runtime import address, presenting
from pages.runtime.workspace import Workspace
from pages.tabs import blocks, why
from pages.widgets import (
    data_controls,
    layout,
    main_plot,
    model_controls,
    notices,
    presenter,
    query_controls,
    share,
    text,
)
from pages.widgets.canvas import canvas
from pages.widgets.form import Form

_MODULES = {"samples": "editor", "tune": "tuning", "predict": "predictions", "code": "export"}


def page(family: str) -> None:
    if presenting.offer():
        presenter.show(address.workspace_of(family))
    else:
        show(address.workspace_of(family), titled=True)


def show(workspace: Workspace, titled: bool = False) -> None:
    """The plot is sent early. The style sheet places the parts for the screen's width."""
    if not layout.ready(workspace):
        return
    spec, groups = workspace.scene.spec, grouped(workspace.scene)
    with st.container(key="playground"):
        if titled:  # With controls hidden, the suggestion may name one that is not there.
            suggestion = "" if workspace.scene.hide else spec.suggestion
            layout.intro(spec.title, spec.description, suggestion)
        with st.container(key="plot"):
            main_plot.show(workspace, open_tab(workspace.scene, groups))
        with st.container(key="controls", gap="xsmall"):
            with notices.group(workspace, "data"):
                data_controls.data(workspace)
            with notices.group(workspace, "model"):
                model_controls.show(Form.of(workspace), workspace.scene.spec)
            with notices.group(workspace, "query"):
                query_controls.show(workspace)
        layout.notice(workspace)
        share.actions(workspace)
        if groups:
            with st.container(key="panel"), notices.group(workspace, "tabs"):
                layout.tabs(workspace, groups, show_tab)


def show_without_model(workspace: Workspace, headline: str) -> None:
    if layout.ready(workspace):
        with st.container(key="playground"), st.container(key="plot"):
            plot = samples_only(workspace.scene, headline)
            text.show(markup.paragraph(headline, "headline"))
            canvas(workspace, plot.figure, plot.says, plot.key)


def show_tab(workspace: Workspace, name: str) -> None:
    """A shared tab's module is loaded when that tab is first opened."""
    own = own_tabs(workspace.scene)
    if name == "why" and sources.is_table(workspace.scene):
        why.show(own[name], workspace)
    elif name in own:
        blocks.show_tab(own[name], workspace)
    else:
        import_module(f"pages.tabs.{_MODULES.get(name, name)}").show(workspace)
