"""A plot to draw on, beside each family's map and score. `static/gallery.js` draws them."""

from functools import partial
from typing import Any

import streamlit as st

from mlcore import progress
from mlcore.analysis.comparison import untuned
from mlcore.families import FAMILIES
from mlcore.families.switching import carried
from mlcore.figures import gallery as figures
from mlcore.figures.gallery_tiles import Gallery, Place
from mlcore.figures.playground import samples_only
from mlcore.scene import sources
from mlcore.scene.scene import Scene
from pages.runtime import component, guard, session, work_queue
from pages.runtime.work.shared_memo import shared_results
from pages.runtime.workspace import Workspace
from pages.widgets import share
from pages.widgets.canvas import canvas
from pages.widgets.compare_later import after_the_page

QUICK = 6_000  # With more values than this in the samples, the page does not wait for the tiles.
_PROGRESS = "gallery-progress"


def act(workspace: Workspace) -> None:
    """Do what the button of a tile has asked for."""
    asked, workspace.tile_pressed = workspace.tile_pressed, {}
    if family := FAMILIES.get(str(asked.get("family"))):
        alone = untuned(workspace.scene, family)
        if asked.get("open"):
            share.go_to(alone)
        workspace.open(carried(alone, workspace.scene))


def show(workspace: Workspace) -> None:
    """The plot, and then the tiles as they stand. `update` makes the new ones."""
    scene = workspace.scene
    plot = samples_only(scene, "")
    canvas(workspace, plot.figure, figures.hint(scene), plot.key)
    gallery = _gallery(workspace)
    gallery.follow(scene, FAMILIES.values())
    tiles = [_tile(gallery, place) for place in gallery.places.values()]
    more = {"marks": figures.marks(scene), "plane": _plane(scene), "says": figures.caption(scene)}
    _send("gallery", "tiles", workspace=workspace.name, tiles=tiles, **more)


def update(workspace: Workspace) -> None:
    """Make the stale tiles, and send each as soon as it is ready."""
    gallery = _gallery(workspace)
    if workspace.dialog or not gallery.waiting:  # A dialog's controls would wait for the work.
        return

    def renew(place: Place) -> None:
        gallery.make(place, guard.explained)
        _send("tile", f"tile-{place.scene.page}", tile=_tile(gallery, place))

    work = partial(progress.in_turn, renew, gallery.waiting)
    with st.container(key="gallery-work", gap=None):
        if sources.samples_of(workspace.scene).X.size > QUICK:
            after_the_page(work, _PROGRESS)
        else:
            work_queue.release()
            with guard.watched(_PROGRESS, says=""):
                work()


def _gallery(workspace: Workspace) -> Gallery:
    return workspace.memo("gallery", None, lambda: Gallery(shared_results()))


def _tile(gallery: Gallery, place: Place) -> dict[str, Any]:
    names = figures.names_of(place.scene.spec)
    return {**names, **vars(place.tile), "stale": gallery.is_stale(place)}


def _plane(scene: Scene) -> str:
    """New samples can be laid over an old map for as long as this stays the same."""
    return repr((scene.data, scene.axes, scene.log, sources.view_of(scene)))


def _send(part: str, key: str, **data: Any) -> None:
    visit = session.visit()
    component.mount(component.encode(part, visit=visit.id, run=visit.runs, **data), key)
