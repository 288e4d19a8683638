"""What the Scores, Tune, Weights and Code tabs say, without a browser."""

import re
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from mlcore.data.samples import Column, Samples
from mlcore.families import FAMILIES
from pages.runtime.workspace import Workspace
from pages.tabs import blocks, export, importance, scores, tuning
from tests.scene.scenes_to_score import DEGENERATE, scene_of, under, with_a_text_feature
from tests.terms import unmarked


def own_tab(page, name):
    return SimpleNamespace(show=partial(blocks.show_tab, FAMILIES[page].tabs[name]))


WHY = own_tab("knn", "why")
FIT, STEP, WEIGHTS = (own_tab("logistic", name) for name in ("fit", "step", "weights"))
TABS = (scores, tuning, WEIGHTS, export, importance)


def script(workspace, tabs):
    from pages.runtime import guard

    for tab in tabs:
        with guard.contained():
            tab.show(workspace)


def opened(workspace, *tabs):
    app = AppTest.from_function(script, args=(workspace, tabs), default_timeout=60).run()
    assert not app.exception
    return app


def html(app):
    return unmarked(" ".join(element.proto.body for element in app.get("html")))


def shown(scene, *tabs):
    return " ".join(
        re.sub("<[^>]*>", " ", html(opened(Workspace("workspace", scene), *tabs))).split()
    )


@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_scene_gets_a_result_or_a_message(case):
    knn = shown(DEGENERATE[case], scores, tuning, export, importance)
    logistic = shown(under(DEGENERATE[case], "logistic"), *TABS)
    assert not re.search(r"bug in the app|\bnan\b", knn + logistic)
    assert ("two or more training samples" if case == "one sample" else "accuracy") in knn


def test_without_test_rows_one_click_makes_a_split():
    workspace = Workspace("workspace", scene_of("knn", "moons", test=0))
    app = opened(workspace, scores)
    assert "cross-validated accuracy" in html(app)
    assert "/60 = " in html(app.button[0].click().run())


def test_pinned_test_rows_are_counted_as_they_are():
    said = shown(scene_of("knn", "moons", held=range(7)), scores)
    assert "learnt from 193 samples, and is scored on 7 more" in said
    assert "This split is fixed" in said


def test_an_earlier_iteration_on_the_plot_is_pointed_out():
    scene = scene_of("logistic", "line")
    assert "The plot shows iteration 1." in shown(scene.but(iteration=1), scores)
    assert "The plot shows" not in shown(scene, scores)


def test_a_row_is_read_out_against_the_reference_level():
    said = shown(with_a_text_feature("logistic", features=(1, 2, 3)), WEIGHTS)
    assert "town = Bath rather than Ayr multiplies the odds of yes against no" in said


def test_adopting_a_value_does_not_repeat_the_sweep(monkeypatch):
    calls, sweep = [], tuning.sweep
    monkeypatch.setattr(tuning, "sweep", lambda *args: calls.append(args) or sweep(*args))
    workspace = Workspace("workspace", scene_of("knn", "iris"))
    opened(workspace, tuning).button[0].click().run()
    assert (workspace.scene.spec.k, len(calls)) == (sweep(workspace.scene, "k").best, 1)


def test_names_stay_text():
    names = ("<img src=x>", '"><img src=y>')
    X = np.random.RandomState(0).standard_normal((30, 2))
    samples = Samples(X, np.arange(30) % 2, names, tuple(map(Column, names)))
    page = html(opened(Workspace("workspace", scene_of("logistic", "upload", samples)), *TABS))
    assert "<img" not in page
    assert "&lt;img src=x&gt;" in page
