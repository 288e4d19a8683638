import math

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from mlcore import InputError, KNNClassifier, LogisticRegression, decision_map
from mlcore.models.decision_map import pixel_centres
from mlcore.progress import watched

CORNERS = KNNClassifier(1).fit([[0, 0], [1, 0], [0, 1], [1, 1]], list("abcd"))


class Rule:
    """A learner's class: no `classes_`, no `n_features_in_`, and a list for an answer."""

    def __init__(self, label_of):
        self.label_of = label_of

    def predict(self, X):
        return [self.label_of(*row) for row in X]


def noisy(count, classes):
    y = np.arange(count) % classes
    return np.random.RandomState(0).randn(count, 2) + np.c_[np.cos(y), np.sin(y)], y


def test_pixels_are_sampled_at_their_centres_with_y_rising():
    assert pixel_centres(0, 4, 4).tolist() == [0.5, 1.5, 2.5, 3.5]
    assert decision_map(CORNERS, (0, 1), (0, 1), 2).tolist() == [[0, 1], [2, 3]]
    assert decision_map(CORNERS, (0, 1), (0, 1), 2, axes=(1, 0)).tolist() == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("model", "count", "classes"),
    [
        (KNNClassifier(3, 3), 6, 2),
        (KNNClassifier(4, 2), 200, 4),
        (KNNClassifier(5, 1, "distance"), 3000, 10),
        (KNNClassifier(10, threshold=0.3), 200, 2),
        (KNNClassifier(5, 2, "distance", 0.8), 200, 2),
        (KNNClassifier(1), 300, 300),
        (LogisticRegression(), 200, 3),
    ],
)
def test_a_full_size_map_equals_predict(model, count, classes):
    model.fit(*noisy(count, classes))
    grid = np.dstack(np.meshgrid(pixel_centres(-4, 4, 512), pixel_centres(-3, 5, 512)))
    expected = model.predict_index(grid.reshape(-1, 2)).reshape(512, 512)
    assert np.array_equal(decision_map(model, (-4, 4), (-3, 5)), expected)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("k", "p"), [(1, 2), (2, 1), (3, 2), (6, math.inf), (7, 3)])
def test_repeated_samples_keep_their_order_in_the_map(k, p, weights):
    X, y = noisy(40, 3)
    model = KNNClassifier(k, p, weights).fit(np.vstack([X, X[1:12], X[3:9]]), np.resize(y, 57))
    grid = np.dstack(np.meshgrid(*[pixel_centres(-3, 3, 200)] * 2)).reshape(-1, 2)
    image = decision_map(model, (-3, 3), (-3, 3), 200)
    assert np.array_equal(image.ravel(), model.predict_index(grid))


def test_a_pixel_on_a_sample_leaves_the_other_class_no_share_to_pass_with():
    model = KNNClassifier(2, 2, "distance", threshold=0).fit([[4.5, 4.5], [9, 9]], [0, 1])
    assert np.argwhere(decision_map(model, (0, 64), (0, 64), 64) == 0).tolist() == [[4, 4]]


def test_a_map_from_far_away_equals_predict():
    model = KNNClassifier(3).fit(*noisy(2000, 3))
    grid = np.dstack(np.meshgrid(*[pixel_centres(-300, 300, 50)] * 2)).reshape(-1, 2)
    image = decision_map(model, (-300, 300), (-300, 300), 50)
    assert np.array_equal(image.ravel(), model.predict_index(grid))


def test_distances_near_the_largest_float_are_mapped():
    model = KNNClassifier(1).fit([[-8e307, 0], [8e307, 0]], [0, 1])
    assert decision_map(model, (-8e307, 8e307), (0, 1), 2).tolist() == [[0, 1], [0, 1]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", [np.asarray, lambda X: pd.DataFrame(X, columns=["u", "v"])])
@pytest.mark.parametrize(
    "model",
    [
        SVC(),
        RandomForestClassifier(5, random_state=0),
        GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [2, 3]}),
        make_pipeline(StandardScaler(), GaussianNB()),
        make_pipeline("passthrough", GaussianNB()),
        make_pipeline(StandardScaler(), KNNClassifier()),
    ],
)
def test_a_scikit_learn_model_is_mapped_as_it_predicts(model, table):
    X, y = noisy(90, 3)
    model.fit(table(X), np.array(["z", "a", "m"])[y])
    grid = np.dstack(np.meshgrid(pixel_centres(-4, 4, 70), pixel_centres(-3, 5, 70)))
    expected = model.predict(table(grid.reshape(-1, 2)))
    assert model.classes_[decision_map(model, (-4, 4), (-3, 5), 70)].ravel().tolist() == [*expected]


def test_a_slice_may_pass_through_a_text_column():
    X = pd.DataFrame({"town": ["n", "n", "s", "s"], "age": [0, 4, 0, 4], "size": 0})
    encoder = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    model = make_pipeline(encoder, DecisionTreeClassifier()).fit(X, [0, 1, 2, 2])
    for town, row in ("n", [0, 1]), ("s", [2, 2]):
        image = decision_map(model, (0, 4), (0, 1), 2, axes=(1, 2), through=[town, 0, 0])
        assert image.tolist() == [row, row]
    with pytest.raises(InputError, match="each of the 3 features"):
        decision_map(model, (0, 4), (0, 1), through=[0, 0])


def test_without_classes_the_map_indexes_the_sorted_labels_that_were_predicted():
    model = Rule(lambda x, y: "top" if y > 99 else "left" if x < 50 else "bottom right")
    expected = np.zeros((100, 100))
    expected[:, :50], expected[-1] = 1, 2  # "top" is met only in the last batch.
    assert np.array_equal(decision_map(model, (0, 100), (0, 100), 100), expected)
    model.classes_ = ["top", "unused", "left", "bottom right"]
    assert decision_map(model, (0, 100), (98, 100), 2).tolist() == [[2, 3], [0, 0]]
    model.classes_ = ["top", "left"]
    with pytest.raises(InputError, match="“bottom right”, which is not in its classes_"):
        decision_map(model, (0, 100), (98, 100), 2)


def test_a_model_that_states_no_width_gets_the_features_of_the_axes_or_the_point():
    line, solid = Rule(lambda x: x > 1), Rule(lambda x, y, z: z > y)
    assert decision_map(line, (0, 2), (0, 2), 2, axes=(0, None)).tolist() == [[0, 1], [0, 1]]
    image = decision_map(solid, (0, 2), (0, 2), 2, axes=(0, 2), through=[0, 1, 0])
    assert image.tolist() == [[0, 0], [1, 1]]


def test_a_model_may_offer_its_own_map_or_decline():
    model = Rule(lambda x, y: y > 1)
    model.classes_, model.predict_grid = [False, True], lambda grid: None
    assert decision_map(model, (0, 2), (0, 2), 2).tolist() == [[0, 0], [1, 1]]
    model.predict_grid = lambda grid: np.greater.outer(grid.ys, grid.xs).astype(int)
    assert decision_map(model, (0, 2), (0, 2), 2).tolist() == [[0, 0], [1, 0]]


def test_progress_only_rises():
    shares = []
    with watched(shares.append):
        decision_map(KNNClassifier(4).fit(*noisy(2000, 4)), (-4, 4), (-4, 4))
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"x_range": ends}, "range") for ends in [(1, 1), (2, 1), (0, math.inf), (0, "x"), 3]),
        *(({"size": size}, "size") for size in [0, 2.5, 10**6, None]),
        *(({"axes": axes}, "axes") for axes in [(0, 0), (0, 2), (-1, 0), (0,), "xy"]),
        ({"axes": (0, None)}, "slice"),
        ({"through": [1, 2, 3]}, "2 features"),
        *(
            ({"model": model}, "not been fitted")
            for model in [KNNClassifier(), SVC(), make_pipeline(StandardScaler(), SVC())]
        ),
        *(({"model": model}, "Give a fitted model") for model in [None, SVC, StandardScaler()]),
        ({"model": LinearRegression().fit(*noisy(9, 2))}, "looks continuous"),
        ({"model": Rule(lambda x, y: [0, 1]), "size": 2}, "a class for each row"),
        ({"model": Rule(lambda x, y: None), "size": 2}, "a class for each row"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        decision_map(**{"model": CORNERS, "x_range": (0, 1), "y_range": (0, 1)} | change)
