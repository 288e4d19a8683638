import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcore import progress
from mlcore.analysis import scorecard, scoring
from mlcore.errors import InputError
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.scene.scenes_to_score import DEGENERATE, scene_of, under

PEERS = {
    "knn": (
        scene_of("knn", "wine", k=5, weights="distance"),
        KNeighborsClassifier(weights="distance"),
    ),
    "logistic": (
        scene_of("logistic", "cancer", features=(0, 1, 4)),
        LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10),
    ),
}


def prepared(page):
    scene, model = PEERS[page]
    samples, test = sources.samples_of(scene), sources.held_mask(scene)
    X, y = samples.X[:, sources.features_of(scene)], samples.y
    return scene, make_pipeline(StandardScaler(), model).fit(X[~test], y[~test]), X, y, test


@pytest.mark.parametrize("page", PEERS)
def test_scores_equal_scikit_learns(page):
    scene, peer, X, y, test = prepared(page)
    fitted, theirs = fit(scene), peer.predict(X[test])
    ours = scorecard.scorecard(fitted).scores
    assert ours.confusion.tolist() == metrics.confusion_matrix(y[test], theirs).tolist()
    expected = metrics.precision_recall_fscore_support(y[test], theirs)[:3]
    np.testing.assert_allclose([ours.precision, ours.recall, ours.f1], expected)
    assert scoring.accuracy_on(fitted, fitted.train) == peer.score(X[~test], y[~test])


@pytest.mark.parametrize("page", PEERS)
def test_folds_equal_scikit_learns_with_the_scaler_refitted(page):
    scene, peer, X, y, test = prepared(page)
    folds = scoring.folds_of(scene)
    assert sorted(np.concatenate([held for _, held in folds])) == np.flatnonzero(~test).tolist()
    assert all(not test[train].any() and not np.isin(held, train).any() for train, held in folds)
    assert scoring.fold_accuracies(scene).tolist() == cross_val_score(peer, X, y, cv=folds).tolist()


def test_curves_and_the_operating_point_equal_scikit_learns():
    scene, peer, X, y, test = prepared("logistic")
    fitted, chance = fit(scene.but(threshold=0.2)), peer.predict_proba(X[test])[:, 1]
    curves = scorecard.curves(fitted)
    assert curves.roc.area == pytest.approx(metrics.roc_auc_score(y[test], chance))
    average = metrics.average_precision_score(y[test], chance)
    assert curves.precision_recall.area == pytest.approx(average)
    (tn, fp), (fn, tp) = metrics.confusion_matrix(y[test], chance > 0.2)
    expected = (fp / (fp + tn), tp / (tp + fn)), (tp / (tp + fn), tp / (tp + fp))
    assert scorecard.scorecard(fitted).operating_points(1) == expected


def test_a_cell_lists_its_rows_that_are_on_the_plot():
    scene, peer, X, y, test = prepared("logistic")
    missed = np.flatnonzero(test & (y == 1) & (peer.predict(X) == 0))
    cells = scorecard.scorecard(fit(scene)).cells(np.arange(300))
    assert cells[1, 0] == missed[missed < 300].tolist()


def test_the_best_possible_is_given_only_for_a_patterns_own_points():
    scene = scene_of("knn", "line", noise=0.2)
    assert scorecard.best_possible(scene) == 0.8
    assert scorecard.best_possible(scene.but(samples=sources.samples_of(scene))) is None
    assert scorecard.best_possible(scene_of("knn", "iris")) is None


def test_a_fold_left_with_one_class_answers_with_it():
    scene = under(DEGENERATE["two samples"], "logistic")
    assert scoring.fold_accuracies(scene).tolist() == [0, 0]
    assert scorecard.commonest(fit(scene)) == (0, 0.5)


def test_one_sample_cannot_be_cross_validated():
    with pytest.raises(InputError, match="two or more training samples"):
        scoring.fold_accuracies(DEGENERATE["one sample"])


def test_the_progress_of_each_part_counts_towards_the_whole():
    seen = []
    with progress.watched(seen.append):
        progress.in_turn(progress.report, [0.5, 0.5])
    assert seen == [0, 0.25, 0.5, 0.75]


def test_shares_that_come_with_the_answers_give_the_same_curves():
    fitted = fit(read_url("/knn?data=moons&noise=0.4&k=4&test=0.5"))
    card = scorecard.scorecard(fitted)
    assert card.predicted.tolist() == fitted.predict(fitted.samples.X[fitted.test]).tolist()
    assert card.shares is not None
    assert scorecard.curves(fitted, card).roc.y.tolist() == scorecard.curves(fitted).roc.y.tolist()
