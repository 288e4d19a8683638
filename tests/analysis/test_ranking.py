from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import mlcore
from mlcore import progress
from mlcore.analysis.ranking import Ranking
from mlcore.analysis.scoring import folds_of
from mlcore.analysis.tuning import best_value, nested_sweep, one_by_one, tunings
from mlcore.data.samples import Column, Samples
from mlcore.errors import InputError
from mlcore.families import FAMILIES
from mlcore.families.knn import NearestNeighbours
from mlcore.families.logistic import Logistic
from mlcore.scene import sources
from mlcore.scene.changes import changed
from mlcore.scene.fitted import fit
from mlcore.scene.settings import Tuning, whole
from mlcore.scene.spec import ModelSpec
from tests.scene.scenes_to_score import DEGENERATE, scene_of
from tests.scene.tables import passengers, table_scene


class Straight(ModelSpec):
    """A family with nothing to tune."""

    name, title = "straight", "Straight"

    def fit(self, X, y, seed):
        return mlcore.LogisticRegression(l2=0.01).fit(X, y)


class Lottery(ModelSpec):
    """Each ticket is another arbitrary rule, so the best of them looks good on any labels."""

    name, title = "lottery", "Lottery"
    ticket: Annotated[int, whole("Ticket", 0, 99, tuning=Tuning(range(12)))] = 0

    def fit(self, X, y, seed):
        return mlcore.KNNClassifier(1).fit(X, np.random.RandomState(self.ticket).permutation(y))


@pytest.fixture
def register():
    built_in = dict(FAMILIES)

    def registered(name, model, **settings):
        mlcore.register(name, name.title(), model, **settings)
        return FAMILIES[name]

    yield registered
    FAMILIES.clear()
    FAMILIES.update(built_in)


def ranked(scene, *families):
    ranking = Ranking(scene, families or (NearestNeighbours, Logistic))
    for family in ranking.waiting:
        ranking.add(scene, family)
    return ranking


def noise(seed, rows=60, columns=2, share=0.5):
    random = np.random.RandomState(seed)
    X, y = random.randn(rows, columns), random.permutation(rows) < share * rows
    names = tuple(Column(f"x{n}") for n in range(columns))
    return scene_of("knn", "upload", Samples(X, y, ("a", "b"), names), split=seed)


def numbers(ranking):
    return [(each.spec, each.scores.accuracies.tolist()) for each in ranking.ranked]


def test_a_registered_family_scores_as_scikit_learns_nested_cross_validation(register):
    scene, ks = scene_of("knn", "cancer"), [1, 3, 9, 27]
    ranking = ranked(scene, register("peer", KNeighborsClassifier, n_neighbors=ks))
    X, y = sources.samples_of(scene).X, sources.samples_of(scene).y
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier())

    def tuned(rows):
        grid = {"kneighborsclassifier__n_neighbors": ks}
        search = GridSearchCV(peer, grid, cv=folds_of(scene, rows), refit=False).fit(X, y)
        return peer.set_params(**search.best_params_).fit(X[rows], y[rows])

    (ours,), folds = ranking.ranked, folds_of(scene)
    expected = [tuned(train).score(X[held], y[held]) for train, held in folds]
    assert ours.scores.accuracies.tolist() == pytest.approx(expected)
    assert ours.spec.n_neighbors == tuned(sources.training_rows(scene))[-1].n_neighbors
    assert ranking.baseline.mean == pytest.approx(
        cross_val_score(DummyClassifier(), X, y, cv=folds).mean()
    )


@pytest.mark.parametrize("share", [0.5, 0.2])
def test_on_noise_nothing_beats_the_baseline_and_intervals_hold_the_truth(share):
    rankings = [ranked(noise(seed, share=share), Lottery, Straight) for seed in range(20)]
    assert all(each.verdict().startswith("No model") for each in rankings)
    if share == 0.5:  # Then any model's true accuracy is a half.
        scores = [
            one.scores for each in rankings for one in each.ranked if one.spec.name == "lottery"
        ]
        assert np.mean([each.mean for each in scores]) == pytest.approx(0.5, abs=0.04)
        assert sum(each.interval[0] < 0.5 < each.interval[1] for each in scores) >= 19


@pytest.mark.parametrize("seed", range(4))
def test_neither_knn_nor_logistic_regression_finds_anything_in_noise(seed):
    assert ranked(noise(seed)).verdict().startswith("No model")


def test_the_test_rows_play_no_part():
    scene = scene_of("knn", "moons", n=60, noise=0.4, held=range(0, 60, 3))
    samples = sources.samples_of(scene)
    X, y = samples.X.copy(), samples.y.copy()
    X[::3], y[::3] = 1000 * X[::3] + 5, 1 - y[::3]
    other = scene.but(samples=replace(samples, X=X, y=y))
    assert numbers(ranked(scene)) == numbers(ranked(other))


class OwnFolds(Lottery):
    def tune(self, scene, name):
        rows = sources.training_rows(scene)
        return one_by_one(scene, name, [(rows, rows), *folds_of(scene)])


@pytest.mark.parametrize("family", [*FAMILIES.values(), OwnFolds], ids=lambda each: each.name)
def test_tuning_for_a_fold_does_not_see_its_rows(family):
    scene = noise(0).with_model(family())
    (train, held), samples = folds_of(scene)[0], sources.samples_of(scene)
    X = samples.X.copy()
    X[held] = 9 * X[held[::-1]]
    other = scene.but(samples=replace(samples, X=X))
    for name in (name for name, tuning in tunings(family).items() if tuning.ranked != ()):
        assert best_value(scene, name, train) == best_value(other, name, train)


@pytest.mark.parametrize(
    ("data", "families", "says", "useful"),
    [
        (
            "circles",
            (Straight, NearestNeighbours),
            "Nearest neighbours is clearly ahead",
            "Only Nearest neighbours clearly",
        ),
        ("iris", (Straight, NearestNeighbours), "No clear winner", "Every model"),
        ("iris", (Straight,), "Straight is the only model", "Straight clearly"),
    ],
)
def test_the_verdict_says_how_the_leader_stands(data, families, says, useful):
    verdict = ranked(scene_of("knn", data), *families).verdict()
    assert verdict.startswith(says)
    assert f". {useful} beats always guessing the most common class" in verdict


@pytest.mark.parametrize(
    ("good", "says"),
    [
        (2, "cannot be told apart from M1. 2 of the 8 models clearly beat always"),
        (6, "is clearly ahead of only M6 and M7. 6 of the 8 models clearly beat always"),
        (8, "cannot be told apart from the others. Every model beats always"),
    ],
)
def test_a_verdict_on_eight_families_names_the_shorter_list(register, good, says):
    models = [KNeighborsClassifier] * good + [DummyClassifier] * (8 - good)
    families = [register(f"m{at}", model) for at, model in enumerate(models)]
    verdict = ranked(scene_of("knn", "iris"), *families).verdict()
    assert verdict.startswith(f"No clear winner: on these samples M0 {says}")


def test_a_family_that_fails_is_listed_with_its_reason_and_the_rest_go_on(register):
    counts = register("counts", MultinomialNB)
    ranking = ranked(scene_of("knn", "iris"), counts, Straight)
    assert "Negative values" in ranking.refused[counts]
    assert ([each.spec.name for each in ranking.ranked], ranking.waiting) == (["straight"], [])
    assert ranked(scene_of("knn", "iris"), counts).verdict().startswith("No model could be")


def test_a_setting_that_has_no_effect_is_not_tuned():
    class Idle(Lottery):
        def own_in_use(self):
            return []

        def tune(self, scene, name):
            raise InputError("It was tuned.")

    assert ranked(noise(0), Idle).refused == {}


def test_a_table_of_a_few_columns_is_not_ranked_at_degrees_with_hundreds_of_weights(monkeypatch):
    tried, usual = set(), Logistic.fit
    monkeypatch.setattr(Logistic, "fit", lambda self, *a: tried.add(self.degree) or usual(self, *a))
    assert ranked(table_scene(passengers()), Logistic).ranked
    assert tried == {1, 2}  # 7 inputs give 36 weights at degree 2, and 120 at degree 3.


def test_a_large_table_is_sampled_once_and_limits_count_all_its_rows(register, monkeypatch):
    scene = noise(0, rows=10_000)
    scene = scene.but(samples=replace(scene.samples, y=np.hypot(*scene.samples.X.T) > 1.2))
    monkeypatch.setattr("mlcore.models.logistic.MAX_DESIGN_BYTES", 8 * 7_000 * 3)  # Degree 1.
    ranking = ranked(scene, Logistic, register("cart", DecisionTreeClassifier(max_depth=5)))
    assert (len(ranking.rows), ranking.training_count) == (2_000, 7_000)
    assert set(ranking.rows) < set(sources.training_rows(scene))
    assert [each.spec.name for each in ranking.ranked] == ["cart", "logistic"]
    for each in ranking.ranked:
        assert sum(map(len, each.scores.right)) == 2_000
        assert len(fit(scene.with_model(each.spec)).train) == 7_000


def test_interrupted_work_goes_on_where_it_stopped_and_gives_the_same_numbers():
    scene, stops = noise(1), []
    ranking = Ranking(scene, [NearestNeighbours])

    def listen(done):
        seen.append(done)
        if len(seen) > 250:  # More than one setting takes, and less than the whole.
            raise KeyboardInterrupt

    while ranking.waiting and len(stops) < 20:
        seen = []
        try:
            with progress.watched(listen):
                ranking.add(scene, NearestNeighbours)
        except KeyboardInterrupt:
            stops.append(seen[-1])
    assert stops
    assert stops == sorted(set(stops))
    assert numbers(ranking) == numbers(ranked(scene, NearestNeighbours))


def test_only_data_features_and_split_make_a_ranking_stale():
    scene = scene_of("knn", "iris")
    ranking = Ranking(scene, FAMILIES.values())
    for same in ({"query": (1, 2, 3, 4)}, {"view": (0, 1, 0, 1)}, {"axes": (0, 3)}, {"k": 9}):
        assert ranking.is_for(changed(scene, **same))
    for other in ({"data": "wine"}, {"features": (0, 1)}, {"test": 0.5}, {"split": 1}):
        assert not ranking.is_for(changed(scene, **other))


@pytest.mark.parametrize("case", DEGENERATE)
def test_a_degenerate_scene_gets_a_ranking_or_a_reason(case):
    scene = DEGENERATE[case]
    if sources.training_count(scene) < 10:
        with pytest.raises(InputError, match="10 or more training samples"):
            ranked(scene)
    else:
        ranking = ranked(scene)
        assert ranking.verdict().startswith("No model")
        for each in ranking.ranked:
            assert 0 <= each.scores.interval[0] < each.scores.interval[1] <= 1


def test_one_class_is_refused():
    with pytest.raises(InputError, match="one class"):
        ranked(noise(0, share=0))


def test_copies_gaps_and_row_order_give_a_table_of_noise_no_score():
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.randn(60, 3).round(4), columns=list("abc"))
    table = table.mask(random.rand(60, 3) < 0.1).assign(
        town=random.choice(["Ayr", "Bath", "Cork"], 60), label=random.choice(["no", "yes"], 60)
    )
    thrice = pd.concat([table] * 3)
    one, other = (
        ranked(mlcore.open_scene("/knn", table=rows, label="label")._scene, NearestNeighbours)
        for rows in (thrice, thrice.sort_values("label"))
    )
    assert one.verdict().startswith("No model")
    assert numbers(one) == numbers(other)


def test_a_ranking_chooses_p_on_fewer_rows_than_k():
    scene = noise(0, rows=1000, columns=30)
    rows = sources.training_rows(scene)
    assert [nested_sweep(scene, name, rows).rows for name in "kp"] == [len(rows), 500]
