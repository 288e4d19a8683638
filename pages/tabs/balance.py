"""Balanced accuracy, and the switch for class weights."""

import streamlit as st

from mlcore import words
from mlcore.arrays import Indices
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.weighting import skews_shares
from pages.runtime.workspace import Workspace
from pages.widgets import model_controls, text
from pages.widgets.form import Form

_UNCALIBRATED = "Probabilities are no longer calibrated."


def show(workspace: Workspace, balanced_accuracy: float, support: Indices | None = None) -> None:
    """`support` counts the test rows of each class, if there are any."""
    fitted = workspace.fitted()
    lacking = support is not None and not support[fitted.slots].all()
    says = explained(Html("Balanced accuracy: <b>{}</b> (the mean recall{}). {}")).format(
        words.percent(balanced_accuracy),
        " of the classes with test samples" if lacking else "",
        _UNCALIBRATED if skews_shares(fitted) else "",
    )
    beside_switch(workspace, says)


def beside_switch(workspace: Workspace, says: str) -> None:
    with st.container(horizontal=True, wrap=False, key="balance"):
        model_controls.weighting(Form.of(workspace), workspace.scene.spec)
        if says:
            text.show(markup.paragraph(says, "quiet"))
