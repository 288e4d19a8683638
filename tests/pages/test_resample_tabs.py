"""The page with Resample or Folds open, without a browser."""

import re
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from mlcore.analysis import refit
from mlcore.data.pattern import Pattern
from mlcore.workshop import rules
from pages import playground
from pages.runtime.work.dispatch import Pending
from pages.runtime.workspace import Workspace
from pages.tabs import folds, resample
from pages.widgets import main_plot
from tests.pages.test_score_tabs import html, opened, shown
from tests.scene.scenes_to_score import DEGENERATE, scene_of, under, with_a_text_feature


@pytest.fixture
def refits(monkeypatch):
    made, fit = [], refit.fit
    monkeypatch.setattr(refit, "fit", lambda *given: made.append(given) or fit(*given))
    return made


def draw(workspace):
    resample.plot(workspace)
    folds.plot(workspace).stages.frames()


def has_lines(workspace):
    return "average" in [trace.get("uid") for trace in resample.plot(workspace).figure["data"]]


@pytest.mark.parametrize("page", ["knn", "logistic"])
@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_scene_gets_a_picture_or_a_message(case, page):
    said = shown(under(DEGENERATE[case], page), SimpleNamespace(show=draw), resample, folds)
    assert said
    assert not re.search(r"bug in the app|\bnan\b", said)


def test_a_table_says_that_its_noise_is_unknown():
    said = shown(with_a_text_feature("knn"), SimpleNamespace(show=draw), resample)
    assert "Bias and noise" in said
    assert "cannot be told apart" in said
    assert "Each repeat counts as a neighbour" in said


def test_moving_the_star_or_the_view_fits_nothing_again(refits):
    workspace = Workspace("workspace", scene_of("knn", "iris"))
    draw(workspace)
    assert len(refits) == 25
    workspace.set(query=(5, 3, 2, 1), view=(0, 8, 0, 3), fold=3)
    draw(workspace)
    opened(workspace, resample, folds)
    assert len(refits) == 25


def test_the_plot_does_not_wait_for_lines_that_a_worker_is_making(monkeypatch):
    workspace = Workspace("workspace", scene_of("knn", "moons", n=40))
    with monkeypatch.context() as busy:
        busy.setattr(resample, "resamples", Mock(side_effect=Pending))
        assert not has_lines(workspace)
    assert has_lines(workspace)


def test_hidden_fresh_scores_are_not_computed(monkeypatch):
    monkeypatch.delattr(Pattern, "posterior")
    said = shown(scene_of("knn", "moons", n=40, hide=("fresh",)), resample)
    assert "Each of 20 models" in said
    assert not re.search("%|bug in the app", said)


@pytest.mark.parametrize(
    ("settings", "fits"),
    [
        ({"tab": "scores"}, 0),
        ({"tab": "resample", "hide": ("tab-resample",)}, 0),
        ({"tab": "folds", "hide": ("tab-scores",)}, 0),
        ({"tab": "folds"}, 5),
    ],
)
def test_only_an_open_tab_fits_anything(refits, settings, fits):
    workspace = Workspace("workspace", scene_of("knn", "moons", n=40, **settings))
    assert "bug in the app" not in html(opened(workspace, playground))
    assert len(refits) == fits


def test_an_exercise_that_offers_only_the_folds_gets_their_player(monkeypatch):
    scene, drawn = scene_of("logistic", "moons", n=40), {}
    monkeypatch.setattr(main_plot, "canvas", lambda *_, stages: drawn.update(stages))
    offered = scene.but(hide=rules.hidden(scene, ("tab-folds",)))
    assert "cross-validated accuracy" in html(opened(Workspace("workspace", offered), playground))
    assert (drawn["setting"], drawn["at"], drawn["playable"]) == ("fold", 1, True)
    assert rules.broken_rule(offered.but(fold=3), offered, ("tab-folds",)) is None
