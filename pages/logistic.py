"""The logistic-regression playground."""

from typing import Any

from mlcore import words
from mlcore.figures import maps, markup, style
from mlcore.figures.logistic import frames, logistic_figure
from mlcore.figures.plane import plane, query_trace
from mlcore.scene import boundary
from pages.runtime import address, component, guard, session
from pages.runtime.workspace import Workspace
from pages.tabs import coefficients, fit_log, fit_summary, newton_step
from pages.widgets import data_controls, frame, model_controls, text
from pages.widgets.canvas import canvas, slice_note
from pages.widgets.form import Form

_FAINT = " A faint point has a label that the model doubts."


def page() -> None:
    playground(address.workspace_of("logistic"))


def playground(workspace: Workspace) -> None:
    """The page for any workspace."""
    tabs = {"fit": _fit, "step": newton_step.show, "weights": coefficients.show}
    frame.show(workspace, _plot, _controls, tabs)


def _controls(workspace: Workspace) -> None:
    model_controls.logistic(Form.of(workspace))
    data_controls.query(workspace)


def _fit(workspace: Workspace) -> None:
    fit_summary.show(workspace)
    fit_log.show(workspace)


def _plot(workspace: Workspace) -> None:
    scene = workspace.scene
    film = component.encode("film")
    more: dict[str, Any] = {}
    line = "your line" if scene.solver == "hand" else "fitted (earlier faint)"
    try:
        fitted, key = workspace.fitted(), maps.map_key(scene)
        stamp = f"{hash((key, scene.data)):x}"
        film = workspace.memo("film", (key, scene.data), lambda: _film(workspace, stamp))
        probes = fit_summary.probes(workspace)
        at = boundary.shown_step(scene, fitted).iteration
        figure = logistic_figure(scene)
        says = _shading(fitted.threshold) + _FAINT + slice_note(scene, fitted)
        if fitted.threshold:
            line = f"boundary at {words.percent(fitted.threshold)}"
        headline: str = markup.live("headline", probes[at]["headline"])
        more = {"film": stamp, "iteration": at, "probes": probes, "player": scene.shows("player")}
    except Exception as error:
        figure, says = plane(scene, over=[query_trace(scene)]), "The samples, with no model yet."
        headline = guard.explained(error)
    text.show(markup.paragraph(headline, "headline"))
    component.mount(film, "film")  # Apart, so that moving the probe does not resend it.
    canvas(workspace, figure, says, [("━", style.FITTED_LINE, line), ("★", "", "query")], **more)


def _shading(threshold: float | None) -> str:
    if threshold is None:
        return "Deeper shading means a surer model."
    return f"Shading deepens away from the threshold of {words.percent(threshold)}."


def _film(workspace: Workspace, stamp: str) -> bytes:
    pictures = frames(workspace.scene, workspace.fitted())
    visit, texts = session.visit(), fit_summary.texts(workspace)
    # With `run`, a film that comes back is sent again, not named, so the plot can read it early.
    return component.encode(
        "film", epoch=visit.epoch, run=visit.runs, stamp=stamp, frames=pictures, texts=texts
    )
