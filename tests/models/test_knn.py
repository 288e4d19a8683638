import json
import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from mlcore import InputError, KNNClassifier

CASES = Path(__file__).parents[1] / "cases"
SIX = [[1, 3], [1, 4], [2, 4], [3, 1], [4, 1], [4, 2]], list("aaabbb")


def explained(X, y, query, **settings):
    model = KNNClassifier(**settings).fit(X, list(y))
    why = model.explain(query)
    assert model.predict([query]).tolist() == [why.label]
    return why


def test_the_opening_example_step_by_step():
    why = explained(*SIX, [3, 2], k=3, p=3)
    assert why.distances == pytest.approx([2.0801, 2.5198, 2.0801, 1, 1.2599, 1], abs=5e-5)
    assert why.differences[0].tolist() == [2, 1]
    assert why.order.tolist() == [3, 5, 4, 0, 2, 1]
    assert why.neighbors.tolist() == [3, 5, 4]
    assert json.dumps(why.votes) == '{"a": 0, "b": 3}'
    assert why.radius == pytest.approx(2 ** (1 / 3))
    assert (why.label, len(why.tied_rows), why.tied_classes) == ("b", 0, ())


def entered(work):
    """The files of mlcore that `work` enters, each with the functions that it calls there."""
    root, files = Path(mlcore.__file__).parent, {}

    def note(frame, event, _):
        if event == "call" and (path := Path(frame.f_code.co_filename)).is_relative_to(root):
            files.setdefault(path.name, set()).add(frame.f_code.co_name)

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return files


@pytest.mark.parametrize("use", ["predict", "predict_proba", "explain"])
def test_playground_data_runs_the_textbook_functions_and_no_search(use):
    X = np.random.RandomState(0).randn(200, 2)
    queries = X[0] if use == "explain" else X
    files = entered(lambda: getattr(KNNClassifier(5).fit(X, X[:, 0] > 0), use)(queries))
    assert len(files) <= 8
    assert {"minkowski", "rank", "vote"} <= files["knn.py"]
    assert files["candidate_search.py"] == {"__init__"}


def test_php_ml_answers_and_ties_are_matched():
    for case in json.loads((CASES / "phpml_cases.json").read_text()):
        settings = {"k": case["k"], "p": float(case["p"])}
        for query, label, tie in zip(case["queries"], case["php_ml"], case["tie"], strict=True):
            why = explained(case["samples"], case["labels"], query, **settings)
            assert bool(why.tied_classes) == (tie in ("vote", "both"))
            assert bool(len(why.tied_rows)) == (tie in ("distance", "both"))
            assert why.label == label or why.tied_classes


def test_php_ml_suite(outside_cases):
    suite = json.loads((outside_cases / "phpml_suite.json").read_text())
    for case in suite["knn"]:
        model = KNNClassifier(case["k"], float(case["p"])).fit(case["samples"], case["labels"])
        assert model.predict(case["queries"]).tolist() == case["expected"]
    for case in suite["length_mismatch_errors"]:
        with pytest.raises(InputError, match="3 features"):
            KNNClassifier(1, float(case["p"])).fit([case["a"]], ["a"]).explain(case["b"])


@pytest.mark.parametrize(("k", "unscaled"), [(1, 44), (3, 43)])
def test_the_iris_lecture_scores_42_of_45(k, unscaled):
    lecture = json.loads((CASES / "lecture_iris.json").read_text())
    (X, y), train, test = load_iris(return_X_y=True), lecture["train_index"], lecture["test_index"]
    model = make_pipeline(StandardScaler(), KNNClassifier(k)).fit(X[train], y[train])
    assert model.predict(X[test]).tolist() == lecture["predictions"][str(k)]
    assert model.score(X[test], y[test]) == 42 / 45
    assert KNNClassifier(k).fit(X[train], y[train]).score(X[test], y[test]) == unscaled / 45


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("features", [2, 40])
def test_probabilities_equal_scikit_learns(p, weights, features):
    random = np.random.RandomState(1)
    X, y, Q = random.randn(900, features), random.randint(4, size=900), random.randn(80, features)
    expected = KNeighborsClassifier(6, p=p, weights=weights).fit(X, y).predict_proba(Q)
    assert KNNClassifier(6, p, weights).fit(X, y).predict_proba(Q) == pytest.approx(expected)


def test_cross_val_score_equals_scikit_learns():
    X, y = load_wine(return_X_y=True, as_frame=True)
    ours, theirs = KNNClassifier(5, 2, "distance"), KNeighborsClassifier(5, weights="distance")
    assert cross_val_score(ours, X, y).tolist() == cross_val_score(theirs, X, y).tolist()


def test_vote_tie_goes_to_the_class_with_the_nearest_sample():
    why = explained([[1, 0], [3, 0]], "ba", [0, 0], k=2)
    assert (why.label, why.tied_classes) == ("b", ("a", "b"))
    assert explained([[1], [1.5], [2], [2.5]], [4, 3, 2, 1], [1.1], k=4).label == 4


@pytest.mark.parametrize(("X", "query"), [([1, -1], 0), ([0.1, 0.3], 0.2), ([0.3, 0.1], 0.2)])
def test_distance_tie_goes_to_the_earlier_row_whatever_the_rounding(X, query):
    why = explained(np.c_[X], "ba", [query], k=1)
    assert (why.label, why.tied_rows.tolist()) == ("b", [0, 1])


def test_distances_that_differ_in_the_eleventh_digit_are_not_tied():
    assert explained([[1 + 1e-11], [-1]], "ba", [0], k=1).label == "a"


def test_weighted_totals_that_differ_by_rounding_are_tied():
    why = explained([[0.4], [-0.1], [0.5]], "abb", [0.2], k=3, weights="distance")
    assert why.votes == pytest.approx({"a": 5, "b": 20 / 3})
    why = explained([[0.8], [0.5], [0.9]], "abb", [0.7], k=3, weights="distance")
    assert why.weights == pytest.approx([10, 5, 5])
    assert (why.label, why.tied_classes) == ("a", ("a", "b"))


@pytest.mark.parametrize(
    ("X", "p", "label"),
    [
        ([[3, 0], [2, 2]], 1, "a"),
        ([[3, 0], [2, 2]], 2, "b"),
        ([[3, 0], [2, 2]], math.inf, "b"),
        ([[9, 9], [3, 4]], 1000, "b"),
        ([[1, 1], [3, 0]], 0.5, "b"),
    ],
)
def test_the_norm_decides_who_is_nearest(X, p, label):
    assert explained(X, "ab", [0, 0], k=1, p=p).label == label


def test_samples_at_distance_zero_share_the_whole_vote():
    why = explained([[1e-9], [0], [0], [0]], "cabb", [0], k=4, weights="distance")
    assert why.votes == {"a": 1, "b": 2, "c": 0}


@pytest.mark.parametrize(
    ("threshold", "label"),
    [(0, "b"), (0.49, "b"), (0.5 - 1e-11, "b"), (0.5 - 1e-14, "a"), (0.51, "a"), (1, "a")],
)
def test_the_second_class_needs_a_share_above_the_threshold(threshold, label):
    why = explained([[1], [3]], "ba", [0], k=2, threshold=threshold)  # Each has half the vote.
    assert (why.label, why.tied_classes) == (label, ())


def test_a_threshold_is_for_two_classes_only():
    why = explained([[1], [2], [3]], "cab", [0], k=3, threshold=0.1)
    assert (why.label, why.tied_classes) == ("c", ("a", "b", "c"))


def test_labels_keep_their_spelling():
    labels = ["NA", "None", "01", "1"]
    assert KNNClassifier(1).fit(np.eye(4), labels).predict(np.eye(4)).tolist() == labels


def test_one_sample_is_enough_and_no_queries_give_no_answers():
    model = KNNClassifier(1).fit([[5]], ["only"])
    assert model.predict_proba([[0], [5]]).tolist() == [[1], [1]]
    assert model.predict([]).shape == (0,)


def test_a_table_row_is_matched_by_column_name():
    model = KNNClassifier().fit(pd.DataFrame(SIX[0], columns=["x", "y"]), SIX[1])
    assert model.explain(pd.Series({"y": 2, "x": 3})).query.tolist() == [3, 2]


def test_a_fit_outlives_changes_to_its_input_and_a_refused_refit():
    X = np.array(SIX[0], dtype=float)
    model = KNNClassifier().fit(X, SIX[1])
    X[:] = 0
    with pytest.raises(InputError):
        model.fit([[1]], ["z"])
    assert model.predict([[3, 2]]).tolist() == ["b"]


@pytest.mark.parametrize(
    ("settings", "query", "message"),
    [
        ({"k": 7}, [3, 2], "k is 7, but there are only 6 samples"),
        ({"k": 0}, [3, 2], "whole number"),
        ({"k": 2.5}, [3, 2], "whole number"),
        *(({"p": p}, [3, 2], "p is") for p in [0, -1, math.nan, "2", None, True]),
        ({"weights": "far"}, [3, 2], "weights is"),
        *(({"threshold": t}, [3, 2], "threshold is") for t in [-0.1, 10**400, math.nan, "half"]),
        ({"p": 1e-4}, [0, 0], "too large"),
        ({}, [3, "x"], "not a number"),
        ({}, [[3, 2], [1, 1]], "2 queries"),
    ],
)
def test_bad_input_is_named(settings, query, message):
    with pytest.raises(InputError, match=message):
        KNNClassifier(**settings).fit(*SIX).explain(query)


def test_the_model_keeps_its_own_copy_of_samples_that_could_change():
    X = np.array([[0.0], [1.0]])
    view = X[:]
    view.flags.writeable = False
    models = [KNNClassifier(1).fit(each, ["a", "b"]) for each in (X, view)]
    X[0] = 5
    assert [model.predict([[0]])[0] for model in models] == ["a", "a"]
