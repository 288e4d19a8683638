"""From a table to scores: gaps stay, and neither the file's order nor its copies decide one."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlcore.analysis import scoring, tuning
from mlcore.analysis.scorecard import scorecard
from mlcore.data.copies import Copies
from mlcore.data.samples import MISSING
from mlcore.errors import InputError
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.fitted import fit
from tests.scene.tables import passengers, table_scene

INTAKE = Path(__file__).parents[1] / "cases" / "intake"


def accuracy(scene):
    return scorecard(fit(scene)).scores.accuracy


def mean_accuracy(scene):
    return np.mean([accuracy(scene.but(split=seed)) for seed in range(10)])


def test_rows_with_gaps_stay_and_dropping_follows_the_features_in_use():
    frame = passengers()
    scene = table_scene(frame)
    samples = scene.samples
    assert len(samples) == len(frame)
    assert samples.columns[samples.names.index("port")].levels == ("C", "Q", "S", MISSING)

    def used(scene):
        return len(sources.training_rows(scene)) + len(sources.held_rows(scene))

    assert used(scene) == len(frame)
    assert used(scene.but(gaps="drop")) == len(frame.dropna()) < len(frame)
    without_age = [at for at, name in enumerate(samples.names) if name != "age"]
    assert used(scene.but(gaps="drop", features=without_age)) == frame["port"].count()


@pytest.mark.parametrize("page", ["knn", "logistic"])
def test_answers_equal_scikit_learns_with_the_same_split_and_preparation(page):
    frame = passengers()
    scene = table_scene(frame, page)
    fitted, X = fit(scene), frame.fillna({"port": "zz"})
    drop = "first" if page == "logistic" else None
    theirs = make_pipeline(
        make_column_transformer(
            (SimpleImputer(strategy="median"), ["class", "age", "fare"]),
            (OneHotEncoder(drop=drop, handle_unknown="ignore"), ["sex", "port"]),
        ),
        StandardScaler(),
        KNeighborsClassifier(3) if page == "knn" else LogisticRegression(C=1e12, tol=1e-10),
    ).fit(X.iloc[fitted.train], frame["survived"].iloc[fitted.train])
    ours = fitted.probabilities(scene.samples.X[fitted.test])
    np.testing.assert_allclose(ours, theirs.predict_proba(X.iloc[fitted.test]), atol=1e-5)


def test_a_gap_is_filled_from_the_training_rows_alone():
    frame = pd.DataFrame({"x": [1, 2, 4, None, 1000, 2000, 3000], "survived": [*"abababa"]})
    fitted = fit(table_scene(frame).but(held=(4, 5, 6), standardise=False))
    assert fitted.inputs(fitted.samples.X[[3]]).tolist() == [[2.0]]


def test_na_among_codes_is_a_level():
    samples = table_scene((INTAKE / "zone_na.csv").read_bytes(), label="class").samples
    assert (len(samples), samples.columns[1].levels) == (9, ("APAC", "EUR", "NA"))


def test_a_sorted_table_is_not_decided_by_its_first_rows():
    content = (INTAKE / "sorted_repeats.csv").read_bytes()
    label = pd.read_csv(io.BytesIO(content)).columns[-1]
    for seed in range(10):
        scores = scorecard(fit(table_scene(content, label=label).but(split=seed))).scores
        assert scores.accuracy == scores.baseline > 0.7


@pytest.mark.parametrize("k", [1, 3])
def test_the_order_of_a_folds_rows_owes_nothing_to_the_labels_that_it_is_scored_on(k):
    rng = np.random.default_rng(6)
    frame = pd.DataFrame(rng.integers(0, 8, (3000, 3))).add_prefix("x")
    scene = table_scene(frame.assign(survived=rng.integers(0, 2, 3000))).but(k=k, test=0)
    folds = scoring.fold_accuracies(scene).mean()
    assert folds == pytest.approx(0.5, abs=0.03)
    assert tuning.sweep(scene, "k").validated[k - 1] == pytest.approx(0.5, abs=0.03)


@given(st.integers(0, 2**16), st.sampled_from([2, 5, 1000]), st.integers(1, 3), st.booleans())
def test_the_files_order_decides_no_score(seed, levels, copies, ids):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, levels, (40, 3)), columns=[*"abc"]).astype({"c": str})
    frame = frame.mask(rng.random(frame.shape) < 0.05).assign(survived=rng.integers(0, 2, 40))
    frame = pd.concat([frame.assign(name=[f"p{n}" for n in range(40)]) if ids else frame] * copies)
    one, other = (table_scene(each) for each in (frame, frame.sample(frac=1, random_state=seed)))
    assert scorecard(fit(one)).scores.confusion.tolist() == (
        scorecard(fit(other)).scores.confusion.tolist()
    )
    assert scoring.fold_accuracies(one).tolist() == scoring.fold_accuracies(other).tolist()
    assert sources.query_of(one).tolist() == sources.query_of(other).tolist()


def noise(kind, rng, rows=200):
    values = {
        "measurements": lambda: rng.normal(size=(rows, 4)).round(3),
        "one measurement": lambda: rng.normal(size=(rows, 1)).round(6),
        "ratings": lambda: rng.integers(1, 6, (rows, 7)),
        "three ratings": lambda: rng.integers(1, 8, (rows, 3)),
        "yes or no": lambda: rng.choice(["yes", "no"], (rows, 12)),
    }[kind]()
    return pd.DataFrame(values).add_prefix("x").assign(survived=rng.integers(0, 2, rows))


@pytest.mark.parametrize(
    "kind", ["measurements", "one measurement", "ratings", "three ratings", "yes or no"]
)
@pytest.mark.parametrize("copies", [2, 3, 10])
def test_repeated_noise_scores_like_guessing(kind, copies):
    frame = pd.concat([noise(kind, np.random.default_rng(1))] * copies)
    scene = table_scene(frame.assign(name=range(len(frame)))).but(k=1)  # Each has a new number.
    assert mean_accuracy(scene) < 0.6
    assert scoring.fold_accuracies(scene).mean() < 0.6
    assert sources.held_mask(scene).mean() == pytest.approx(0.3, abs=0.015)


def test_an_oversampled_class_does_not_leak():
    frame = noise("measurements", np.random.default_rng(2), 220).assign(
        survived=[0] * 200 + [1] * 20
    )
    scene = table_scene(pd.concat([frame, *[frame.tail(20)] * 9])).but(k=1)
    assert mean_accuracy(scene) < 0.6


def test_an_id_shows_copies_where_the_features_cannot():
    rng = np.random.default_rng(3)
    people = pd.DataFrame(rng.choice(["u", "v"], (60, 4))).add_prefix("x")
    people = people.assign(name=[f"p{n}" for n in range(60)], survived=rng.integers(0, 2, 60))
    frame = pd.concat([people] * 3)
    held = sources.held_mask(table_scene(frame))
    assert not set(frame["name"][held]) & set(frame["name"][~held])


@pytest.mark.parametrize("rows", [40, 400, 2000])
@pytest.mark.parametrize("slips", [0, 0.15])
def test_equal_rows_in_a_table_of_a_few_categories_are_different_people(rows, slips):
    rng = np.random.default_rng(4)
    a, b = rng.choice([*"uv"], rows), rng.choice([*"xyz"], rows)
    rule = (a == "u") ^ (b == "x")  # Unlearnable, if all equal rows were held out together.
    frame = pd.DataFrame({"a": a, "b": b, "survived": rule ^ (rng.random(rows) < slips)})
    scene = table_scene(frame)
    assert Copies.of(scene.samples).count == 0
    assert mean_accuracy(scene) > 0.85 - 1.5 * slips


@pytest.mark.parametrize("balanced", [True, False])
def test_people_who_fill_every_combination_of_the_categories_are_not_copies(balanced):
    cells = np.arange(810) % 81 if balanced else np.random.default_rng(5).integers(0, 81, 810)
    frame = pd.DataFrame({f"x{power}": cells // 3**power % 3 for power in range(4)})
    assert mean_accuracy(table_scene(frame.assign(survived=cells % 2))) > 0.95


def test_people_are_not_copies_because_their_categories_go_together():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice([*"uvwx"], (300, 3)), columns=[*"abc"])
    for name in "de":  # As a job goes with its department.
        frame[name] = frame["a"].where(rng.random(300) < 0.95, "u")
    rule = (frame["a"] < "w") ^ (frame["b"] < "w") ^ (frame["c"] < "w")
    assert Copies.of(table_scene(frame.assign(survived=rule)).samples).count == 0


def test_people_are_not_copies_because_they_share_an_age():
    ages = np.random.default_rng(0).integers(18, 60, 400)
    scene = table_scene(pd.DataFrame({"age": ages, "survived": ages % 5 == 0}))
    assert Copies.of(scene.samples).count == 0
    assert mean_accuracy(scene) > 0.95


@pytest.mark.parametrize(("rows", "lost"), [(150, 0), (150, 2), (400, 0), (400, 2)])
def test_repeated_noise_in_a_few_categories_scores_as_guessing_does(rows, lost):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice([*"uvwx"], (rows, 4)), columns=[*"abcd"])
    frame["survived"] = rng.integers(0, 2, rows)
    assert mean_accuracy(table_scene(pd.concat([frame] * 3)[lost:]).but(k=1)) < 0.6


def test_a_table_whose_every_row_has_a_gap_says_how_to_go_on():
    frame = pd.DataFrame({"a": [1, None] * 4, "b": [None, 2] * 4, "survived": [*"aabb"] * 2})
    with pytest.raises(InputError, match="Fill in the missing values"):
        fit(changed(table_scene(frame), gaps="drop"))
