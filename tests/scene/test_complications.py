"""Class balance, useless features, a stretch and outliers, as settings of a scene."""

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.switching import carried, followed, opening
from mlcore.figures.answer import own_tabs
from mlcore.figures.playground import plot_of
from mlcore.formats.links import read_link, write_link
from mlcore.scene import edits, sources
from mlcore.scene.changes import changed
from mlcore.scene.fitted import fit
from mlcore.scene.history import History
from mlcore.scene.scene import COMPLICATIONS
from mlcore.workshop import rules

HARD = "n=40&balance=2&useless=2&stretch=10&outliers=0.1"
DRAW = edits.Add(points=[(1, 2)], slot=1)


def moons(settings=""):
    return read_link("knn", f"data=moons&k=5&{settings}")


@pytest.mark.parametrize("data", ["line", "spreads"])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_draws_and_explains_a_slice(family, data):
    scene = DRAW.apply(read_link(family, f"data={data}&{HARD}"))
    fitted = fit(scene)
    assert "Shown for ★" in plot_of(scene, fitted).says
    assert all(list(tab.blocks(scene, fitted)) for tab in own_tabs(scene).values())


def test_a_link_names_them_only_when_they_are_on():
    assert not any(name in write_link(moons()) for name in COMPLICATIONS)
    scene = edits.AskRow(row=3).apply(DRAW.apply(moons(HARD)))
    assert read_link("knn", write_link(scene)) == scene
    assert moons("query=1,2,3&useless=1").query == (1, 2, 3)


def test_the_star_and_drawn_points_lie_on_the_slice_at_zero():
    scene = DRAW.apply(edits.Query(at=(3, 1)).apply(moons(HARD)))
    assert scene.query == (3, 1) and sources.query_of(scene).tolist() == [3, 1, 0, 0]
    assert sources.samples_of(scene).X[-1].tolist() == [1, 2, 0, 0]


def test_fewer_features_let_go_of_what_named_the_others():
    scene = changed(moons("useless=2&query=1,2,3,4&features=0,3"), useless=1)
    assert (scene.query, scene.features) == ((1, 2), None)


def test_the_plot_of_a_pattern_cannot_show_a_useless_feature():
    with pytest.raises(InputError, match="shows x and y"):
        moons("useless=1&axes=0,2")


def test_the_view_and_star_follow_a_stretch_and_its_undo():
    assert sources.view_of(moons("stretch=10")) == (-36, 36, -3.6, 3.6)
    before = moons("query=0.7,1&view=-1,2,0,3")
    history = History(before)
    history.record(changed(before, stretch=100))
    assert (history.scene.query, history.scene.view) == ((70, 1), (-100, 200, 0, 3))
    x0, x1, y0, y1 = sources.view_of_all(history.scene)
    assert (x1 - x0) / (y1 - y0) == pytest.approx(100, rel=0.01)
    history.undo()
    assert history.scene == before


def test_the_true_line_is_stretched_with_its_points():
    assert sources.flipped(read_link("knn", "data=line&noise=0.1&stretch=50")).sum() == 20


def test_standardising_rescues_knn_from_a_stretch():
    def accuracy(scene):
        fresh = sources.fresh_samples(scene)
        return (fit(scene).probabilities(fresh.X).argmax(axis=1) == fresh.y).mean()

    assert accuracy(moons("stretch=100")) < 0.85
    assert accuracy(moons("stretch=100&standardise=1")) > 0.95


@pytest.mark.parametrize("name", COMPLICATIONS)
def test_each_makes_the_points_again_and_is_all_that_an_exercise_sees_change(name):
    start, value = moons("query=0.7,1"), getattr(moons(HARD), name)
    assert changed(DRAW.apply(start), **{name: value}).samples is None
    scene = changed(start, **{name: value})
    assert rules.broken_rule(scene, start, (name,)) is None
    assert start.about(name).title in rules.broken_rule(scene, start, ("k",))


def test_more_noise_keeps_what_was_drawn():
    scene = changed(DRAW.apply(moons(HARD)), noise=0.3)
    assert np.array_equal(scene.samples.X[:-1], sources.samples_of(moons(f"{HARD}&noise=0.3")).X)
    assert scene.samples.X[-1].tolist() == [1, 2, 0, 0]


def test_clearing_leaves_a_plain_plane():
    scene = sources.checked(edits.Clear().apply(moons(f"{HARD}&query=20,1,3,3")))
    assert (scene.view, scene.query) == (sources.PLANE_VIEW, (2, 1))


@pytest.mark.parametrize("go", [carried, followed])
@pytest.mark.parametrize("page", ["tree", "compare"])
def test_they_follow_to_another_page(go, page):
    scene = DRAW.apply(moons(HARD))
    there = sources.checked(go(scene, opening(page)))
    assert sources.pattern_of(there) == sources.pattern_of(scene) and there.samples == scene.samples
