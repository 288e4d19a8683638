import numpy as np
import pytest

from mlcore.analysis.axes import best_axes
from mlcore.data import bundled
from mlcore.data.samples import Column, Samples

Y = np.arange(400) % 4


def table(*columns, y=Y):
    names = tuple(Column(f"c{at}") for at in range(len(columns)))
    return Samples(np.column_stack(columns), y, tuple("abcd"), names)


def noise(seed, rows=400):
    return np.random.RandomState(seed).randn(rows)


def test_iris_is_shown_by_its_petals():
    assert best_axes(bundled.load("iris")) == (2, 3)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_a_column_that_adds_something_beats_a_copy_of_the_best(scale):
    best = 10 * (Y // 2) + noise(0)
    columns = noise(1), best, 2 * best, 4 * (Y % 2) + noise(2)
    assert best_axes(table(*(scale * column for column in columns))) in {(1, 3), (2, 3)}


def test_columns_whose_points_would_pile_up_come_last():
    assert best_axes(table(Y == 0, np.ones(400), noise(0), Y, noise(1))) == (2, 4)
    assert best_axes(table(np.ones(400), Y == 0, Y == 1)) == (1, 2)


def test_classes_that_take_turns_are_all_seen_in_a_long_table():
    y = np.arange(16_000) % 4
    columns = noise(0, len(y)), noise(1, len(y)), y + noise(2, len(y)), y % 2 + noise(3, len(y))
    assert best_axes(table(*columns, y=y)) == (2, 3)


def test_the_smallest_tables_have_axes():
    assert best_axes(table(noise(0))) == (0, 0)
    assert best_axes(table([1.0], [2.0], y=[0])) == (0, 1)
