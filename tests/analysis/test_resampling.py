"""Bias, variance and noise, and the folds, against scikit-learn."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore.analysis import resampling, scoring
from mlcore.analysis.bias_variance import Split, mean_losses, split_error
from mlcore.analysis.folds import fitted_folds
from mlcore.analysis.measures import Subject, measures_of
from mlcore.analysis.resampling import affordable, resamples
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.figures.bias_variance import conclusion, method, parts
from mlcore.scene import sources
from mlcore.scene.edits import Add
from tests.scene.scenes_to_score import drawn, scene_of


def moons(page="knn", **settings):
    return scene_of(page, "moons", **{"noise": 0.4, "test": 0.3} | settings)


def split_of(scene):
    return split_error(scene, resamples(scene))


def vote_error(answers, label):
    """Classes that tie share the point."""
    votes = np.bincount(answers)
    return np.mean(np.flatnonzero(votes == votes.max()) != label)


def test_the_split_on_a_pattern_is_that_of_twenty_scikit_learn_models():
    scene = moons(k=5, p=2)
    pattern, split = sources.pattern_of(scene), split_of(scene)
    sets = [pattern.fresh(140, draw) for draw in range(1, 21)]
    new = pattern.fresh(split.points)
    answers = np.array([KNeighborsClassifier(5).fit(s.X, s.y).predict(new.X) for s in sets])
    p, says_b = pattern.posterior(new.X)[:, 1], answers.mean(axis=0)
    vote = (np.sign(says_b - 0.5) + 1) / 2
    one, together = (np.mean(b * (1 - p) + (1 - b) * p) for b in (says_b, vote))
    assert split.noise == 1 - pattern.best_accuracy()
    assert split.bias == pytest.approx(together - np.minimum(p, 1 - p).mean(), abs=1e-5)
    assert split.variance == pytest.approx(one - together, abs=1e-5)
    counted = (answers != new.y).mean(axis=0)
    assert abs(split.error - counted.mean()) < 3 * counted.std() / math.sqrt(split.points)


def test_a_table_is_measured_on_rows_that_each_model_did_not_see():
    scene = scene_of("knn", "wine", k=5, p=2)
    found, samples = resamples(scene), sources.samples_of(scene)
    answers = [[] for _ in samples.y]
    for train in (model.train for model in found.models):
        assert len(set(train)) < len(train) == sources.training_count(scene)
        assert set(train) <= set(sources.training_rows(scene))
        peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
        peer.fit(samples.X[train], samples.y[train])
        for row, answer in enumerate(peer.predict(samples.X)):
            answers[row] += [] if row in train else [answer]
    pairs = [(np.array(a), y) for a, y in zip(answers, samples.y, strict=True) if len(a) > 1]
    split = split_error(scene, found)
    assert math.isnan(split.noise)
    assert split.points == len(pairs)
    # A vote of 2, 2 and 1 is settled by the nearest sample here, and by the first class there.
    assert split.error == pytest.approx(np.mean([np.mean(a != y) for a, y in pairs]), abs=0.002)
    assert split.bias == pytest.approx(np.mean([vote_error(a, y) for a, y in pairs]), abs=1e-12)


def test_one_neighbour_gets_no_credit_for_remembering_random_labels():
    chance = np.random.RandomState(0)
    scene = drawn("knn", chance.normal(size=(400, 2)), chance.randint(2, size=400), k=1)
    assert split_of(scene).error == pytest.approx(0.5, abs=0.07)


def test_more_neighbours_trade_variance_for_bias():
    one, many = (split_of(moons(k=k, p=2)) for k in (1, 100))
    assert one.variance > 5 * many.variance
    assert many.bias > 3 * one.bias > 0
    assert one.noise == many.noise


@given(st.data(), st.integers(1, 6), st.integers(1, 8), st.integers(2, 4))
def test_the_parts_add_up_to_the_counted_error(data, models, points, classes):
    slots = st.integers(0, classes - 1)
    answers = data.draw(arrays(np.intp, (models, points), elements=slots))
    y = data.draw(arrays(np.intp, points, elements=slots))
    error, of_vote = mean_losses(answers, answers >= 0, 1 - np.eye(classes)[y])
    assert of_vote == pytest.approx(np.mean([*map(vote_error, answers.T, y)]))
    split = Split(error, of_vote, data.draw(st.floats(0, of_vote)), points)
    assert split.noise + split.bias + split.variance == pytest.approx((answers != y).mean())


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1) | st.just(math.nan))
def test_the_rounded_parts_add_up_to_the_rounded_error(error, of_vote, share):
    split = Split(error, of_vote, share * of_vote, 1)
    *_, bias, variance = shown = [part.tenths for part in parts(split)]
    assert sum(shown) == round(1000 * error)
    assert bias >= 0
    assert [bias, variance] == pytest.approx([1000 * split.bias, 1000 * split.variance], abs=1.001)
    assert ("negative" in conclusion(split)) == (variance < 0)


def test_an_edited_pattern_is_bootstrapped():
    scene = Add(points=((0, 0),), slot=0).apply(moons())
    assert resamples(scene).pattern is None
    assert math.isnan(split_of(scene).noise)


def test_a_bootstrap_with_one_class_answers_with_it():
    scene = drawn("logistic", np.arange(16.0).reshape(8, 2), [0] * 7 + [1])
    found = resamples(scene)
    lacking = [model for model in found.models if 7 not in model.train]
    assert len(found.models) == 20 > len(lacking) > 0
    assert all(model.predict(np.array([[14.0, 15.0]])) == [0] for model in lacking)


def test_refused_samples_are_left_out_with_the_reason(monkeypatch):
    fit, calls = resampling.Refit.on, iter(range(20))

    def refusing(*arguments):
        if next(calls, 0) < 3:
            raise InputError("Too few of class b.")
        return fit(*arguments)

    monkeypatch.setattr(resampling.Refit, "on", refusing)
    said = method(moons(), resamples(moons()), None)
    assert "Each of 17 models" in said
    assert "3 more models could not be fitted. Too few of class b." in said
    with pytest.raises(InputError, match="Too few of class b"):
        resamples(moons())


@pytest.mark.parametrize("page", FAMILIES)
def test_every_family_gets_twenty_of_the_same_size_at_its_defaults(page):
    assert affordable(moons(page)) == (20, 140)


def test_a_slow_model_gets_smaller_and_then_fewer_samples():
    assert affordable(moons("svm", n=5000, kernel="linear", c=1000)) == (8, 500)


def test_the_folds_score_as_in_scikit_learn_and_leave_the_test_rows_out():
    scene = moons(k=5, p=2, standardise=True)
    folds, samples = fitted_folds(scene), sources.samples_of(scene)
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    expected = cross_val_score(peer, samples.X, samples.y, cv=scoring.folds_of(scene)).tolist()
    assert [fold.accuracy for fold in folds] == expected == [*scoring.fold_accuracies(scene)]
    for fold in folds:
        assert sorted([*fold.held, *fold.model.train]) == [*sources.training_rows(scene)]


def test_exercises_measure_what_the_tabs_show():
    scene = moons(n=60)
    measures, subject, split = measures_of(scene, {}), Subject(scene), split_of(scene)
    read = [measures[name].read(subject) for name in ("noise_error", "bias", "variance")]
    assert read == [split.noise, split.bias, split.variance]
    assert measures["resampled_error"].read(subject) == pytest.approx(sum(read), abs=1e-15)
    scores = [measures["fold_accuracy"].read(subject, fold) for fold in range(1, 6)]
    assert scores == [fold.accuracy for fold in fitted_folds(scene)]
    with pytest.raises(InputError, match="no fold 0: they run from 1 to 5"):
        measures["fold_accuracy"].read(subject, 0)
