"""Says what a moved threshold does, wherever it acts."""

from functools import partial
from typing import Any

import streamlit as st

from mlcore.models.knn import KNNClassifier
from mlcore.scene import words
from mlcore.scene.fitted import Fitted
from mlcore.scene.settings import USUAL_THRESHOLD
from pages.parts import text
from pages.parts.desk import Desk


def rule(fitted: Fitted[Any]) -> str:
    """One sentence, or nothing at the usual threshold."""
    if fitted.threshold is None:
        return ""
    measure = "share of the vote" if isinstance(fitted.model, KNNClassifier) else "probability"
    return (
        f"Threshold: {fitted.class_names[1]} is predicted when its {measure} is above "
        f"{words.percent(fitted.threshold)}."
    )


def note(desk: Desk, tab: str) -> None:
    """The rule, with a way back to the usual threshold."""
    if says := rule(desk.fitted()):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.show(text.note(says))
            if desk.scene.shows("threshold"):
                st.button(
                    f"Use {words.percent(USUAL_THRESHOLD)}",
                    on_click=partial(desk.set, threshold=USUAL_THRESHOLD),
                    key=f"{desk.name}-{tab}-usual-threshold",
                )
