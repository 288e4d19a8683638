"""The k-nearest-neighbours playground."""

from mlcore.figures import maps, markup
from mlcore.figures.knn import knn_figure
from mlcore.figures.plane import plane, query_trace
from mlcore.scene import sources
from pages.runtime import address, guard
from pages.runtime.workspace import Workspace
from pages.tabs import why
from pages.widgets import data_controls, frame, model_controls, text, threshold
from pages.widgets.canvas import canvas, slice_note
from pages.widgets.form import Form


def page() -> None:
    playground(address.workspace_of("knn"))


def playground(workspace: Workspace) -> None:
    """The page for any workspace."""
    titles = {"why": "Why this answer", "tune": "Which k?"}
    frame.show(workspace, _plot, _controls, {"why": why.show}, titles)


def _controls(workspace: Workspace) -> None:
    model_controls.knn(Form.of(workspace), sources.training_count(workspace.scene))
    data_controls.query(workspace)


def _plot(workspace: Workspace) -> None:
    scene = workspace.scene
    key = [("★", "", "query")]
    try:
        fitted, explanation = workspace.fitted(), why.explanation(workspace)
        image = workspace.memo("map", maps.map_key(scene), lambda: maps.map_image(scene, fitted))
        figure = knn_figure(scene, fitted, explanation, image)
        headline = why.verdict(fitted, explanation) if scene.shows("answer") else ""
        says = f"Each colour is the answer a query would get there. {threshold.rule(fitted)}"
        says = says.strip() + slice_note(scene, fitted)
        key.append(("◌", "", "as far as the k-th neighbour"))
    except Exception as error:
        figure, says = plane(scene, over=[query_trace(scene)]), "The samples, with no model yet."
        headline = guard.explained(error)
    text.show(markup.paragraph(headline, "headline"))
    canvas(workspace, figure, says, key)
