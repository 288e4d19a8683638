"""What both playgrounds have around their own plot, controls and tabs."""

from collections.abc import Mapping

import streamlit as st

from pages.runtime import guard
from pages.runtime.workspace import Workspace
from pages.tabs import editor, export, predictions, scores, tuning
from pages.widgets import data_controls, layout, share
from pages.widgets.layout import Part

SHARED_TABS = {
    "samples": editor.show,
    "scores": scores.show,
    "tune": tuning.show,
    "predict": predictions.show,
    "code": export.show,
}


def show(
    workspace: Workspace,
    plot: Part,
    controls: Part,
    tabs: Mapping[str, Part],
    titles: Mapping[str, str] = {},
) -> None:
    """The plot is sent first. The style sheet places the three parts for the screen's width."""
    if not layout.ready(workspace):
        return
    with st.container(key="playground"):
        with st.container(key="plot"):
            plot(workspace)
        with st.container(key="controls", gap="xsmall"), guard.contained():
            data_controls.data(workspace)
            controls(workspace)
        with st.container(key="panel", gap="xsmall"):
            share.actions(workspace)
            layout.notice(workspace)
            layout.tabs(workspace, {**tabs, **SHARED_TABS}, titles)
