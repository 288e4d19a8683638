import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlcore import progress
from mlcore.analysis import importance as module
from mlcore.analysis.importance import Importance, importance, outcomes
from mlcore.analysis.scoring import folds_of
from mlcore.data.seeds import Use, stream
from mlcore.figures.importance import bars, meaning, verdict
from mlcore.scene.fitted import fit
from mlcore.scene.sources import named_features
from tests.scene.scenes_to_score import from_frame, scene_of, with_a_text_feature
from tests.scene.tables import table_scene

PEERS = {
    "knn": KNeighborsClassifier(3),
    "logistic": LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10),
}


def customers(rows=400, seed=0):
    random = np.random.RandomState(seed)
    age, noise, town = *random.randn(2, rows).round(6), random.randint(3, size=rows)
    y = 3 * age + 2 * (town == 1) + random.logistic(size=rows) > 0.7
    age[random.rand(rows) < 0.1] = np.nan
    return pd.DataFrame({"age": age, "town": np.take(list("ABC"), town), "noise": noise, "y": y})


def measured(scene):
    return importance(scene, fit(scene))


def peer_of(family, X, y):
    text = OneHotEncoder(drop="first" if family == "logistic" else None)
    encode = make_column_transformer((text, [1]), remainder=SimpleImputer(strategy="median"))
    return make_pipeline(encode, StandardScaler(), PEERS[family]).fit(X, y)


def shuffles_of_sklearn(rows, repeats, seed):
    """It gives every column the same shuffles, so a column of row numbers shows them."""
    seen, numbers = [], np.arange(rows)[:, None]

    def note(_, X, y):
        seen.append(X[:, 0].copy())
        return 0

    options = {"scoring": note, "n_repeats": repeats, "random_state": seed}
    permutation_importance(PEERS["knn"], numbers, numbers, **options)
    return np.array(seen[1:])


@pytest.mark.parametrize("family", PEERS)
def test_every_drop_equals_scikit_learns_with_the_same_shuffles(family):
    scene = scene_of(family, "upload", from_frame(customers()))
    fitted, features = fit(scene), named_features(scene)
    X, y, rows = fitted.samples.X, fitted.samples.y, fitted.test
    peer = peer_of(family, X[fitted.train], y[fitted.train])
    theirs = permutation_importance(peer, X[rows], y[rows], n_repeats=6, random_state=1)
    shuffles = shuffles_of_sklearn(len(rows), 6, seed=1)
    ours = Importance(features, *outcomes(fitted, [*features.values()], rows, shuffles), 0, 0)
    np.testing.assert_allclose(ours.drops, theirs.importances, atol=1e-12)
    np.testing.assert_allclose(ours.spread, theirs.importances_std, atol=1e-12)
    assert ours.mean[0] > 0.15


def test_without_test_rows_each_row_is_scored_by_a_model_that_has_not_seen_it():
    scene = scene_of("knn", "upload", from_frame(customers()), test=0)
    fitted, found = fit(scene), measured(scene)
    X, y, rows = fitted.samples.X, fitted.samples.y, fitted.train
    shuffled = X.copy()
    shuffled[rows, 0] = X[rows[stream(scene.split, Use.SHUFFLES).permutation(len(rows))], 0]
    right = np.zeros(2)
    for train, held in folds_of(scene):
        peer = peer_of("knn", X[train], y[train])
        right += [(peer.predict(each[held]) == y[held]).sum() for each in (X, shuffled)]
    assert (found.accuracy, found.drops[0, 0]) == pytest.approx(
        (right[0] / 400, -np.diff(right)[0] / 400)
    )
    assert "400 rows, each predicted by a model trained on the other folds" in meaning(found)


def test_one_hot_levels_are_shuffled_together():
    scene = with_a_text_feature("knn")
    fitted, asked = fit(scene), []
    predict = fitted.model.predict
    fitted.model.predict = lambda Z: asked.append(fitted.scaler.inverse(Z)) or predict(Z)
    assert importance(scene, fitted).features == {"size": [0], "town": [1, 2, 3]}
    np.testing.assert_allclose(np.vstack(asked)[:, 1:].sum(axis=1), 1)
    assert named_features(scene.but(features=(0, 2))) == {"size": [0], "town": [2]}


@pytest.mark.parametrize("test", [0, 0.3])
def test_a_large_table_is_sampled_alike_in_any_row_order_and_says_so(test, monkeypatch):
    monkeypatch.setattr(module, "SECONDS", 0.01)
    frame = customers(2_000)
    one, other = (
        measured(scene_of("knn", "upload", from_frame(each), test=test))
        for each in (frame, frame.sort_values(["y", "age"]))
    )
    np.testing.assert_array_equal(one.drops, other.drops)
    assert f"a sample of {one.rows} of the {'600 test' if test else '2,000'} rows" in meaning(one)


def test_noise_is_seldom_said_to_matter_and_a_real_feature_is():
    alarms = 0
    for seed in range(20):
        random = np.random.RandomState(seed)
        frame = pd.DataFrame(random.randn(200, 10)).add_prefix("x").assign(y=np.arange(200) % 2)
        alarms += measured(scene_of("knn", "upload", from_frame(frame))).clear.any()
    assert alarms <= 2
    found = measured(scene_of("logistic", "upload", from_frame(customers(2_000))))
    assert found.clear.tolist() == [True, True, False]
    assert verdict(found).startswith("This model relies most on “age”")
    assert [bar["name"] for bar in bars(found)] == ["age", "town", "noise"]


def test_no_winner_is_named_among_equals_or_from_two_rows():
    assert "not clearly more than" in verdict(measured(scene_of("knn", "xor")))
    assert "No single feature" in verdict(measured(scene_of("knn", "iris", held=(0, 149))))


@pytest.mark.parametrize("test", [0, 0.3])
def test_progress_runs_to_near_the_end(test):
    scene, told = scene_of("knn", "wine", test=test), []
    fitted = fit(scene)
    with progress.watched(told.append):
        importance(scene, fitted)
    assert told[0] == 0
    assert 0.9 < max(told) <= 1


def test_copies_of_a_row_are_no_more_evidence_that_noise_matters():
    alarms = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(100, 3)).round(2), columns=[*"abc"])
        scene = table_scene(pd.concat([frame.assign(survived=random.integers(0, 2, 100))] * 10))
        alarms += importance(scene, fit(scene)).clear.any()
    assert alarms <= 3  # At 5% each, more has a chance of 2%.
