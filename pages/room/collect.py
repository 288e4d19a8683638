"""Collect: each learner adds a point or a few, and the room has a data set of its own."""

from functools import partial

import numpy as np
import streamlit as st

from mlcore import words
from mlcore.data.samples import Samples
from mlcore.families import FAMILIES, pages
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.figures.plane import plane
from mlcore.formats import files
from mlcore.rooms import collect
from mlcore.rooms.records import COLLECT, Collect, Projected
from mlcore.scene.history import History
from mlcore.scene.scene import COMPARE, Scene
from pages.room import collect_question, own_points, own_workspaces, sent_scene
from pages.room.host import Host
from pages.room.seat import Seat
from pages.runtime import component, session
from pages.runtime.workspace import Workspace
from pages.widgets import downloads, share, text

_PLACE = "collect"
_FIXED = ("data", "draw", "naming", "share", "tab-samples")  # Only learners change the points.


def for_learner(seat: Seat) -> None:
    if call := seat.plan.collect:
        own_points.show(seat, call)


def for_facilitator(host: Host) -> None:
    call = host.plan.collect
    with st.container(key="room-collect"):
        with st.container(gap="xsmall"):
            if call is None:
                says = (
                    "Each learner adds a point about themselves. The points appear on the "
                    "projector with no names, ready for any model."
                )
                text.show(markup.paragraph(says))
            else:
                _running(host, call)
            collect_question.show(host)
        if call:
            with st.container(gap=None):
                samples = _samples(host, call)
                _points(call, samples, collect.why_no_model(samples) if _page(host) else "")


def projected(host: Host) -> None:
    if (call := host.plan.collect) is None:
        return
    samples, page = _samples(host, call), _page(host)
    wait = collect.why_no_model(samples)
    workspace = _workspace(call, samples, page) if page and not wait else None
    with st.container(horizontal=True, vertical_alignment="center", key="room-collected"):
        text.show(markup.heading(_tally(host, call)))
        _model_choice(host)
        _next_actions(host, workspace.scene if workspace else _plain_scene(host, call))
    if workspace:
        own_workspaces.show(workspace)
    else:
        with st.container(key="room-points-alone", gap=None):
            _points(call, samples, wait if page or not len(samples) else "", large=True)


def _running(host: Host, call: Collect) -> None:
    text.show(markup.heading(_tally(host, call)))
    with st.container(horizontal=True, gap="xsmall"):
        shown = Projected(kind="activity", step=COLLECT, page=_page(host))
        st.button("Put on the projector", type="primary", on_click=partial(host.project, shown))
        st.button("Bring everyone back to it", on_click=partial(host.bring, COLLECT))
        _model_choice(host)
    with st.container(horizontal=True, gap="xsmall"):
        _next_actions(host, _plain_scene(host, call))
    text.show(markup.heading("The question"))


def _tally(host: Host, call: Collect) -> str:
    counts = [len(collect.held(call, each.points).rows) for each in host.room.learners.values()]
    learners = words.counted(len(counts), "learner")
    return f"{words.counted(sum(counts), 'point')}, from {sum(map(bool, counts))} of {learners}"


def _samples(host: Host, call: Collect) -> Samples:
    rows = collect.gathered(call, host.room.learners.values())
    return host.memo("collected", (call, *rows), partial(collect.samples_from, call, rows))


def _page(host: Host) -> str:
    """That of the model which is on the points, if any is."""
    shown = host.plan.projected
    return shown.page if shown.step == COLLECT and shown.page in pages() else ""


def _plain_scene(host: Host, call: Collect) -> Scene:
    return collect.scene_of(call, _samples(host, call), _page(host) or pages()[0])


def _model_choice(host: Host) -> None:
    def choose(page: str) -> None:
        host.set(projected=Projected(kind="activity", step=COLLECT, page=page))

    offers = ["", *FAMILIES, COMPARE]
    st.selectbox(
        "Model on the projector",
        offers,
        offers.index(_page(host)),
        lambda page: own_workspaces.title_of(page) if page else "No model",
        key=session.synced("room-collect-model", _page(host), choose),
        label_visibility="collapsed",
        filter_mode=None,
        width=220,
    )


def _next_actions(host: Host, scene: Scene) -> None:
    """What can be done with the points as they are now."""
    scene, empty = scene.but(hide=()), not scene.samples
    sent_scene.send_button(host, scene, disabled=empty)
    if st.button("Open in the playground", disabled=empty):
        share.go_to(_alone(scene))
    if st.button("Open in Compare", disabled=empty):
        share.compare(scene)
    csv = partial(files.samples_csv, scene)
    downloads.button("Download CSV", csv, f"room-{host.room.code}-points.csv", disabled=empty)


def _alone(scene: Scene) -> Scene:
    return scene.per_model()[0] if scene.is_comparison else scene


def _points(call: Collect, samples: Samples, wait: str = "", large: bool = False) -> None:
    counts = (
        Html("<span>{} <b>{}</b></span>").format(markup.class_tag(samples, slot), count)
        for slot, count in enumerate(np.bincount(samples.y, minlength=len(call.classes)))
    )
    text.show(Html('<p class="classes">{}</p>').format(Html(" ").join(counts)))
    figure = plane(collect.scene_of(call, samples, pages()[0]))
    for trace in figure["data"]:
        trace["marker"] |= {"size": 16 if len(samples) <= 100 else 10, "opacity": 0.8}
    if large:
        figure["layout"] |= {"margin": {"l": 72, "r": 6, "t": 6, "b": 60}}
        figure["layout"]["font"]["size"] = 17
    component.chart(figure, "room-points-chart", "The room's points so far.", 420)
    text.show(markup.paragraph(wait, "quiet"))


def _workspace(call: Collect, samples: Samples, page: str) -> Workspace:
    """The model keeps its settings as the points come in, and starts again for a new question."""
    start = collect.scene_of(call, samples, page).but(hide=_FIXED)
    workspace = own_workspaces.workspace_for(_PLACE, start)
    if workspace.awaited:
        return workspace
    question = repr((call.at, call.ranges))
    if workspace.given != question or workspace.scene.data != start.data:
        workspace.history, workspace.given = History(start), question
    elif workspace.scene.samples != samples:
        stale = dict.fromkeys(("held", "row", "iteration", "focus"))
        workspace.history.scene = workspace.scene.but(samples=samples, **stale)
    return workspace
