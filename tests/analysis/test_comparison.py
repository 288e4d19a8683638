import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore.analysis import comparison
from mlcore.analysis.comparison import Folds, Results, ResultsCache, verdict
from mlcore.analysis.scoring import folds_of
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic import Logistic
from mlcore.families.switching import another_model, opening
from mlcore.formats.links import read_url
from mlcore.scene.changes import with_data

CANCER = with_data(opening("compare"), "cancer")


def alone(scene):
    return [scene.with_model(model) for model in scene.models]


def caveat(scene):
    return scene.spec.caveat(Results(scene).fitted)


def folds(**accuracies):
    return {letter: Folds(np.array(values)) for letter, values in accuracies.items()}


def test_scores_spread_and_disputes_equal_scikit_learns():
    scenes, answers = alone(CANCER)[:2], []
    compared = [Results(scene) for scene in scenes]
    for scene, ours in zip(scenes, compared, strict=True):
        X, y = ours.fitted.samples.X, ours.fitted.samples.y
        train, test = ours.fitted.train, ours.fitted.test
        peer = make_pipeline(StandardScaler(), KNeighborsClassifier(scene.spec.k))
        crossed = cross_val_score(peer, X, y, cv=folds_of(scene))
        answers.append(peer.fit(X[train], y[train]).predict(X[test]))
        assert ours.scores.accuracy == pytest.approx(peer.score(X[test], y[test]))
        assert ours.folds.mean == pytest.approx(crossed.mean())
        assert ours.folds.spread == pytest.approx(crossed.std(ddof=1))
    expected = np.flatnonzero(answers[0] != answers[1]).tolist()
    assert expected
    assert comparison.disputed(compared).tolist() == expected


def test_training_accuracy_never_stands_in_for_a_test():
    results = Results(alone(with_data(opening("compare"), "example"))[0])
    assert results.scores is None
    assert len(results.card.rows) == 6


def test_changing_or_removing_a_model_leaves_the_others_alone():
    cache, scene = ResultsCache(), opening("compare")
    _, second, third = map(cache.of, alone(scene))
    after = alone(scene.but(models=[scene.models[1].but(k=9), scene.models[2]]))
    cache.keep_only(after)
    assert cache.of(after[0]).fitted.model.k == 9
    assert cache.of(after[1]) is third
    assert cache.of(alone(scene)[1]) is not second


def test_another_number_of_epochs_trains_no_compared_model_again(monkeypatch):
    def results(epochs):
        scene = opening("compare").with_model(FAMILIES["net"](epochs=epochs))
        cache.keep_only([scene])
        return cache.of(scene).scores.accuracy, cache.of(scene).folds.accuracies.tolist()

    fresh = {}
    for epochs in (50, 10, 20):
        cache = ResultsCache()
        fresh[epochs] = results(epochs)
    assert fresh[50] != fresh[10]
    monkeypatch.setattr(FAMILIES["net"], "fit", None)
    assert [results(epochs) for epochs in (50, 10)] == [fresh[50], fresh[10]]


def test_a_model_that_cannot_be_fitted_says_why_each_time():
    cache, scene = ResultsCache(), CANCER.with_model(Logistic(degree=6))
    for _ in range(2):
        with pytest.raises(InputError, match="egree"):
            cache.of(scene)


def test_a_fit_that_did_not_converge_says_so():
    example = with_data(opening("compare"), "example")
    assert "separated" in caveat(alone(example)[2])
    assert [caveat(scene) for scene in alone(opening("compare"))] == [""] * 3


def test_a_diverged_fit_says_so_even_on_separated_classes():
    model = Logistic(solver="gradient", rate=100)
    results = Results(with_data(opening("compare"), "iris").with_model(model))
    steps = results.fitted.model.steps_
    assert results.fitted.model.status_ == "separated"
    assert steps[-1].loss > steps[0].loss
    assert model.caveat(results.fitted) == "Its solver diverged."


def test_there_are_two_to_four_models():
    four = CANCER.but(models=[*CANCER.models, another_model(CANCER)])
    assert len(set(four.models)) == 4
    assert four.models[-1].standardise
    for models in ("knn", "knn,knn,knn,knn,knn"):
        with pytest.raises(InputError, match="two to four"):
            read_url(f"/compare?models={models}")


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (
            folds(A=[0.5, 0.5, 0.5], B=[0.7, 0.8, 0.9], C=[0.85, 0.85, 0.85]),
            "C leads B by 5.0 points, within the spread over folds (10.0 points)",
        ),
        (
            folds(A=[0.89, 0.9, 0.91], B=[0.78, 0.8, 0.82]),
            "A leads B by 10.0 points, more than the spread over folds (2.0 points)",
        ),
        (folds(A=[0.1, 0.2, 0.3], B=[0.3, 0.2, 0.1]), "A and B are tied"),
        (folds(A=[1, 1], B=[0, 1], C=[1, 1], D=[1, 1]), "A, C and D are tied"),
        (
            folds(A=[0.5, 0.5, 0.5], B=[0.6, 0.6, 0.6], C=[0.3, 0.5, 0.7]),
            "B leads A and C by 10.0 points, within the spread over folds (20.0 points)",
        ),
        (folds(A=[1.0, 1.0]), "needs two models"),
    ],
)
def test_the_verdict_weighs_the_gap_against_the_larger_spread(results, expected):
    assert expected in verdict(results)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (NearestNeighbours(k=5, standardise=True), "kNN, k = 5"),
        (NearestNeighbours(k=500, p=np.inf), "kNN, k = 398, p = ∞, not standardised"),
        (
            Logistic(degree=2, l2=0.1, standardise=True),
            "Logistic, degree 2, L2 = 0.1",
        ),
    ],
)
def test_a_title_names_what_is_out_of_the_ordinary(model, expected):
    assert comparison.title(CANCER.with_model(model)) == expected
