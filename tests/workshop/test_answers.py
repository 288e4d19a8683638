import pytest

from mlcore.workshop.answers import comma_note
from mlcore.workshop.exercise import Attempt
from mlcore.workshop.folder import BUILT_IN, read_folder
from mlcore.workshop.grading import grade

DISTANCE = read_folder(BUILT_IN)["distance"]


def graded(straight):
    return grade(DISTANCE, Attempt(DISTANCE.start, {"straight": straight, "grid": "3"}))


@pytest.mark.parametrize("typed", ["2,236", "２，２３６", "4,472/2"])  # √5 is 2.23607.
def test_three_decimals_after_a_comma_are_right(typed):
    assert graded(typed).status == "right"


def test_a_wrong_answer_says_how_its_comma_was_read():
    verdict = graded("2,200")
    assert (verdict.status, verdict.mistake) == ("wrong", "Rounded too early")
    assert verdict.message.endswith("“2,200” could be 2200 or 2.200. Type one of those.")


@pytest.mark.parametrize("typed", ["1,234", "1,234 %", "5/1,234"])
def test_a_comma_that_may_mark_thousands_has_a_note(typed):
    assert "could be 1234 or 1.234" in comma_note(typed)


@pytest.mark.parametrize("typed", ["1.234", "0,234", "1,23", "two"])
def test_a_clear_answer_has_no_note(typed):
    assert comma_note(typed) == ""
