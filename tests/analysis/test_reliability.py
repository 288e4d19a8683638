"""The reliability diagram and balanced accuracy, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from mlcore.analysis import reliability as module
from mlcore.analysis import scoring
from mlcore.analysis.measures import Subject, measures_of
from mlcore.analysis.reliability import Reliability, reliability
from mlcore.errors import InputError
from mlcore.evaluation import binned, score
from mlcore.figures.reliability import diagram, method_note, verdict
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.families.test_contract import drawn_page

MOONS = read_url("/knn?data=moons&noise=0.4&n=300&k=11&balance=3")


def measured(scene, name):
    return measures_of(scene, {})[name].read(Subject(scene))


def peer_answers(scene, method):
    """The true classes of the rows that are scored, and scikit-learn's answers for them."""
    samples, train = sources.samples_of(scene), sources.training_rows(scene)
    X, y, peer = samples.X, samples.y, KNeighborsClassifier(scene.spec.k)
    if not scene.test:
        return y, cross_val_predict(peer, X, y, cv=scoring.folds_of(scene), method=method)
    test = sources.held_rows(scene)
    return y[test], getattr(peer.fit(X[train], y[train]), method)(X[test])


@pytest.mark.parametrize("bins", [5, 10])
def test_a_probability_on_an_edge_goes_in_scikit_learns_bin(bins):
    probabilities = np.r_[np.arange(21) / 20, np.linspace(0, 1, 11)]
    came_true = np.arange(len(probabilities)) % 3 == 0
    found = binned(came_true, probabilities, bins)
    expected = calibration_curve(came_true, probabilities, n_bins=bins)
    np.testing.assert_allclose([found.observed, found.predicted], expected)


@pytest.mark.parametrize(("test", "bins"), [(0.3, 5), (0, 10)])
def test_without_fresh_points_the_diagram_is_of_test_rows_or_folds(test, bins):
    scene = MOONS.but(test=test, hide=("fresh",))
    y, shares = peer_answers(scene, "predict_proba")
    observed, predicted = calibration_curve(y, shares[:, 1], n_bins=bins)
    found = reliability(scene, fit(scene))
    _, bars, dots, counts = diagram(fit(scene), found)["data"]
    np.testing.assert_allclose([dots["x"], dots["y"]], [predicted, observed])
    assert (bars["y"][::3] <= observed).all() and (observed <= bars["y"][1::3]).all()
    sizes = list(map(int, counts["text"]))
    assert sum(sizes) == len(y)
    error = np.average(np.abs(predicted - observed), weights=sizes)
    assert measured(scene, "calibration_error") == pytest.approx(error)
    assert measured(scene, "brier_score") == pytest.approx(
        metrics.brier_score_loss(y, shares[:, 1])
    )


def test_a_pattern_is_checked_on_fresh_points_until_it_is_edited():
    fitted, fresh = fit(MOONS), sources.fresh_samples(MOONS)
    shares, bins = fitted.probabilities(fresh.X)[:, 1], reliability(MOONS, fitted).bins
    expected = calibration_curve(fresh.y, shares, n_bins=10)
    np.testing.assert_allclose([bins.observed, bins.predicted], expected)
    assert measured(MOONS, "fresh_calibration_error") == bins.error
    assert measured(MOONS, "fresh_brier_score") == pytest.approx(np.mean((shares - fresh.y) ** 2))
    edited = MOONS.but(samples=sources.samples_of(MOONS))
    assert reliability(edited, fit(edited)).source == "test"


def test_more_classes_are_checked_on_the_likeliest():
    scene = read_url("/knn?data=blobs&classes=4&noise=0.5&k=9&test=0&hide=fresh")
    y, shares = peer_answers(scene, "predict_proba")
    found = reliability(scene, fit(scene))
    expected = calibration_curve(shares.argmax(axis=1) == y, shares.max(axis=1), n_bins=10)
    np.testing.assert_allclose([found.bins.observed, found.bins.predicted], expected)
    assert found.brier == pytest.approx(((shares - np.eye(4)[y]) ** 2).sum() / len(y))
    assert "most likely class" in method_note(fit(scene), found)


@pytest.mark.parametrize(
    ("rows", "said", "title"),
    [
        (10_000, lambda p: p, "Well calibrated"),
        (40, lambda p: p, "Too few samples to tell"),
        (10_000, lambda p: p**3 / (p**3 + (1 - p) ** 3), "Overconfident"),
        (10_000, lambda p: 0.25 + p / 2, "Underconfident"),
        (10_000, lambda p: p**0.5, "Too high for"),
        (10_000, lambda p: p**2, "Too low for"),
        (10_000, lambda p: np.where(p < 0.5, 0.5 - p, p), "Miscalibrated in places"),
    ],
)
def test_the_sentence_names_the_way_in_which_known_probabilities_were_bent(rows, said, title):
    true, draws = np.random.RandomState(0).random_sample((2, rows))
    shares = np.column_stack([1 - said(true), said(true)])
    found = Reliability("test", rows, np.arange(2), (draws < true).astype(int), shares)
    assert verdict(fit(MOONS), found).striptags().startswith(title)


def test_a_score_is_never_checked_as_a_probability():
    with pytest.raises(InputError, match="no probabilities"):
        measured(read_url("/svm"), "brier_score")


def test_a_hidden_diagram_computes_nothing(monkeypatch):
    made = []
    monkeypatch.setattr(module, "binned", lambda *given: made.append(1) or binned(*given))
    drawn_page(MOONS.but(tab="scores"))
    drawn_page(MOONS.but(tab="reliability", hide=("tab-reliability",)))
    assert not made
    assert "Brier score" in drawn_page(MOONS.but(tab="reliability"))[1] and made


@pytest.mark.parametrize("test", [0.3, 0])
def test_balanced_accuracy_is_scikit_learns_in_the_tab_and_as_a_measure(test):
    scene = MOONS.but(test=test, tab="scores")
    expected = metrics.balanced_accuracy_score(*peer_answers(scene, "predict"))
    assert measured(scene, "balanced_accuracy") == pytest.approx(expected)
    assert f"Balanced accuracy:  {100 * expected:.3g}%" in drawn_page(scene)[1]


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_balanced_accuracy_leaves_out_a_class_with_no_test_rows():
    truth, predicted = [0, 0, 0, 2, 2], [0, 1, 0, 2, 3]
    expected = metrics.balanced_accuracy_score(truth, predicted)
    assert score(truth, predicted, 4, [0, 1]).balanced_accuracy == pytest.approx(expected)
