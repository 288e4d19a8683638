"""The logistic-regression playground."""

from typing import Any

from mlcore.figures import maps, style
from mlcore.figures.logistic import frames, logistic_figure
from mlcore.figures.plane import plane, query_trace
from mlcore.scene import boundary, words
from pages.parts import (
    address,
    coefficients,
    component,
    data_controls,
    fit_log,
    fit_summary,
    frame,
    guard,
    model_controls,
    newton_step,
    session,
    text,
)
from pages.parts.canvas import canvas, slice_note
from pages.parts.controls import Form
from pages.parts.desk import Desk

_FAINT = " A faint point has a label that the model doubts."


def page() -> None:
    playground(address.desk_of("logistic"))


def playground(desk: Desk) -> None:
    """The page for any desk."""
    tabs = {"fit": _fit, "step": newton_step.show, "weights": coefficients.show}
    frame.show(desk, _plot, _controls, tabs)


def _controls(desk: Desk) -> None:
    model_controls.logistic(Form.of(desk))
    data_controls.query(desk)


def _fit(desk: Desk) -> None:
    fit_summary.show(desk)
    fit_log.show(desk)


def _plot(desk: Desk) -> None:
    scene = desk.scene
    film = component.encode("film")
    more: dict[str, Any] = {}
    line = "your line" if scene.solver == "hand" else "fitted (earlier faint)"
    try:
        fitted, key = desk.fitted(), maps.map_key(scene)
        stamp = f"{hash((key, scene.data)):x}"
        film = desk.memo("film", (key, scene.data), lambda: _film(desk, stamp))
        probes = fit_summary.probes(desk)
        at = boundary.shown_step(scene, fitted).iteration
        figure = logistic_figure(scene)
        says = _shading(fitted.threshold) + _FAINT + slice_note(scene, fitted)
        if fitted.threshold:
            line = f"boundary at {words.percent(fitted.threshold)}"
        headline: str = text.live("headline", probes[at]["headline"])
        more = {"film": stamp, "iteration": at, "probes": probes, "player": scene.shows("player")}
    except Exception as error:
        figure, says = plane(scene, over=[query_trace(scene)]), "The samples, with no model yet."
        headline = guard.explained(error)
    text.show(text.paragraph(headline, "headline"))
    component.mount(film, "film")  # Apart, so that moving the probe does not resend it.
    canvas(desk, figure, says, [("━", style.FITTED_LINE, line), ("★", "", "query")], **more)


def _shading(threshold: float | None) -> str:
    if threshold is None:
        return "Deeper shading means a surer model."
    return f"Shading deepens away from the threshold of {words.percent(threshold)}."


def _film(desk: Desk, stamp: str) -> bytes:
    pictures = frames(desk.scene, desk.fitted())
    visit, texts = session.visit(), fit_summary.texts(desk)
    # With `run`, a film that comes back is sent again, not named, so the plot can read it early.
    return component.encode(
        "film", epoch=visit.epoch, run=visit.runs, stamp=stamp, frames=pictures, texts=texts
    )
