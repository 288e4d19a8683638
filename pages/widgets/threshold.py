"""Says what a moved threshold does, wherever it acts."""

from functools import partial
from typing import Any

import streamlit as st

from mlcore import words
from mlcore.figures import markup
from mlcore.models.knn import KNNClassifier
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import USUAL_THRESHOLD
from pages.runtime.workspace import Workspace
from pages.widgets import text


def rule(fitted: Fitted[Any]) -> str:
    """One sentence, or nothing at the usual threshold."""
    if fitted.threshold is None:
        return ""
    measure = "share of the vote" if isinstance(fitted.model, KNNClassifier) else "probability"
    return (
        f"Threshold: {fitted.class_names[1]} is predicted when its {measure} is above "
        f"{words.percent(fitted.threshold)}."
    )


def note(workspace: Workspace, tab: str) -> None:
    """The rule, with a way back to the usual threshold."""
    if says := rule(workspace.fitted()):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.show(markup.note(says))
            if workspace.scene.shows("threshold"):
                st.button(
                    f"Use {words.percent(USUAL_THRESHOLD)}",
                    on_click=partial(workspace.set, threshold=USUAL_THRESHOLD),
                    key=f"{workspace.name}-{tab}-usual-threshold",
                )
