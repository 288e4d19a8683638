"""Two to four models side by side, on the same data and split."""

import streamlit as st

from mlcore.figures.comparison import Map, model_figure
from mlcore.figures.maps import map_key
from mlcore.figures.plane import MAX_DRAWN
from mlcore.scene import comparison, sources
from mlcore.scene.changes import displaced
from mlcore.scene.comparison import LETTERS, Lineup
from mlcore.scene.settings import Scene
from pages.parts import address, guard, layout, lineup, share, standings, text, threshold
from pages.parts.canvas import canvas
from pages.parts.desk import Desk
from pages.parts.standings import Entry
from pages.parts.text import Html

_NO_SAMPLES = (
    "There are no samples yet. Choose other data, or draw some on either model's own page and "
    "press Compare there."
)


def page() -> None:
    desk = address.desk_of("compare")
    if not layout.ready(desk):
        return
    frame = st.container(key="compare")
    controls, board = frame.container(key="controls", gap="xsmall"), frame.container(gap="xsmall")
    with board:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="legend"):
            _key(desk.scene)
            st.button("Undo", disabled=not desk.history.past, on_click=desk.undo)
            share.actions(desk)
        layout.notice(desk)
        _displaced_note(desk)
        cards = st.container(key="models")
    with controls, guard.contained():
        lineup.controls(desk)
    if not len(sources.samples_of(desk.scene)):
        with board:
            text.show(text.note(_NO_SAMPLES))
        return

    scenes = [desk.scene.with_model(model) for model in desk.scene.models]
    models = desk.memo("lineup", None, Lineup)
    models.keep_only(scenes)
    entries = []
    for place, scene in enumerate(scenes):
        with cards.container(gap=None):
            entries.append(_card(desk, models, place, scene))
    with board:
        standings.show(desk, entries)


def _displaced_note(desk: Desk) -> None:
    past = desk.history.past
    if past and (model := displaced(past[-1], desk.scene)):
        title = comparison.title(desk.scene.with_model(model))
        says = f"Four models is the limit, so yours replaced “{title}”. Undo brings that back."
        text.show(text.note(says))


def _card(desk: Desk, models: Lineup, place: int, scene: Scene) -> Entry:
    """A model's name and map, and its answer for the query or why it has none."""
    entry = Entry(LETTERS[place], comparison.title(scene))
    lineup.name_button(desk, place, f"{entry.letter}: {entry.title}")
    try:
        contender = entry.contender = models.contender(scene)
        fitted = contender.fitted
        entry.chart = desk.memo(f"map{place}", map_key(scene), lambda: Map.of(scene, fitted))
        answer = int(fitted.predict(sources.query_of(scene)[None])[0])
        if scene.shows("answer"):
            figure = model_figure(scene, entry.chart, answer)
            caption = text.paragraph("Its answer for ★: " + text.class_tag(fitted.samples, answer))
        else:
            figure, caption = model_figure(scene, entry.chart), Html()
        for remark in filter(None, (threshold.rule(fitted), contender.caveat)):
            caption += text.paragraph(remark, "quiet")
    except Exception as error:
        figure, caption = model_figure(scene), text.note(guard.explained(error), "error")
    says = f"The samples, and the answer that model {entry.letter} gives at each place."
    if entry.contender:  # Even without a map, since its Fit button may be the way out.
        canvas(desk, figure, says, name=f"canvas{place}", bare=True)
    text.show(caption)
    return entry


def _key(scene: Scene) -> None:
    samples = sources.samples_of(scene)
    marks = [text.class_tag(samples, slot) for slot, name in enumerate(samples.classes) if name]
    extras = {
        "○ held out to test": sources.held_mask(scene).any(),
        "✕ flipped": sources.flipped(scene).any(),
        "╍ true line": scene.data == "line",
        f"{MAX_DRAWN:,} of {len(samples):,} drawn; the models use all": len(samples) > MAX_DRAWN,
    }
    shown = [*marks, *(meaning for meaning, present in extras.items() if present)]
    sliced = not set(sources.features_of(scene)) <= set(scene.axes)
    says = "Each colour is the answer a query would get there" + (
        ", on the slice through ★: features not plotted keep the star's values."
        if sliced
        else ". Click to move ★; scroll to zoom."
    )
    text.show(
        text.paragraph(Html(" &ensp;").join(shown)),
        text.paragraph(says, "quiet"),
    )
