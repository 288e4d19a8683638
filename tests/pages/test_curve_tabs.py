"""What the tabs of the Tune group say, without a browser."""

import re
from unittest.mock import Mock

import pytest

from mlcore.data.pattern import Pattern
from mlcore.families.logistic import fit_tab
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from pages import playground
from pages.runtime.workspace import Workspace
from pages.tabs import dimensions, folds, grid, learning, tuning
from tests.pages.test_score_tabs import opened, shown
from tests.scene.scenes_to_score import DEGENERATE, scene_of, under
from tests.terms import unmarked

TABS = (tuning, grid, learning, dimensions)


@pytest.mark.parametrize("page", ["knn", "logistic"])
@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_scene_gets_a_picture_or_a_message(case, page):
    said = shown(under(DEGENERATE[case], page), *TABS)
    assert said
    assert not re.search(r"bug in the app|\bnan\b", said)


def test_hidden_fresh_scores_are_not_computed(monkeypatch):
    scene = scene_of("knn", "moons", n=80, fresh=True)
    assert shown(scene, *TABS).count("fresh points") >= 4
    monkeypatch.delattr(Pattern, "fresh")
    monkeypatch.delattr(Pattern, "best_accuracy")
    assert not re.search("fresh|bug in the app", shown(scene.but(hide=("fresh",)), *TABS))


def test_the_heat_map_scores_fresh_points_only_on_request(monkeypatch):
    scene = scene_of("knn", "moons", n=80)
    assert "fresh points, in per cent" in shown(scene.but(fresh=True), grid)
    monkeypatch.delattr(Pattern, "fresh")
    assert "Cross-validated accuracy, in per cent" in shown(scene, grid)


def test_without_advice_no_setting_is_suggested():
    scene = scene_of("knn", "moons", n=80, fresh=True, hide=("advice",))
    assert set(re.findall(r"\b[kp] = [\d.]+\d|\b[kp] = \d", shown(scene, tuning, grid))) == {
        "k = 3",
        "p = 2",
    }


def test_the_link_chooses_the_setting_to_tune():
    assert "p = " in shown(scene_of("knn", "iris", tuned=("p",)), tuning)
    assert "k = " in shown(scene_of("knn", "iris", tuned=("gamma",)), tuning)


@pytest.mark.parametrize("tab", ["why", "tune", "grid", "learning", "dimensions"])
def test_only_the_picture_on_show_is_computed(tab, monkeypatch):
    pictures = {
        "tune": (tuning, "full_sweep"),
        "grid": (grid, "grid_search"),
        "learning": (learning, "learning_curve"),
        "dimensions": (dimensions, "useless_curve"),
    }
    spies = {name: Mock(wraps=getattr(*place)) for name, place in pictures.items()}
    for name, place in pictures.items():
        monkeypatch.setattr(*place, spies[name])
    opened(Workspace("workspace", scene_of("knn", "moons", n=40, tab=tab)), playground)
    assert {name for name, spy in spies.items() if spy.called} == {tab} - {"why"}


def test_the_folds_say_when_their_mean_is_above_the_best_possible():
    scene = scene_of("knn", "moons", n=200, noise=0.4, k=1, test=0.3)
    assert "above the Bayes accuracy, 85.9%, only by chance" in shown(scene, folds)
    assert "best possible" not in shown(scene.but(hide=("fresh",)), folds)


def test_the_fit_tab_says_that_fresh_points_know_nothing_of_edits():
    scene = scene_of("logistic", "line", n=40)
    edited = scene.but(samples=sources.samples_of(scene))
    plain, told = (unmarked(next(fit_tab.blocks(each, fit(each)))) for each in (scene, edited))
    assert "fresh points of the unedited pattern" in told and "unedited" not in plain


def test_many_ties_for_the_best_value_are_counted_and_not_listed():
    said = shown(scene_of("knn", "moons", n=200, noise=0), tuning)
    assert re.search(r"ties for best, at 100%, with k = \d+ and \d+ other values\.", said)
