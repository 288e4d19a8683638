import base64
import io
import json

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image, ImageColor

from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic.boundary import scores_by_step
from mlcore.families.logistic.frames import frames
from mlcore.families.logistic.loss_figure import loss_figure
from mlcore.figures import maps, style
from mlcore.figures.playground import plot_of
from mlcore.formats.links import read_url
from mlcore.models.decision_map import pixel_centres
from mlcore.models.logistic import softmax
from mlcore.scene import sources
from mlcore.scene.fitted import fit


def knn_plot(link):
    scene = read_url(link)
    return plot_of(scene, fit(scene)).figure


def trace(figure, name):
    found = next(each for each in figure["data"] if each["name"] == name)
    return np.array([[x, y] for x, y in zip(found["x"], found["y"], strict=True) if x is not None])


def test_figures_are_valid_plotly_and_plain_json():
    scene = read_url("/logistic?solver=gradient")
    steps = fit(scene).model.steps_
    for figure in (
        knn_plot("/knn?data=line&k=1&query=0,0"),
        plot_of(scene, fit(scene)).figure,
        loss_figure(steps, "a", steps),
    ):
        assert len(go.Figure(json.loads(json.dumps(figure, allow_nan=False))).data) == len(
            figure["data"]
        )


def test_ball_passes_through_the_kth_neighbour():
    ball = trace(knn_plot("/knn"), "distance of the k-th neighbour")
    assert (np.abs(ball - (3, 2)) ** 3).sum(axis=1) == pytest.approx(2)  # (4, 1) is 1³ + 1³ away.


@pytest.mark.parametrize(
    "link",
    [
        "/knn?data=wine&k=4",
        "/knn?data=iris&features=0,3&axes=3,1",
        "/knn?data=moons&k=9&threshold=0.2",
    ],
)
def test_map_picture_shows_each_pixels_prediction_on_the_slice_through_the_query(link, monkeypatch):
    monkeypatch.setattr(NearestNeighbours, "map_size", 64)
    scene = read_url(link)
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(x0, x1, 64), pixel_centres(y0, y1, 64)[::-1])
    slots = fit(scene).predict(sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()])))
    source = knn_plot(link)["layout"]["images"][0]["source"]
    picture = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))).convert("RGBA")
    expected = [list(ImageColor.getrgb(style.colour(slot))) for slot in slots]
    assert np.array(picture)[..., :3].reshape(-1, 3).tolist() == expected


def test_moving_the_query_keeps_the_map_unless_it_moves_the_slice():
    key = maps.map_key(read_url("/knn?data=iris&query=5,3,4,1&view=0,7,0,3"))
    assert key == maps.map_key(read_url("/knn?data=iris&query=5,3,1,2&view=0,7,0,3"))
    assert key != maps.map_key(read_url("/knn?data=iris&query=6,3,4,1&view=0,7,0,3"))


@pytest.mark.parametrize(
    ("link", "share"), [("threshold=0.7", 0.7), ("data=circles&noise=0.4&degree=2", 0.5)]
)
def test_frame_has_the_boundary_and_each_points_probability(link, share):
    scene = read_url(f"/logistic?{link}")
    fitted = fit(scene)
    last = frames(scene, fitted)[-1]
    boundary = trace({"data": [last["lines"]["fitted"] | {"name": ""}]}, "")
    assert fitted.probabilities(boundary)[:, 1] == pytest.approx(share, abs=2e-3)
    own = fitted.probabilities(fitted.samples.X)[np.arange(200), fitted.samples.y]
    opacity = np.frombuffer(base64.b64decode(last["opacity"]), np.uint8) / 255
    assert opacity == pytest.approx(np.maximum(own, 0.3), abs=1 / 255)


@pytest.mark.parametrize("link", ["", "data=circles&degree=2", "data=blobs&classes=4"])
def test_each_frame_of_a_long_fit_shows_its_own_iterate(link):
    scene = read_url(f"/logistic?solver=gradient&start=random&{link}")
    fitted = fit(scene)
    steps, pictures = fitted.model.steps_, frames(scene, fitted)
    assert len(pictures) == len(steps) == 101
    for step, frame in zip(steps, pictures, strict=True):
        (scores,) = scores_by_step(fitted, fitted.samples.X, [step])
        line = frame["lines"]["fitted"]
        if line["x"]:
            (on_line,) = scores_by_step(fitted, trace({"data": [line | {"name": ""}]}, ""), [step])
            second, top = np.sort(softmax(on_line), axis=1)[:, -2:].T
            assert np.median(top - second) < 0.01
        else:
            assert len(set(scores.argmax(axis=1))) == 1
        own = softmax(scores)[np.arange(200), fitted.samples.y]
        opacity = np.frombuffer(base64.b64decode(frame["opacity"]), np.uint8) / 255
        assert opacity == pytest.approx(np.maximum(own, 0.3), abs=1 / 255)


def test_twenty_classes_all_look_different():
    assert len({(style.colour(slot), style.symbol(slot)) for slot in range(20)}) == 20


@pytest.mark.parametrize(("query", "side"), [("4,1.7", "bottom"), ("4,2.4", "top"), ("2,2", "top")])
def test_the_stars_caption_does_not_cover_one_of_a_few_samples(query, side):
    traces = knn_plot(f"/knn?data=example&query={query}")["data"]  # A sample is at (4, 2).
    star = next(each for each in traces if each["name"] == "query")
    assert star["textposition"].split()[0] == side
