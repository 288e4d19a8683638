"""The validation curve, the heat map, the learning curve and the curve of useless features."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import model_selection
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from mlcore.analysis import scoring, trials
from mlcore.analysis.full_sweep import full_sweep
from mlcore.analysis.grid_search import grid_key, grid_search, on_fresh_points, pair_of
from mlcore.analysis.learning_curve import learning_curve, ordered_folds
from mlcore.analysis.measures import Subject, measures_of
from mlcore.analysis.tuning import sweep
from mlcore.analysis.useless_features import noise_scale, useless_curve, useless_key, with_noise
from mlcore.data.seeds import Use, stream
from mlcore.errors import InputError
from mlcore.figures import tuning_sentences
from mlcore.figures.tuning import grid_figure, sweep_figure
from mlcore.models.neural_network import NeuralNetwork
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import from_frame, scene_of


def moons(page, **settings):
    return scene_of(page, "moons", **{"n": 150, "noise": 0.4, "test": 0.2} | settings)


def data_of(scene):
    samples = sources.samples_of(scene)
    return samples.X, samples.y


def full(scene, name):
    return full_sweep(scene, sweep(scene, name))


def measured(scene, name, *arguments):
    return measures_of(scene, {})[name].read(Subject(scene), *arguments)


@pytest.mark.parametrize(
    ("scene", "name", "peer", "parameter"),
    [
        (moons("knn", weights="distance"), "k", KNeighborsClassifier(weights="distance"), None),
        (moons("svm"), "c", SVC(), "C"),
    ],
)
def test_a_sweep_equals_a_validation_curve(scene, name, peer, parameter):
    ours, rows, new = full(scene, name), sources.training_rows(scene), sources.fresh_samples(scene)
    at = np.flatnonzero(~np.isnan(ours.validated))[::-5]
    values, parameter = [ours.values[i] for i in at], parameter or "n_neighbors"
    X, y = data_of(scene)
    parts = [(rows, rows), (rows, len(X) + np.arange(len(new))), *scoring.folds_of(scene)]
    _, scores = model_selection.validation_curve(
        peer, np.r_[X, new.X], np.r_[y, new.y], param_name=parameter, param_range=values, cv=parts
    )
    np.testing.assert_allclose(ours.training[at], scores[:, 0])
    np.testing.assert_allclose(ours.fresh.accuracy[at], scores[:, 1], atol=2e-4)
    np.testing.assert_allclose(ours.validated[at], scores[:, 2:].mean(axis=1))


@pytest.mark.parametrize("n", [150, 1000])
def test_the_l2_sweep_equals_a_validation_curve(n):
    scene = moons("logistic", n=n)
    ours, folds = sweep(scene, "l2"), scoring.folds_of(scene)
    cs = [1 / (l2 * len(folds[0][0])) for l2 in ours.values[1:]]
    _, scores = model_selection.validation_curve(
        LogisticRegression(tol=1e-10), *data_of(scene), param_name="C", param_range=cs, cv=folds
    )
    np.testing.assert_allclose(ours.validated[1:], scores.mean(axis=1))


@settings(max_examples=8, deadline=None)
@given(
    st.sampled_from(["line", "blobs", "xor"]),
    st.sampled_from([0, 0.3]),
    st.integers(1, 3),
    st.integers(0, 99),
)
def test_warm_starts_along_l2_equal_a_fit_for_each(data, noise, degree, seed):
    scene = scene_of("logistic", data, n=650, noise=noise, degree=degree, seed=seed, test=0)
    values, (train, held) = (0, 0.0001, 0.01, 1, 100), scoring.folds_of(scene)[0]
    quick = scene.spec.accuracies_along(scene, "l2", values, train, trials.points(scene, held))
    plain = [scoring.fold_accuracy(scene.but(l2=l2), (train, held)) for l2 in values]
    assert quick.tolist() == plain


def test_k_reaches_the_number_of_samples_and_every_point_can_be_adopted():
    scene = moons("knn", n=700, test=0)
    found = full(scene, "k")
    assert (found.values[:50], found.values[-1]) == (tuple(range(1, 51)), 700)
    assert np.isnan(found.validated).tolist() == [k > 560 for k in found.values]
    figure = json.loads(json.dumps(sweep_figure(found, 700), allow_nan=False))
    (clicks,) = (trace["customdata"] for trace in figure["data"] if "customdata" in trace)
    assert figure["layout"]["xaxis"]["type"] == "log"
    assert tuple(changed(scene, **click).spec.k for click in clicks) == found.values
    for at in (55, -2, -1):
        fitted = fit(scene.but(k=found.values[at]))
        assert scoring.accuracy_on(fitted, fitted.train) == found.training[at]


def test_the_map_is_coarser_only_where_nearly_all_of_many_samples_vote():
    scenes = [moons("knn", n=n, k=k, test=0) for n, k in ((500, 500), (2000, 999), (2000, 2000))]
    assert [scene.spec.map_side(fit(scene)) for scene in scenes] == [512, 512, 128]


def test_the_verdict_says_when_fresh_points_disagree():
    found = full(moons("knn", n=200, test=0), "k")
    misled = replace(found, validated=np.where(np.array(found.values) == 1, 0.9, 0.8))
    said = tuning_sentences.fresh_verdict(misled, 3, advice=True)
    assert said.startswith("Fresh points disagree: k = 1 gets")
    assert "above the Bayes accuracy, 85.9%, is due to chance" in said
    right = replace(found, validated=found.fresh.accuracy - 0.01)
    assert "Fresh points agree" in tuning_sentences.fresh_verdict(right, 3, advice=True)
    assert "k =" not in tuning_sentences.fresh_verdict(misled, 3, advice=False)


def test_an_edited_pattern_has_no_fresh_scores():
    scene = moons("knn")
    edited = scene.but(samples=sources.samples_of(scene))
    assert full(edited, "k").fresh is learning_curve(edited).fresh is None
    assert useless_curve(edited, counts=[1]).fresh is None
    assert on_fresh_points(edited, grid_search(edited, ("k", "p"))) is None


def test_the_heat_map_equals_a_grid_search():
    scene = moons("svm", n=60, c=2)
    grid = grid_search(scene, ("c", "gamma"))
    assert grid.settings(grid.cell_of(scene)) == {"c": 2, "gamma": scene.spec.gamma}
    values = {"C": grid.axes[0], "gamma": ["scale", *grid.axes[1][1:]]}
    search = model_selection.GridSearchCV(SVC(), values, cv=scoring.folds_of(scene), refit=False)
    scores = search.fit(*data_of(scene)).cv_results_["mean_test_score"]
    np.testing.assert_allclose(grid.validated.ravel(), scores)
    assert grid.validated[grid.best(grid.validated)] == pytest.approx(search.best_score_)


def test_the_heat_map_of_k_equals_a_grid_search():
    scene = moons("knn", weights="distance")
    grid = grid_search(scene, ("k", "p"))
    values = {"n_neighbors": grid.axes[0], "p": grid.axes[1][2:5]}
    peer = KNeighborsClassifier(weights="distance")
    search = model_selection.GridSearchCV(peer, values, cv=scoring.folds_of(scene), refit=False)
    scores = search.fit(*data_of(scene)).cv_results_["mean_test_score"]
    np.testing.assert_allclose(grid.validated[:, 2:5].ravel(), scores)


@pytest.mark.parametrize("page", ["knn", "logistic", "boost"])
def test_adopting_a_cell_gives_its_accuracies_and_repeats_no_work(page, monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 0.5)
    scene = moons(page, n=60)
    grid = grid_search(scene, names := pair_of(scene))
    fresh = on_fresh_points(scene, grid)
    numbers = grid_figure(grid, fresh, None, mark_best=True)["data"][0]
    for *cell, click in list(zip(numbers["x"], numbers["y"], numbers["customdata"], strict=True))[
        ::11
    ]:
        adopted, cell = changed(scene, **click), tuple(cell)
        assert scoring.fold_accuracies(adopted).mean() == pytest.approx(grid.validated[cell])
        if fresh.count == sources.FRESH_POINTS:
            assert measured(adopted, "fresh_accuracy") == fresh.accuracy[cell]
    first, last = (scene.but(**grid.settings((at, at))) for at in (0, -1))
    assert grid_key(first, names) == grid_key(last, names)


def test_the_pair_comes_from_the_link_and_is_made_up_from_settings_in_use():
    assert pair_of(moons("svm")) == ("c", "gamma")
    assert pair_of(moons("svm", tuned=("gamma",))) == ("gamma", "c")
    assert pair_of(moons("svm", tuned=("degree", "k"))) == ("c", "gamma")
    assert pair_of(moons("net", tuned=("l2", "l2"))) == ("l2", "epochs")


def test_a_refused_cell_is_empty_with_its_reason():
    grid = grid_search(moons("logistic", n=40, useless=48), ("l2", "degree"))
    assert np.isnan(grid.validated).all(axis=0).tolist() == [False] + [True] * 5
    assert "the limit is 1,000" in grid.refusal


class SeededNetwork(NeuralNetwork):
    """Each fit starts from the weights that the playground's does."""

    def fit(self, X, y):
        self.random_state = stream(0, Use.START)
        return super().fit(X, y)


@pytest.mark.parametrize(
    ("scene", "peer"),
    [
        (moons("knn"), KNeighborsClassifier(3)),
        (moons("logistic", l2=0), LogisticRegression(C=np.inf, tol=1e-10)),
        (moons("svm"), SVC()),
        (
            moons("net", epochs=20, init=0),
            SeededNetwork(layers=2, units=8, learning_rate=0.03, l2=0.0003, epochs=20),
        ),
    ],
)
def test_the_learning_curve_equals_scikit_learns(scene, peer):
    sizes = [30, 50, 96]
    ours = learning_curve(scene, fresh=False, sizes=sizes)
    _, training, held = model_selection.learning_curve(
        peer, *data_of(scene), train_sizes=sizes, cv=ordered_folds(scene)
    )
    np.testing.assert_allclose(ours.training, training.mean(axis=1))
    np.testing.assert_allclose(ours.validated, held.mean(axis=1))
    np.testing.assert_allclose(ours.spread, held.std(axis=1, ddof=1))


def test_a_small_subset_has_every_class_and_a_larger_one_has_them_in_proportion():
    scene = moons("knn", n=500, balance=9, test=0)
    y = data_of(scene)[1]
    for train, _ in ordered_folds(scene):
        assert set(y[train[:2]]) == {0, 1}
        assert y[train[:100]].sum() == pytest.approx(100 * y.mean(), abs=1)


def test_a_patterns_learning_curve_goes_on_towards_the_best_possible():
    curve = learning_curve(moons("knn", k=25))
    assert curve.values[-1] == 5000
    assert np.isnan(curve.validated).tolist() == [size > 96 for size in curve.values]
    assert curve.fresh.accuracy[-1] == pytest.approx(curve.fresh.bayes, abs=0.02)
    assert curve.fresh.accuracy[1] < curve.fresh.bayes - 0.05


def test_a_straight_line_stays_short_of_the_best_possible():
    assert "and the best possible is" in tuning_sentences.learning_conclusion(
        learning_curve(moons("logistic"))
    )


def test_useless_features_hurt_neighbours_far_more_than_a_tree():
    knn, tree = (useless_curve(moons(page, n=500, noise=0.15)) for page in ("knn", "tree"))
    lost = [curve.fresh.accuracy[0] - curve.fresh.accuracy[-1] for curve in (knn, tree)]
    assert lost[0] > 0.2 > 4 * lost[1]
    assert "curse of dimensionality" in tuning_sentences.useless_conclusion(knn)
    assert "curse" not in tuning_sentences.useless_conclusion(tree)


def test_adopting_a_count_gives_its_accuracies_and_repeats_no_work():
    scene = moons("knn")
    curve, adopted = useless_curve(scene), changed(scene, useless=5)
    at = curve.values.index(5)
    assert measured(adopted, "cv_accuracy") == pytest.approx(curve.validated[at])
    assert measured(adopted, "training_accuracy") == curve.training[at]
    assert measured(adopted, "fresh_accuracy") == curve.fresh.accuracy[at]
    assert useless_key(adopted) == useless_key(scene) != useless_key(scene.but(k=4))


def test_a_table_gets_noise_on_the_scale_of_its_features():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(size=(300, 3)) * [1, 10, 100], columns=["a", "b", "noise 1"])
    frame["town"], frame["y"] = np.tile(["Ayr", "Bath"], 150), frame["a"] > 0
    frame.loc[::7, "a"] = np.nan
    scene = scene_of("knn", "upload", from_frame(frame))
    assert noise_scale(scene) == pytest.approx(10, rel=0.15)
    noisy = sources.samples_of(with_noise(scene, sources.training_rows(scene), 20))
    assert noisy.X[:, 4:].std() == pytest.approx(noise_scale(scene), rel=0.05)
    curve = useless_curve(scene)
    assert curve.validated[0] == pytest.approx(measured(scene, "cv_accuracy"))
    assert curve.validated[-1] < curve.validated[0] - 0.1


def test_no_curve_looks_at_the_test_rows():
    scene = moons("knn", n=60, held=range(0, 60, 3))
    samples = sources.samples_of(scene)
    X, y = samples.X.copy(), samples.y.copy()
    X[::3], y[::3] = 1000 * X[::3], 0
    one, other = scene.but(samples=samples), scene.but(samples=replace(samples, X=X, y=y))
    for picture in (learning_curve, useless_curve, lambda each: grid_search(each, ("k", "p"))):
        assert picture(one).validated.tolist() == picture(other).validated.tolist()


def test_the_measures_are_the_numbers_on_the_charts():
    scene = moons("knn")
    learning, useless = learning_curve(scene), useless_curve(scene)
    at = learning.values.index(50)
    assert measured(scene, "cv_accuracy_at", 50) == learning.validated[at]
    assert measured(scene, "fresh_accuracy_at", 5000) == learning.fresh.accuracy[-1]
    assert measured(scene, "cv_accuracy_with_useless", 50) == useless.validated[-1]
    assert measured(scene, "best_fresh_accuracy", "k") == full(scene, "k").fresh.accuracy.max()
    best = grid_search(scene, ("k", "p")).validated.max()
    assert measured(scene, "best_grid_accuracy", "k", "p") == best
    with pytest.raises(InputError, match="from 1 to 96"):
        measured(scene, "cv_accuracy_at", 97)
    with pytest.raises(InputError, match="no setting “c”"):
        measured(scene, "best_grid_accuracy", "k", "c")


@pytest.mark.parametrize("chosen", [{"features": (0, 1)}, {"useless": 3, "features": (0, 1, 4)}])
def test_the_model_sees_the_useless_features_though_a_link_chooses_its_features(chosen):
    curves = [useless_curve(moons("knn", **each), counts=[0, 50]) for each in (chosen, {})]
    assert curves[0].fresh.accuracy.tolist() == curves[1].fresh.accuracy.tolist()


def test_fresh_points_do_not_disagree_by_their_own_sampling_error():
    """With half of the labels flipped, every k is right half of the time."""
    found = full(scene_of("knn", "line", n=60, noise=0.5), "k")
    gap = np.where(np.array(found.values) == found.best, -0.01, 0.01)
    fresh = trials.Fresh(0.5 + gap, 2_000, 0.5)
    said = tuning_sentences.fresh_verdict(
        replace(found, fresh=fresh, validated=0.4 - gap), 3, advice=True
    )
    assert (
        "Fresh points agree" in said and "above the Bayes accuracy, 50%, is due to chance" in said
    )


def test_a_curve_that_ends_above_the_best_possible_says_that_it_is_luck():
    scores = np.array([0.79, 0.805])
    curve = trials.Curve((10, 20), scores, scores, scores, 20, {}, trials.Fresh(scores, 2_000, 0.8))
    for conclusion in (tuning_sentences.learning_conclusion, tuning_sentences.useless_conclusion):
        assert "chance" in conclusion(curve)
        assert "chance" not in conclusion(replace(curve, fresh=replace(curve.fresh, bayes=0.81)))


def test_a_slow_models_heat_map_stops_at_shorter_training():
    scenes = [moons("boost", n=2000, useless=count) for count in (0, 50)]
    quick, slow = (grid_key(scene, pair_of(scene))[2][0] for scene in scenes)
    assert scenes[1].settings[pair_of(scenes[1])[0]] <= slow[-1] < quick[-1]
