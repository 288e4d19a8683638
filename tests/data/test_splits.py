import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mlcore.data.splits import held_out, stratified_folds

LABELS = st.lists(st.integers(0, 4), max_size=60).map(lambda y: np.array(y, dtype=int))


def test_a_seed_gives_the_same_split_in_every_release():
    y = [0] * 12 + [1] * 6 + [2] * 2
    assert np.flatnonzero(held_out(y, 0.3, 7)).tolist() == [0, 5, 8, 12, 15, 19]
    assert "".join(map(str, stratified_folds(y, 3, 7))) == "02201110022121010210"


@given(LABELS, st.floats(0, 1), st.floats(0, 1))
def test_the_share_is_met_while_every_class_keeps_a_training_row(y, share, other):
    test = held_out(y, share, 1)
    assert test.sum() == min(round(share * len(y)), len(y) - len(set(y)))
    assert set(y[~test]) == set(y)
    assert held_out(y, max(share, other), 1)[test].all()


def test_each_class_gives_its_share():
    y = np.repeat([0, 1, 2], [500, 90, 10])
    assert np.bincount(y[held_out(y, 0.3, 0)]).tolist() == [150, 27, 3]
    assert not np.array_equal(held_out(y, 0.3, 0), held_out(y, 0.3, 1))


def test_flipping_a_label_moves_only_a_few_rows():
    y = np.arange(200) % 2
    for row in range(200):
        flipped = y ^ (np.arange(200) == row)
        assert (held_out(y, 0.3, 0) != held_out(flipped, 0.3, 0)).sum() <= 4


@given(LABELS, st.integers(2, 10))
def test_folds_are_even_overall_and_within_each_class(y, folds):
    fold = stratified_folds(y, folds, 0)
    assert set(fold) == set(range(min(folds, len(y))))
    for rows in (fold, *(fold[y == label] for label in set(y))):
        assert np.ptp(np.bincount(rows, minlength=folds)) <= 1
