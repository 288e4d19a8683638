import subprocess
import sys
from itertools import combinations_with_replacement, pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from mlcore.analysis import leaks
from mlcore.analysis.table_notes import leak_note, table_notes
from tests.scene.tables import passengers, table_scene

VOYAGE = passengers(600)
SURVIVED = VOYAGE["survived"].to_numpy()
RNG = np.random.default_rng(1)
MOSTLY_SURVIVED = SURVIVED ^ (np.arange(600) % 40 == 0)


def test_gaps_are_counted_in_the_features_in_use():
    scene = table_scene(passengers())
    assert table_notes(scene) == [
        "“age” is missing in 40 rows and “port” in 20. A missing number is filled with the "
        "median of the training rows, and a missing category counts as one more category."
    ]
    assert table_notes(scene.but(features=[0, 1])) == []
    dropped = 240 - len(passengers().dropna())
    assert f"{dropped} of 240 rows are left out" in table_notes(scene.but(gaps="drop"))[0]


def test_rows_without_a_label_and_copies_are_counted():
    frame = passengers()[3:].drop(columns=["age", "port"])
    frame = pd.concat([frame, frame[10:15], frame[:2].assign(survived="?")])
    unlabelled, copies = table_notes(table_scene(frame))
    assert unlabelled == "2 rows have no “survived”, and are left out."
    assert copies.startswith("5 rows repeat another")


def test_a_scene_without_a_table_has_no_notes_and_loads_no_table_library():
    program = (
        "import sys; from mlcore.analysis.table_notes import table_notes;"
        "from mlcore.families.switching import opening;"
        "assert table_notes(opening('knn').but(data='iris')) == [];"
        "assert not {'pyarrow', 'pandas', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("values", "how"),
    [
        (np.where(SURVIVED, "yes", "no"), "it alone"),
        (SURVIVED ^ (np.arange(600) % 100 == 0), "it alone"),
        ((SURVIVED - 0.5) * RNG.uniform(0.1, 9, 600), "it alone"),
        (np.where(SURVIVED, 0, RNG.uniform(1, 900, 600)), "it alone"),
        (np.where(MOSTLY_SURVIVED, RNG.choice([*"ABCDEFG"], 600), ""), "whether it is missing"),
        (np.where(MOSTLY_SURVIVED, np.nan, RNG.uniform(1, 9, 600)), "whether it is missing"),
    ],
)
def test_a_feature_that_gives_the_label_away_is_named_while_it_is_in_use(values, how):
    scene = table_scene(VOYAGE.assign(extra=values))
    assert table_notes(scene)[-1].startswith(
        f"“extra” may reveal the label (data leakage): {how} predicts"
    )
    assert not leak_note(scene.but(features=[0, 1, 2]))


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_strong_honest_features_are_not_accused(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    assert not leak_note(table_scene(frame, label="target"))


@pytest.mark.parametrize("copies", [1, 3])
def test_ids_are_not_accused_even_when_rows_are_repeated(copies):
    frame = VOYAGE[:150].assign(code=[f"c{n}" for n in range(150)], number=range(150))
    assert not leak_note(table_scene(pd.concat([frame] * copies)))


def test_a_tiny_table_or_class_proves_nothing():
    for frame in (VOYAGE[:20], pd.concat([VOYAGE[SURVIVED == 0], VOYAGE[SURVIVED == 1][:4]])):
        assert not leak_note(table_scene(frame.assign(extra=frame["survived"])))


def test_the_best_ranges_are_those_of_an_exhaustive_search():
    rng = np.random.default_rng(0)
    for _ in range(20):
        y = rng.permutation(np.arange(33) % 3)
        x = (2 * y + rng.normal(size=33)).round(1)
        edges = [*np.unique(x), np.inf]
        right = max(
            sum(
                ((low <= x) & (x < high) & (y == slot)).sum()
                for slot, (low, high) in enumerate(pairwise([-np.inf, *cuts, np.inf]))
            )
            for cuts in combinations_with_replacement(edges, 2)
        )
        assert leaks._range_mistakes(leaks._counts(x, y)) == 33 - right
