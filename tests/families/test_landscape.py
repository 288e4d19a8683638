"""Logistic regression's loss landscape, and the start that a click on it chooses."""

import json

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

from mlcore.analysis.measures import Subject
from mlcore.families.logistic import landscape, landscape_tab
from mlcore.families.logistic.landscape import SIDE, landscape_of
from mlcore.families.logistic.measures import MEASURES
from mlcore.formats.links import read_url, write_link
from mlcore.scene.fitted import fit
from tests.analysis.test_export import page_shows, printed
from tests.families.test_contract import drawn_page
from tests.terms import unmarked

CHOSEN = "start=chosen&start_x=1.5&start_y=-0.5"


def opened(link):
    scene = read_url(f"/logistic?{link}")
    return scene, landscape_of(scene, fit(scene))


@pytest.mark.parametrize(
    "link", ["l2=0.1", "data=blobs&classes=3&noise=0.5", "data=cancer&features=2"]
)
def test_the_heights_are_scikit_learns_log_loss_plus_the_penalty(link):
    scene, land = opened(link)
    fitted, (x0, x1, y0, y1) = land.fitted, land.view
    X, y = fitted.inputs(fitted.samples.X[fitted.train]), fitted.samples.y[fitted.train]
    for row, column in [(25, 25), (20, 31), (30, 22)]:
        W = np.array(fitted.model.weights_, ndmin=2)
        W[0, land.terms] = np.linspace(x0, x1, SIDE)[column], np.linspace(y0, y1, SIDE)[row]
        shares = softmax(np.column_stack([np.zeros(len(X)), W[:, 0] + X @ W[:, 1:].T]), axis=1)
        penalty = scene.spec.l2 / 2 * (W[:, 1:] ** 2).sum()
        assert land.heights[row, column] == pytest.approx(log_loss(y, shares) + penalty, rel=1e-6)


@pytest.mark.parametrize("link", [f"l2=0.05&{CHOSEN}", "data=blobs&classes=3&noise=0.5"])
@pytest.mark.parametrize("at", [0, 1, -1])
def test_the_bowl_is_the_quadratic_that_finite_differences_give(link, at):
    _, land = opened(link)
    step = land.newton.steps_[at]
    w, h = np.atleast_2d(step.weights), 1e-4
    moves = h * np.eye(w.size).reshape(-1, *w.shape)

    def slope(here):
        ahead, behind = (
            [land.objective.at(here + s * m).objective for m in moves] for s in (1, -1)
        )
        return np.subtract(ahead, behind) / (2 * h)

    H = np.array([slope(w + move) - slope(w - move) for move in moves]) / (2 * h)
    bottom, bowl = w.ravel() - np.linalg.solve(H, slope(w)), land.bowl(step.iteration)
    assert bowl.bottom == pytest.approx(bottom[land.terms], abs=1e-4)
    for place in bowl.ring(0.1, 7):
        away = np.zeros(w.size)
        away[land.terms] = place - bowl.bottom
        assert away @ H @ away / 2 == pytest.approx(0.1, rel=1e-4)


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_each_path_is_the_steps_of_that_solvers_own_fit_from_the_chosen_start(solver):
    scene, land = opened(f"solver={solver}&{CHOSEN}&rate=2")
    stages = [*landscape_tab.blocks(scene, land.fitted)][1].figure["stages"]
    for uid, name in (("newton", "newton"), ("descent", "gradient")):
        steps = np.array([step.weights for step in fit(scene.but(solver=name)).model.steps_])
        assert steps[0].tolist() == [0, 1.5, -0.5]
        drawn = [stages[uid][3][axis][:-1] for axis in "xy"]
        assert np.transpose(drawn) == pytest.approx(steps[:4, 1:], abs=1e-4)


def test_a_chosen_start_is_in_the_link_and_in_the_script(tmp_path):
    scene = read_url(f"/logistic?data=blobs&classes=3&noise=0.5&solver=gradient&rate=0.01&{CHOSEN}")
    assert read_url(f"/logistic?{write_link(scene)}") == scene
    assert printed(scene, "mlcore", tmp_path) == page_shows(scene)


@pytest.mark.parametrize(
    ("link", "says"),
    [
        ("noise=0", "no lowest point"),
        ("solver=plain&start=chosen&start_x=4&start_y=4", "method diverges"),
        ("solver=gradient&rate=100&l2=100", "at rate 100, diverges"),
        ("start=chosen&start_x=1e12&term_y=900", "intercept is held at its best value"),
        ("solver=hand", "set your line"),
        ("data=moons&noise=0.3&degree=6&l2=0.01", "other 26 weights are held at their best"),
        ("data=cancer&standardise=0", "other 29 weights"),
    ],
)
def test_an_awkward_fit_is_drawn_and_described(link, says):
    scene, land = opened(link)
    _, chart, text = landscape_tab.blocks(scene, land.fitted)
    assert says in unmarked(text) and json.dumps(chart.figure, allow_nan=False)


def test_many_rows_are_sampled_and_that_is_said(monkeypatch):
    monkeypatch.setattr(landscape, "WORK", 6300)
    scene, land = opened("")
    assert "100 of the 140 training rows" in unmarked(
        [*landscape_tab.blocks(scene, land.fitted)][-1]
    )


def test_it_is_not_computed_while_another_tab_is_open(monkeypatch):
    made = []
    monkeypatch.setattr(landscape, "Landscape", lambda *given: made.append(given))
    assert "Why it stopped" in drawn_page(read_url("/logistic"))[1] and not made


def test_exercises_measure_both_solvers_and_the_bowl():
    scene = read_url(f"/logistic?solver=gradient&{CHOSEN}")
    it, plain = Subject(scene), fit(scene.but(solver="plain")).model
    assert MEASURES["bowl_bottom"].read(it, 1, 0) == pytest.approx(plain.steps_[1].weights[1])
    assert MEASURES["newton_steps"].read(it) == fit(scene.but(solver="newton")).model.n_iter_
    assert MEASURES["descent_loss"].read(it) == MEASURES["loss"].read(it)
