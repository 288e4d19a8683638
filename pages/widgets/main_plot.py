"""A playground's plot, with the sentence above it and its player."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from mlcore.figures import maps, markup
from mlcore.figures.answer import Stages
from mlcore.figures.markup import Html
from mlcore.figures.playground import Plot, plot_of, samples_only, shown_answers, still_frame
from mlcore.scene import sources
from pages.runtime import component, guard, session
from pages.runtime.work import dispatch
from pages.runtime.work.shared_memo import shared
from pages.runtime.workspace import Workspace
from pages.widgets import coarse_map, text
from pages.widgets.canvas import canvas

HEADLINE_LENGTH = 125  # A longer message is set smaller, and may move the plot down.


def _plot_for(workspace: Workspace, tab: str) -> Plot:
    """Two of the tabs draw on the plot while they are open."""
    if tab in ("folds", "resample"):
        plot: Plot = import_module(f"pages.tabs.{tab}").plot(workspace)
        return plot
    return plot_of(workspace.scene, workspace.fitted())


def show(workspace: Workspace, tab: str) -> None:
    """`tab` is the open one."""
    scene, frames = workspace.scene, component.encode("frames")
    headline, player = None, {}
    try:
        with dispatch.without_waiting():
            plot = _plot_for(workspace, tab)
            if stages := plot.stages:
                key = maps.map_key(scene), scene.data, stages.setting
                stamp = f"{hash(repr(key)):x}"
                if workspace.frames_wanted != stamp:
                    workspace.frames_wanted = ""
                player = _player(workspace, stages, stamp)
                if workspace.frames_wanted or not stages.still:
                    with suppress(*[dispatch.Pending] if stages.still else []):
                        message = partial(_frames, workspace, stages, key, stamp)
                        frames = workspace.memo("frames", stamp, message)
                answer = player["answers"][stages.numbers.index(player["at"])]
                headline = markup.live("headline", answer["headline"])
    except dispatch.Pending:
        images, says = coarse_map.made_for(scene)
        plot, player = samples_only(scene, says, images), {}
    except Exception as error:
        plot, player = samples_only(scene, guard.explained(error)), {}
        if len(plot.headline) > HEADLINE_LENGTH:
            headline = Html("<small>{}</small>").format(plot.headline)
    text.show(markup.paragraph(headline or plot.headline, "headline"))
    component.mount(frames, "frames")  # Apart, so that moving the query does not resend them.
    canvas(workspace, plot.figure, plot.says, plot.key, stages=player or None)


def _frames(workspace: Workspace, stages: Stages, key: Hashable, stamp: str) -> bytes:
    """The message with every stage's frame. The plot knows it by its stamp."""
    visit, scene = session.visit(), workspace.scene
    key = "frames", key, sources.pattern_of(scene), scene.hide
    frames = shared(scene, key, stages.frames, refits=False)
    # With `run`, frames that come back are sent again, not named, so the plot can read them early.
    return component.encode("frames", visit=visit.id, run=visit.runs, stamp=stamp, frames=frames)


def _player(workspace: Workspace, stages: Stages, stamp: str) -> dict[str, Any]:
    scene = workspace.scene
    offered = stages.setting == "fold" or scene.shows("player")  # The Folds tab brings its own.
    return {
        "stamp": stamp,
        "setting": stages.setting,
        "noun": stages.noun,
        "numbers": list(stages.numbers),
        "at": stages.shown(scene),
        "still": stages.still and still_frame(scene, workspace.fitted(), stages),
        "answers": shown_answers(scene, stages),
        "playable": offered and len(stages.numbers) > 1,
    }
