import pytest

from mlcore import KNNClassifier, words
from mlcore.families.knn.working import working


@pytest.mark.parametrize(
    ("value", "text"),
    [(9 ** (1 / 3), "2.0801"), (100.0, "100"), (-0.0, "0"), (-1.5e-7, "−1.5e−7"), (1e300, "1e300")],
)
def test_numbers_are_short_and_never_hide_a_value(value, text):
    assert words.number(value) == text


def test_only_all_is_a_hundred_percent():
    assert [words.percent(share) for share in (1, 0.9999, 42 / 45, 1e-9)] == [
        "100%",
        ">99.9%",
        "93.3%",
        "<0.1%",
    ]


def test_working_shows_powers_that_no_float_can_hold():
    why = KNNClassifier(1, 100).fit([[10_000, 0]], ["a"]).explain([0, 0])
    step = working(why, 0, 100)
    assert (step.powers, step.total, step.distance) == (["1.000e400", "0"], "1.000e400", "10000")
