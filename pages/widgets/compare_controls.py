"""The controls of the comparison page: the shared data, or one model at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mlcore.analysis import comparison
from mlcore.analysis.comparison import FEWEST, LETTERS
from mlcore.errors import InputError
from mlcore.figures import markup
from mlcore.scene import sources
from mlcore.scene.settings import USUAL_THRESHOLD, Model, Scene
from pages.runtime.workspace import Workspace
from pages.widgets import data_controls, model_controls, share, text
from pages.widgets.form import Form

DATA = "Data"


@dataclass
class _Shown:
    """The model whose controls are on screen. Input that arrives after it has gone does nothing."""

    workspace: Workspace
    place: int
    models: tuple[Model, ...]

    def change(self, **values: Any) -> None:
        if (
            self.workspace.scene.models[: len(self.models)] == self.models
        ):  # One may have been added.
            _edit(self.workspace, comparison.with_changed_model, self.place, **values)
            self.models = self.workspace.scene.models

    def remove(self) -> None:
        workspace = self.workspace
        if workspace.scene.models == self.models:
            title = comparison.title(workspace.scene.with_model(self.models[self.place]))
            _edit(workspace, comparison.without_model, self.place)
            _choose(workspace, DATA)
            workspace.state["removed"] = title, workspace.scene.models


def controls(workspace: Workspace) -> None:
    """The settings stand beside the plots, so that none of them hides what it changes."""
    chosen, form = _chosen(workspace), Form.of(workspace)
    st.segmented_control(
        "Settings of",
        [DATA, *LETTERS[: len(workspace.scene.models)]],
        default=chosen,
        required=True,
        width="stretch",
        key=form.key(f"editing{len(workspace.scene.models)}", chosen, partial(_choose, workspace)),
    )
    if chosen == DATA:
        _removal_note(workspace)
        data_controls.data(workspace)
        form.slider("test", 0.05, format="percent")
        data_controls.query(workspace)
    else:
        _model(workspace, LETTERS.index(chosen))
    if len(workspace.scene.models) < len(LETTERS):
        st.button(
            "Add a model",
            on_click=partial(_add, workspace, workspace.scene.models),
            key=f"add-to{len(workspace.scene.models)}",  # So a double click adds only one.
            width="stretch",
        )


def name_button(workspace: Workspace, place: int, name: str) -> None:
    """A model's name, which brings up its settings."""
    st.button(
        name,
        icon=":material/tune:",
        type="primary" if _chosen(workspace) == LETTERS[place] else "secondary",
        on_click=partial(_choose, workspace, LETTERS[place]),
        key=f"model-name{place}",
        width="stretch",
        wrap=False,
    )


def _chosen(workspace: Workspace) -> str:
    chosen: str = workspace.state.get("editing", DATA)
    return chosen if chosen in tuple(LETTERS[: len(workspace.scene.models)]) else DATA


def _choose(workspace: Workspace, name: str | None) -> None:
    workspace.state["editing"] = name or DATA
    workspace.state.pop("removed", None)


def _removal_note(workspace: Workspace) -> None:
    """It stands where Remove stood, so that a second click there lands on no control."""
    title, left = workspace.state.get("removed", ("", ()))
    if left == workspace.scene.models:
        with st.container(key="removed"):
            text.show(markup.note(f"Removed: {title}. Undo brings it back."))


def _model(workspace: Workspace, place: int) -> None:
    model, shown = workspace.scene.models[place], _Shown(workspace, place, workspace.scene.models)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Open alone", help="See this model on its own page.", width="stretch"):
            share.go_to(workspace.scene.with_model(model))
        st.button(
            "Remove",
            disabled=len(shown.models) <= FEWEST,
            on_click=shown.remove,
            key=f"remove{place}of{len(shown.models)}",
            width="stretch",
        )
    form = Form(workspace, model, shown.change, f"model{place}-")
    form.choice("kind")
    if model.kind == "knn":
        model_controls.knn(form, sources.training_count(workspace.scene))
    else:
        model_controls.logistic(form, by_hand=False)
    if (
        model.threshold != USUAL_THRESHOLD
        or len(list(filter(None, sources.samples_of(workspace.scene).classes))) == 2
    ):
        form.slider("threshold", 0.01)


def _add(workspace: Workspace, shown: tuple[Model, ...]) -> None:
    if workspace.scene.models == shown:
        _edit(workspace, comparison.with_another_model)
        _choose(workspace, LETTERS[len(workspace.scene.models) - 1])


def _edit(workspace: Workspace, edit: Callable[..., Scene], *given: int, **values: Any) -> None:
    try:
        workspace.open(edit(workspace.scene, *given, **values))
    except InputError as error:
        workspace.notice = str(error)
