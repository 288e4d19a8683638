"""A playground's plot, with the sentence above it and its player."""

from functools import partial
from importlib import import_module
from typing import Any

from mlcore.figures import maps, markup
from mlcore.figures.answer import Stages
from mlcore.figures.markup import Html
from mlcore.figures.playground import Plot, plot_of, samples_only, shown_answers, still_frame
from pages.runtime import component, guard, session
from pages.runtime.workspace import Workspace
from pages.widgets import text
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
        plot = _plot_for(workspace, tab)
        if stages := plot.stages:
            stamp = f"{hash(repr((maps.map_key(scene), scene.data, stages.setting))):x}"
            if workspace.frames_wanted != stamp:
                workspace.frames_wanted = ""
            if workspace.frames_wanted or not stages.still:
                frames = workspace.memo("frames", stamp, partial(_frames, stages, stamp))
            player = _player(workspace, stages, stamp)
            answer = player["answers"][stages.numbers.index(player["at"])]
            headline = markup.live("headline", answer["headline"])
    except Exception as error:
        plot = samples_only(scene, guard.explained(error))
        if len(plot.headline) > HEADLINE_LENGTH:
            headline = Html("<small>{}</small>").format(plot.headline)
    text.show(markup.paragraph(headline or plot.headline, "headline"))
    component.mount(frames, "frames")  # Apart, so that moving the query does not resend them.
    canvas(workspace, plot.figure, plot.says, plot.key, stages=player or None)


def _frames(stages: Stages, stamp: str) -> bytes:
    """The message with every stage's frame. The plot knows it by its stamp."""
    visit = session.visit()
    # With `run`, frames that come back are sent again, not named, so the plot can read them early.
    return component.encode(
        "frames", visit=visit.id, run=visit.runs, stamp=stamp, frames=stages.frames()
    )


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
