"""Categories, jitter and log scales on the plot."""

import itertools

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.figures.maps import class_map
from mlcore.figures.plane import key_of, plane
from mlcore.figures.playground import still_figure
from mlcore.models.decision_map import pixel_centres
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.edits import Query
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers, table_scene

FRAME = passengers()
CLASS, SEX, AGE, FARE, PORT = range(5)


@pytest.mark.parametrize("page", ["knn", "logistic"])
@pytest.mark.parametrize("axes", list(itertools.permutations([CLASS, SEX, AGE, FARE, PORT], 2)))
def test_the_map_is_the_prediction_at_every_pixel(page, axes):
    scene = table_scene(FRAME, page).but(axes=axes, log=[FARE])
    fitted, view = fit(scene), sources.view_of(scene)
    x, y = np.meshgrid(pixel_centres(*view[:2], 40), pixel_centres(*view[2:], 40))
    asked = fitted.predict(sources.from_plane(scene, np.column_stack([x.ravel(), y.ravel()])))
    np.testing.assert_array_equal(class_map(scene, fitted, 40).ravel(), asked)
    assert still_figure(scene, fitted)["layout"]["images"]


def test_a_click_between_two_levels_asks_about_one_of_them():
    scene = Query(at=(0.6, 9)).apply(table_scene(FRAME).but(axes=(SEX, PORT)))
    assert (scene.query[SEX], scene.query[PORT]) == (1, 3)
    assert plane(scene)["layout"]["xaxis"]["ticktext"] == ["female", "male"]
    with pytest.raises(InputError, match="levels are numbered from 0 to 1"):
        changed(scene, query=[1, 0.5, 30, 10, 0])


def test_jitter_moves_only_the_picture_and_keeps_each_point_in_its_level():
    scene = table_scene(FRAME).but(axes=(CLASS, FARE))
    points = sources.sample_points(scene)
    assert len(np.unique(points[:, 0])) > 100
    np.testing.assert_array_equal(points[:, 0].round(), FRAME["class"])
    np.testing.assert_array_equal(points[:, 1], FRAME["fare"])
    assert len(np.unique(sources.sample_points(scene.but(jitter=False))[:, 0])) == 3


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_no_boundary_runs_through_a_jittered_pile(page):
    scene = table_scene(FRAME, page).but(axes=(CLASS, AGE))
    image, xs = class_map(scene, fit(scene), 200), pixel_centres(*sources.view_of(scene)[:2], 200)
    assert np.ptp(image)
    assert not any(np.ptp(image[:, xs.round() == each], axis=1).any() for each in (1, 2, 3))
    assert Query(at=(2.3, 40)).apply(scene).query[CLASS] == 2
    assert Query(at=(2.3, 40)).apply(scene.but(jitter=False)).query[CLASS] == 2.3


def test_a_log_axis_has_a_place_for_zero_and_is_marked_with_true_values():
    scene = changed(table_scene(FRAME), axes=(FARE, AGE), log=[FARE])
    axis, points = plane(scene)["layout"]["xaxis"], sources.sample_points(scene)
    assert axis["range"][0] < points[:, 0].min() < points[:, 0].max() < axis["range"][1]
    np.testing.assert_allclose(sources.from_plane(scene, points)[:, FARE], FRAME["fare"], atol=1e-9)
    marked = sources.from_plane(scene, np.column_stack([axis["tickvals"]] * 2))[:, FARE]
    assert marked == pytest.approx([float(text) for text in axis["ticktext"]], abs=1e-9)
    assert {"0", "100"} <= set(axis["ticktext"])


@pytest.mark.parametrize("view", [(-1e300, 1e300), (2, 2 + 1e-9), (400, 500), (-9, -8)])
def test_a_log_axis_can_be_zoomed_anywhere(view):
    scene = table_scene(FRAME).but(axes=(FARE, SEX), log=[FARE], view=(*view, *view))
    assert len(still_figure(scene, fit(scene))["layout"]["xaxis"]["ticktext"]) <= 8


def test_the_key_counts_the_gaps_on_the_plot():
    scene = table_scene(FRAME).but(axes=(AGE, FARE))
    assert "40 with a missing value, drawn at the median" in [
        entry.meaning for entry in key_of(scene)
    ]
    dropped = scene.but(gaps="drop")
    drawn = sum(len(trace["x"]) for trace in plane(dropped)["data"])
    assert drawn == len(FRAME.dropna())


@pytest.mark.parametrize("name", ["Region of the country {}", "{} is the region", "職業の種類別{}"])
@pytest.mark.parametrize(("axes", "side"), [((PORT, AGE), "xaxis"), ((AGE, PORT), "yaxis")])
def test_twenty_long_levels_can_be_told_apart_and_a_zoom_keeps_their_margin(name, axes, side):
    frame = FRAME.assign(port=[name.format(row % 20) for row in range(len(FRAME))])
    scene = table_scene(frame).but(axes=axes)
    layout = plane(scene)["layout"]
    assert len(set(layout[side]["ticktext"])) == 20
    assert layout["margin"]["b" if side == "xaxis" else "l"] > 100
    assert plane(scene.but(view=(0, 2, 0, 2)))["layout"]["margin"] == layout["margin"]


def test_large_numbers_are_marked_in_thousands_and_millions():
    scene = table_scene(FRAME.assign(fare=FRAME["fare"] * 1e4 + 5e3)).but(axes=(AGE, FARE))
    assert plane(scene)["layout"]["yaxis"]["exponentformat"] == "B"
    assert {"10k", "1M"} <= set(plane(scene.but(log=[FARE]))["layout"]["yaxis"]["ticktext"])


def test_a_single_feature_is_jittered_upwards_only():
    scene = table_scene(FRAME[["fare", "survived"]])
    x, y = sources.sample_points(scene).T
    np.testing.assert_array_equal(x, FRAME["fare"])
    assert len(np.unique(y)) > 100
    assert not sources.sample_points(scene.but(jitter=False))[:, 1].any()
