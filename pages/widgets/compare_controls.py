"""The controls of the comparison page: the shared data, or one model at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mlcore.analysis import comparison
from mlcore.analysis.comparison import NAMES
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import another_model, of_family
from mlcore.figures import markup
from mlcore.scene import sources
from mlcore.scene.scene import FEWEST_MODELS, GALLERY
from mlcore.scene.spec import USUAL_THRESHOLD, ModelSpec
from pages.runtime.workspace import Workspace
from pages.widgets import data_controls, model_controls, notices, query_controls, share, text
from pages.widgets.form import Form

DATA = "Data"


@dataclass
class _Panel:
    editing: str = DATA
    removed: str = ""  # The title of the model that was just removed,
    left: tuple[ModelSpec, ...] = ()  # and the models that remained.


@dataclass
class _Shown:
    """The model whose controls are on screen. Input that arrives after it has gone does nothing."""

    workspace: Workspace
    place: int
    models: tuple[ModelSpec, ...]

    def change(self, /, **values: Any) -> None:
        self._replace(lambda spec: spec.but(**values))

    def change_family(self, name: str) -> None:
        self._replace(lambda spec: of_family(spec, name))

    def remove(self) -> None:
        workspace, models = self.workspace, list(self.models)
        if workspace.scene.models == self.models and len(models) > FEWEST_MODELS:
            title = comparison.title(workspace.scene.with_model(models.pop(self.place)))
            workspace.open(workspace.scene.but(models=models))
            panel = workspace.states.of(_Panel)
            panel.editing, panel.removed, panel.left = DATA, title, workspace.scene.models

    def _replace(self, edit: Callable[[ModelSpec], ModelSpec]) -> None:
        workspace, models = self.workspace, list(self.workspace.scene.models)
        if tuple(models[: len(self.models)]) != self.models:  # It may be longer, by a new one.
            return
        try:
            models[self.place] = edit(models[self.place])
        except InputError as error:
            workspace.notice = str(error)
            return
        workspace.open(workspace.scene.but(models=models))
        self.models = workspace.scene.models


def controls(workspace: Workspace) -> None:
    """The settings stand beside the plots, so that none of them hides what it changes."""
    models, chosen, form = workspace.scene.models, _chosen(workspace), Form.of(workspace)
    st.segmented_control(
        "Settings of the data, or of a model",
        [DATA, *NAMES[: len(models)]],
        format_func=lambda name: name.removeprefix("Model "),
        default=chosen,
        required=True,
        width="stretch",
        key=form.key(f"editing{len(models)}", chosen, partial(_choose, workspace)),
    )
    if chosen == DATA:
        _removal_note(workspace)
        data(workspace)
    else:
        with notices.group(workspace, "model"):
            _model(workspace, NAMES.index(chosen))
    if len(models) < len(NAMES):
        key = f"add-to{len(models)}"  # So a double click adds only one.
        st.button("Add a model", key, on_click=partial(_add, workspace, models), width="stretch")


def data(workspace: Workspace) -> None:
    """What all the models share."""
    with notices.group(workspace, "data"):
        data_controls.data(workspace)
        Form.of(workspace).slider("test", format="percent")
    with notices.group(workspace, "query"):
        query_controls.show(workspace)


def view_switch(workspace: Workspace) -> None:
    views = {"why": "Side by side", GALLERY: "Gallery"}
    shown = GALLERY if workspace.scene.tab == GALLERY else "why"
    st.segmented_control(
        "View",
        list(views),
        default=shown,
        required=True,
        format_func=views.__getitem__,
        label_visibility="collapsed",
        key=Form.of(workspace).key("view", shown, lambda tab: workspace.set(tab=tab or shown)),
    )


def name_button(workspace: Workspace, place: int, name: str) -> None:
    """A model's name, which brings up its settings."""
    st.button(
        name,
        icon=":material/tune:",
        type="primary" if _chosen(workspace) == NAMES[place] else "secondary",
        on_click=partial(_choose, workspace, NAMES[place]),
        key=f"model-name{place}",
        width="stretch",
        wrap=True,
    )


def _chosen(workspace: Workspace) -> str:
    chosen = workspace.states.of(_Panel).editing
    return chosen if chosen in NAMES[: len(workspace.scene.models)] else DATA


def _choose(workspace: Workspace, name: str | None) -> None:
    panel = workspace.states.of(_Panel)
    panel.editing, panel.left = name or DATA, ()


def _removal_note(workspace: Workspace) -> None:
    """It stands where Remove stood, so that a second click there lands on no control."""
    panel = workspace.states.of(_Panel)
    if panel.left == workspace.scene.models:
        with st.container(key="removed"):
            text.show(markup.note(f"Removed: {panel.removed}. Undo brings it back."))


def _model(workspace: Workspace, place: int) -> None:
    model, shown = workspace.scene.models[place], _Shown(workspace, place, workspace.scene.models)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Open alone", help="See this model on its own page.", width="stretch"):
            share.go_to(workspace.scene.with_model(model))
        st.button(
            "Remove",
            disabled=len(shown.models) <= FEWEST_MODELS,
            on_click=shown.remove,
            key=f"remove{place}of{len(shown.models)}",
            width="stretch",
        )
    st.selectbox(
        "Model",
        list(FAMILIES),
        list(FAMILIES).index(model.name),
        lambda name: FAMILIES[name].title,
        key=Form.of(workspace).key(f"family{place}", model.name, shown.change_family),
        filter_mode=None,
    )
    prefix = f"model{place}-{model.name}-"
    form = Form(workspace, vars(model), model.declared().__getitem__, shown.change, prefix)
    model_controls.show(form, model)
    two_classes = len(list(filter(None, sources.samples_of(workspace.scene).classes))) == 2
    if model.gives_shares and (two_classes or model.threshold != USUAL_THRESHOLD):
        form.slider("threshold")


def _add(workspace: Workspace, shown: tuple[ModelSpec, ...]) -> None:
    if workspace.scene.models == shown:
        workspace.open(workspace.scene.but(models=(*shown, another_model(workspace.scene))))
        _choose(workspace, NAMES[len(shown)])
