"""The k-nearest-neighbours playground."""

from mlcore.figures import maps
from mlcore.figures.knn import knn_figure
from mlcore.figures.plane import plane, query_trace
from mlcore.scene import sources
from pages.parts import (
    address,
    data_controls,
    frame,
    guard,
    model_controls,
    text,
    threshold,
    why,
)
from pages.parts.canvas import canvas, slice_note
from pages.parts.controls import Form
from pages.parts.desk import Desk


def page() -> None:
    playground(address.desk_of("knn"))


def playground(desk: Desk) -> None:
    """The page for any desk."""
    titles = {"why": "Why this answer", "tune": "Which k?"}
    frame.show(desk, _plot, _controls, {"why": why.show}, titles)


def _controls(desk: Desk) -> None:
    model_controls.knn(Form.of(desk), sources.training_count(desk.scene))
    data_controls.query(desk)


def _plot(desk: Desk) -> None:
    scene = desk.scene
    key = [("★", "", "query")]
    try:
        fitted, explanation = desk.fitted(), why.explanation(desk)
        image = desk.memo("map", maps.map_key(scene), lambda: maps.map_image(scene, fitted))
        figure = knn_figure(scene, fitted, explanation, image)
        headline = why.verdict(fitted, explanation) if scene.shows("answer") else ""
        says = f"Each colour is the answer a query would get there. {threshold.rule(fitted)}"
        says = says.strip() + slice_note(scene, fitted)
        key.append(("◌", "", "as far as the k-th neighbour"))
    except Exception as error:
        figure, says = plane(scene, over=[query_trace(scene)]), "The samples, with no model yet."
        headline = guard.explained(error)
    text.show(text.paragraph(headline, "headline"))
    canvas(desk, figure, says, key)
