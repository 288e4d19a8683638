"""The benchmark of controls finds each of them, and every one of its actions gets an answer."""

import pytest

from benchmarks.controls import CONTROLS
from benchmarks.stopwatch import lap


@pytest.mark.parametrize("name", CONTROLS)
def test_the_control_answers(visit, name):
    control = CONTROLS[name]
    visitor = visit(control.path)
    control.prepare(visitor)
    for turn in range(3):
        assert lap(visitor.page, control.action, turn, control.answer).whole > 0
