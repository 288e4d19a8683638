import numpy as np
import pandas as pd
import pytest

from mlcore.analysis.axes import best_axes
from mlcore.data import bundled
from mlcore.data.samples import Column, Samples
from tests.scene.scenes_to_score import from_frame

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


def chosen(frame):
    samples = from_frame(frame)
    return [samples.names[column] for column in best_axes(samples)]


def clutter(seed, rows=600):
    """Columns of every kind that say nothing."""
    random = np.random.RandomState(seed)
    frame = pd.DataFrame(random.randn(rows, 6).round(3)).add_prefix("noise")
    frame["town"] = random.choice(list("abcdefghijklmnopqrst"), rows)
    frame["coin"], frame["constant"] = random.randint(2, size=rows), 1
    frame["gappy"] = np.where(random.rand(rows) < 0.5, np.nan, random.randn(rows))
    return frame, random


@pytest.mark.parametrize("seed", range(5))
def test_a_telling_category_goes_across_and_whole_numbers_beat_continuous_noise(seed):
    frame, random = clutter(seed)
    frame["deck"], frame["sex"] = random.randint(3, size=600), random.choice(["f", "m"], 600)
    frame["y"] = 2.5 * (frame.sex == "f") - frame.deck + random.logistic(size=600) > 0
    assert chosen(frame) == ["sex", "deck"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "rule",
    [lambda a, b: a * b > 0, lambda a, b: np.hypot(a, b) < 1, lambda a, b: a + b > 0],
    ids=["xor", "ring", "slope"],
)
def test_a_shape_is_found_among_clutter_and_despite_gaps(rule, seed):
    frame, random = clutter(seed)
    a, b = random.randn(2, 600)
    frame["a"], frame["b"] = np.where(random.rand(600) < 0.1, np.nan, a), b
    frame["y"] = rule(a, b) ^ (random.rand(600) < 0.1)
    assert chosen(frame) == ["a", "b"]


def test_a_renamed_category_or_a_change_of_units_is_not_the_second_axis():
    frame, random = clutter(0)
    grade, size = random.randint(4, size=600), random.randn(600)
    graded = frame.assign(grade=np.take(list("abcd"), grade), code=np.take(list("qzpx"), grade))
    assert len({"grade", "code"} & {*chosen(graded.assign(y=grade + size > 1.5))}) == 1
    sized = frame.assign(size=size, area=np.exp(size + random.randn(600) / 20), y=size > 0.3)
    assert len({"size", "area"} & {*chosen(sized)}) == 1


def test_a_constant_comes_last():
    assert best_axes(table(np.ones(400), Y == 0, noise(0))) == (1, 2)


@pytest.mark.parametrize("rows", [300, 6_000])
def test_the_order_of_the_rows_decides_nothing_even_in_pure_noise(rows):
    frame, random = clutter(1, rows)
    frame["y"] = random.randint(2, size=rows)
    assert chosen(frame) == chosen(frame.sort_values("y")) == chosen(frame[::-1])


def test_classes_that_take_turns_are_all_seen_in_a_long_table():
    y = np.arange(16_000) % 4
    columns = noise(0, len(y)), noise(1, len(y)), y + noise(2, len(y)), y % 2 + noise(3, len(y))
    assert best_axes(table(*columns, y=y)) == (2, 3)


def test_the_smallest_tables_have_axes():
    assert best_axes(table(noise(0))) == (0, 0)
    assert best_axes(table([1.0], [2.0], y=[0])) == (0, 1)
