"""Models on the same data and split: two to four side by side, or every family in a gallery."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Box

from mlcore.analysis import comparison
from mlcore.analysis.comparison import NAMES, Results
from mlcore.errors import InputError
from mlcore.families.switching import displaced
from mlcore.figures import markup
from mlcore.figures.answer import prediction
from mlcore.figures.blocks import threshold_rule
from mlcore.figures.comparison import Map, coarse_figure, model_figure
from mlcore.figures.maps import map_key
from mlcore.figures.markup import Html
from mlcore.figures.plane import key_of
from mlcore.scene import sources
from mlcore.scene.scene import GALLERY, Scene
from pages.runtime import address, guard, presenting
from pages.runtime.faults import ServerError
from pages.runtime.work import dispatch
from pages.runtime.work.shared_memo import shared_results
from pages.runtime.workspace import Workspace
from pages.widgets import (
    coarse_map,
    compare_controls,
    compare_gallery,
    compare_ranking,
    compare_results,
    layout,
    presenter,
    share,
    text,
)
from pages.widgets.canvas import canvas
from pages.widgets.compare_results import Entry

_ABOUT = "Several models learn from the same samples. See where they disagree."
_NO_SAMPLES = "There are no samples yet. Choose other data, or draw some in the Gallery."


def page() -> None:
    if presenting.offer():
        presenter.show_comparison(address.workspace_of("compare"), show)
    else:
        show(address.workspace_of("compare"), titled=True)


def show(workspace: Workspace, titled: bool = False, scored: bool = True) -> None:
    if not layout.ready(workspace):
        return
    compare_gallery.act(workspace)
    with st.container(key="compare-titled", gap="xsmall") if titled else nullcontext():
        if titled:
            layout.intro("Compare models", _ABOUT)
        frame = st.container(key="compare")
    controls, main = frame.container(key="controls", gap="xsmall"), frame.container(gap="xsmall")
    top = main.container(gap="xsmall")
    # Each view empties the other's place, or that would stay on screen until all the work is done.
    if workspace.scene.tab == GALLERY:
        main.empty()
        _gallery(workspace, top, controls, main.container(key="gallery"))
    else:
        body = main.container(key="side-by-side", gap="xsmall")
        main.empty()
        _side_by_side(workspace, top, controls, body, scored)


def _top(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="legend"):
        compare_controls.view_switch(workspace)
        _legend(workspace.scene)
        compare_ranking.button(workspace)
        if workspace.scene.tab != GALLERY:  # There the plot has its own.
            st.button("Undo", disabled=not workspace.history.past, on_click=workspace.undo)
        share.actions(workspace)
    layout.notice(workspace)
    compare_ranking.show(workspace)


def _gallery(workspace: Workspace, top: Box, controls: Box, body: Box) -> None:
    """The plot is sent first, and the models are fitted last."""
    with body:
        compare_gallery.show(workspace)
    with top:
        _top(workspace)
    with controls, guard.contained():
        compare_controls.data(workspace)
    with body:
        compare_gallery.update(workspace)


def _side_by_side(workspace: Workspace, top: Box, controls: Box, body: Box, scored: bool) -> None:
    with top:
        _top(workspace)
    with body:
        _displaced_note(workspace)
        cards = st.container(key="models")
    with controls, guard.contained():
        compare_controls.controls(workspace)
    if not len(sources.samples_of(workspace.scene)):
        with body:
            text.show(markup.note(_NO_SAMPLES))
        return

    scenes = workspace.scene.per_model()
    cache = workspace.memo("results", None, shared_results)
    cache.keep_only(scenes)
    entries = []
    for place, scene in enumerate(scenes):
        with cards.container(gap=None), dispatch.without_waiting():
            try:
                entries.append(_card(workspace, place, scene, partial(cache.of, scene)))
            except dispatch.Pending:
                _coarse_card(workspace, place, scene)
    if scored and len(entries) == len(scenes):
        with body:
            compare_results.show(workspace, entries)


def _displaced_note(workspace: Workspace) -> None:
    past = workspace.history.past
    if past and (model := displaced(past[-1], workspace.scene)):
        title = comparison.title(workspace.scene.with_model(model))
        says = f"Four models is the limit, so yours replaced “{title}”. Undo brings that back."
        text.show(markup.note(says))


def _coarse_card(workspace: Workspace, place: int, scene: Scene) -> None:
    """Below the model's name, until a worker has made its map."""
    images, says = coarse_map.made_for(scene)
    canvas(workspace, coarse_figure(scene, images), says, name=f"canvas{place}", bare=True)
    text.show(markup.paragraph(says, "quiet"))


def _card(workspace: Workspace, place: int, scene: Scene, results: Callable[[], Results]) -> Entry:
    """A model's name and map, and its answer for the query or why it has none."""
    entry = Entry(NAMES[place], comparison.title(scene))
    compare_controls.name_button(workspace, place, f"{entry.name}: {entry.title}")
    try:
        fitted = results().fitted
        entry.map = fitted.memo("small map", map_key(scene), lambda: Map.of(scene, fitted))
        answer = int(fitted.predict(sources.query_of(scene)[None])[0])
        if scene.shows("answer"):
            figure = model_figure(scene, entry.map, answer)
            caption = markup.paragraph(prediction(fitted.samples, answer))
        else:
            figure, caption = model_figure(scene, entry.map), Html()
        for remark in filter(None, (threshold_rule(fitted), fitted.spec.caveat(fitted))):
            caption += markup.paragraph(remark, "quiet")
    except Exception as error:
        figure, caption = model_figure(scene), markup.note(guard.explained(error), "error")
    with suppress(InputError, ServerError):  # Without a map it may yet have answers to score.
        if entry.map or results().card:
            entry.results = results()
    says = f"The samples, and the prediction of {entry.name} at each place."
    if entry.results:  # Even without a map, since its Fit button may be the way out.
        canvas(workspace, figure, says, name=f"canvas{place}", bare=True)
    text.show(caption)
    return entry


def _legend(scene: Scene) -> None:
    samples = sources.samples_of(scene)
    marks = [markup.class_tag(samples, slot) for slot, name in enumerate(samples.classes) if name]
    entry = Html('<span style="color:{}">{}</span>&nbsp;{}')
    key = [entry.format(colour or "inherit", mark, says) for mark, colour, says in key_of(scene)]
    shown = [*marks, *key]
    first, hint = Html(" &ensp;").join(shown), " Click to move ★."
    if scene.tab == GALLERY:
        first, hint = Html("Each small map is one kind of model, with its usual settings."), ""
    sliced = not set(sources.features_of(scene)) <= set(scene.axes)
    says = "The background shows the prediction" + (
        ", with the other features at the values of ★." if sliced else f" for a new point.{hint}"
    )
    text.show(markup.paragraph(first), markup.paragraph(says, "quiet"))
