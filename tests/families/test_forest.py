import base64
import re

import numpy as np
import pytest
from hypothesis import given, settings

from mlcore.analysis.measures import Subject
from mlcore.analysis.scoring import folds_of
from mlcore.analysis.tuning import nested_sweep
from mlcore.errors import InputError
from mlcore.families.ensemble.spec import Size
from mlcore.families.forest import Forest
from mlcore.families.switching import opening
from mlcore.figures.playground import plot_of, still_frame
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.families.ensemble_scenes import curves, oracle, scenes, share, tab_html, text_at
from tests.scene.scenes_to_score import drawn


@settings(max_examples=25)
@given(scene=scenes("forest"))
def test_the_tally_adds_up_to_predict_proba_at_every_stage(scene):
    fitted = fit(scene)
    html, query = tab_html(scene, fitted), fitted.inputs(sources.query_of(scene)[None])
    bars = re.findall(r'class="bar"(.*?)</span>', html)
    for count in range(1, scene.spec.trees + 1):
        shares = oracle(fitted, n_estimators=count).predict_proba(query)[0]
        rows = re.findall(r"([\d.e-]+) ÷ (\d+) = (\S+)", text_at(html, count - 1))
        listed = [
            at
            for at, name in enumerate(fitted.class_names)
            if f'{name}</span></span><span class="bar"' in html
        ]
        assert shares[listed].sum() == pytest.approx(1)
        for (votes, trees, percent), bar, expected in zip(rows, bars, shares[listed], strict=True):
            blocks = re.findall(r"--n:(\d+);--vote:([\d.]+)", bar)
            given_so_far = sum(float(vote) for tree, vote in blocks if int(tree) <= count)
            assert [float(votes), given_so_far] == pytest.approx([expected * count] * 2, abs=0.0051)
            assert (int(trees), share(percent)) == (count, pytest.approx(expected, abs=0.001))


def test_split_votes_are_not_counted_as_whole_ones():
    scene = read_url("/forest?data=moons&noise=0.4&depth=2&trees=5")
    fitted = fit(scene)
    html, trees = tab_html(scene, fitted), oracle(fitted).estimators_
    votes = np.array([tree.predict_proba([[0.5, 0.5]])[0] for tree in trees])
    shown = re.findall(r"<small>\d</small>.*?</i>(\w)</span>(?:<b>(.*?)</b>)?", html)
    assert [name for name, _ in shown] == ["ab"[at] for at in votes.argmax(axis=1)]
    percents = [float(size.strip("%") or 100) for _, size in shown]
    assert percents == pytest.approx(100 * votes.max(axis=1), abs=0.051)
    assert "divides its vote" in html
    assert Forest.measures["votes"].read(Subject(scene), "b") == pytest.approx(votes[:, 1].sum())


def test_it_opens_on_whole_votes_that_disagree():
    scene = opening("forest")
    html = tab_html(scene, fit(scene))
    assert "divides its vote" not in html
    assert 16 <= int(re.search(r"gets (\d+) of 30 votes", text_at(html, 29))[1]) <= 24


@pytest.mark.parametrize("link", ["data=moons&noise=0.4", "data=wine&depth=2&tried=one"])
def test_the_out_of_bag_accuracy_is_scikit_learns(link):
    scene = read_url(f"/forest?{link}")
    fitted = fit(scene)
    expected, traces = oracle(fitted, oob_score=True), curves(scene, fitted)
    assert traces["out-of-bag"]["y"][-1] == expected.oob_score_
    assert Forest.measures["oob_accuracy"].read(Subject(scene)) == expected.oob_score_
    held = fitted.inputs(fitted.samples.X[fitted.test]), fitted.samples.y[fitted.test]
    assert traces["test"]["y"][5] == oracle(fitted, n_estimators=6).score(*held)


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_rows_that_every_tree_saw_do_not_count(threshold):
    scene = read_url(f"/forest?data=moons&noise=0.4&trees=3&depth=3&threshold={threshold}")
    fitted = fit(scene)
    with pytest.warns(UserWarning, match="do not have OOB"):
        shares = oracle(fitted, oob_score=True).oob_decision_function_
    judged = shares.sum(axis=1) > 0
    right = ((shares[:, 1] > threshold) == fitted.samples.y[fitted.train])[judged].sum()
    told = (
        f"get {right} of {judged.sum()} right. Every tree trained on the other {(~judged).sum()}."
    )
    assert told in text_at(tab_html(scene, fitted), 2)


def test_a_forest_that_left_nothing_out_has_no_score():
    scene = drawn("forest", [[0, 0], [1, 1]], [0, 1], trees=1, test=0)
    fitted = fit(scene)
    assert len(set(oracle(fitted).estimators_samples_[0])) == 2
    assert "No tree has left a row out" in tab_html(scene, fitted)


def test_a_chosen_tree_shows_its_own_sample_and_boundary():
    scene = read_url("/forest?data=moons&depth=3&focus=14")
    fitted = fit(scene)
    forest, plot = oracle(fitted), plot_of(scene, fitted)
    assert "opacity" not in still_frame(
        scene.but(focus=None), fitted, plot_of(scene.but(focus=None), fitted).stages
    )
    frame = still_frame(scene, fitted, plot.stages)
    opacity, sizes = (np.array([*base64.b64decode(frame[key])]) for key in ("opacity", "sizes"))
    draws = np.bincount(fitted.train[forest.estimators_samples_[13]], minlength=200)
    assert ((opacity == 255) == (draws > 0)).all() and ((sizes > 100) == (draws > 1)).all()

    line = plot.figure["data"][0]
    ends = np.array([line["x"], line["y"]], dtype=float).T.reshape(-1, 3, 2)[:, :2]
    middles, across = ends.mean(axis=1), 0.01 * (ends[:, 0] == ends[:, 1])
    tree = forest.estimators_[13]
    assert len(ends) and (tree.predict(middles - across) != tree.predict(middles + across)).all()
    assert re.findall(r"<small>(\d+)", tab_html(scene, fitted)) == [*map(str, range(13, 25))]


@pytest.mark.parametrize("focus", [0, 6, 9_999])
def test_a_tree_that_is_not_there_is_not_chosen(focus):
    scene = read_url(f"/forest?data=moons&trees=5&focus={focus}")
    fitted = fit(scene)
    assert 'aria-pressed="true"' not in tab_html(scene, fitted)
    assert not scene.spec.explain(scene, fitted).under


def test_a_ranking_tunes_on_the_out_of_bag_votes_of_its_own_rows():
    scene = read_url("/forest?data=circles&n=100&noise=0.3")
    rows = sources.training_rows(scene)[:50]
    found = nested_sweep(scene, "tried", rows)
    assert {len(held) for _, held in folds_of(scene, rows)} == {10}
    expected = [oracle(fit(scene.but(tried=v), rows), oob_score=True) for v in found.values]
    assert found.validated == pytest.approx([each.oob_score_ for each in expected])


def test_trees_that_would_fill_the_memory_are_refused():
    with pytest.raises(InputError, match="fill the memory"):
        Forest(trees=50, depth=30).check(Size(100_000, 2, 20, 1))
