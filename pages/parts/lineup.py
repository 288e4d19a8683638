"""The controls of the comparison page: the shared data, or one model at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mlcore.errors import InputError
from mlcore.scene import comparison, sources
from mlcore.scene.comparison import FEWEST, LETTERS
from mlcore.scene.settings import USUAL_THRESHOLD, Model, Scene
from pages.parts import data_controls, model_controls, share, text
from pages.parts.controls import Form
from pages.parts.desk import Desk

DATA = "Data"


@dataclass
class _Shown:
    """The model whose controls are on screen. Input that arrives after it has gone does nothing."""

    desk: Desk
    place: int
    models: tuple[Model, ...]

    def change(self, **values: Any) -> None:
        if self.desk.scene.models[: len(self.models)] == self.models:  # One may have been added.
            _edit(self.desk, comparison.with_changed_model, self.place, **values)
            self.models = self.desk.scene.models

    def remove(self) -> None:
        desk = self.desk
        if desk.scene.models == self.models:
            title = comparison.title(desk.scene.with_model(self.models[self.place]))
            _edit(desk, comparison.without_model, self.place)
            _choose(desk, DATA)
            desk.state["removed"] = title, desk.scene.models


def controls(desk: Desk) -> None:
    """The settings stand beside the plots, so that none of them hides what it changes."""
    chosen, form = _chosen(desk), Form.of(desk)
    st.segmented_control(
        "Settings of",
        [DATA, *LETTERS[: len(desk.scene.models)]],
        default=chosen,
        required=True,
        width="stretch",
        key=form.key(f"editing{len(desk.scene.models)}", chosen, partial(_choose, desk)),
    )
    if chosen == DATA:
        _removal_note(desk)
        data_controls.data(desk)
        form.slider("test", 0.05, format="percent")
        data_controls.query(desk)
    else:
        _model(desk, LETTERS.index(chosen))
    if len(desk.scene.models) < len(LETTERS):
        st.button(
            "Add a model",
            on_click=partial(_add, desk, desk.scene.models),
            key=f"add-to{len(desk.scene.models)}",  # With a new key, a double click adds only one.
            width="stretch",
        )


def name_button(desk: Desk, place: int, name: str) -> None:
    """A model's name, which brings up its settings."""
    st.button(
        name,
        icon=":material/tune:",
        type="primary" if _chosen(desk) == LETTERS[place] else "secondary",
        on_click=partial(_choose, desk, LETTERS[place]),
        key=f"model-name{place}",
        width="stretch",
        wrap=False,
    )


def _chosen(desk: Desk) -> str:
    chosen: str = desk.state.get("editing", DATA)
    return chosen if chosen in tuple(LETTERS[: len(desk.scene.models)]) else DATA


def _choose(desk: Desk, name: str | None) -> None:
    desk.state["editing"] = name or DATA
    desk.state.pop("removed", None)


def _removal_note(desk: Desk) -> None:
    """It stands where Remove stood, so that a second click there lands on no control."""
    title, left = desk.state.get("removed", ("", ()))
    if left == desk.scene.models:
        with st.container(key="removed"):
            text.show(text.note(f"Removed: {title}. Undo brings it back."))


def _model(desk: Desk, place: int) -> None:
    model, shown = desk.scene.models[place], _Shown(desk, place, desk.scene.models)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Open alone", help="See this model on its own page.", width="stretch"):
            share.go_to(desk.scene.with_model(model))
        st.button(
            "Remove",
            disabled=len(shown.models) <= FEWEST,
            on_click=shown.remove,
            key=f"remove{place}of{len(shown.models)}",
            width="stretch",
        )
    form = Form(desk, model, shown.change, f"model{place}-")
    form.choice("kind")
    if model.kind == "knn":
        model_controls.knn(form, sources.training_count(desk.scene))
    else:
        model_controls.logistic(form, by_hand=False)
    if (
        model.threshold != USUAL_THRESHOLD
        or len(list(filter(None, sources.samples_of(desk.scene).classes))) == 2
    ):
        form.slider("threshold", 0.01)


def _add(desk: Desk, shown: tuple[Model, ...]) -> None:
    if desk.scene.models == shown:
        _edit(desk, comparison.with_another_model)
        _choose(desk, LETTERS[len(desk.scene.models) - 1])


def _edit(desk: Desk, edit: Callable[..., Scene], *given: int, **values: Any) -> None:
    try:
        desk.open(edit(desk.scene, *given, **values))
    except InputError as error:
        desk.notice = str(error)
