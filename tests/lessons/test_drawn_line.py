import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mlcore.figures.playground import samples_only
from mlcore.formats.links import read_url
from mlcore.lessons import drawn_line, line_plot
from mlcore.lessons.drawn_line import Line
from mlcore.scene import sources

SCENE = read_url("/knn?data=moons&n=60&test=0&view=-4,4,-4,4")
PLACES = st.tuples(st.integers(-39, 39), st.integers(-39, 39)).map(lambda at: np.divide(at, 10))


def test_an_upright_line_is_a_threshold_on_x():
    samples = sources.samples_of(SCENE)
    agrees = np.mean((samples.X[:, 0] > 0.25) == samples.y)
    score = drawn_line.score(SCENE, Line(start=(0.25, -1), end=(0.25, 1)))
    assert score.accuracy == pytest.approx(max(agrees, 1 - agrees))


@given(PLACES, PLACES)
def test_the_direction_is_no_matter_and_the_sides_fill_the_view(start, end):
    assume((start != end).any())
    line = Line(start=tuple(start), end=tuple(end))
    score = drawn_line.score(SCENE, line)
    backwards = drawn_line.score(SCENE, Line(start=line.end, end=line.start))
    assert score.accuracy == backwards.accuracy >= 0.5
    traces = line_plot.with_line(samples_only(SCENE, ""), SCENE, line, score).figure["data"]
    outlines = [(np.array(each["x"]), np.array(each["y"])) for each in traces[:2]]
    areas = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in outlines]  # The shoelace.
    assert sum(areas) == pytest.approx(64)
    assert len(traces[-1]["x"]) == round(60 * (1 - score.accuracy))


@pytest.mark.parametrize("end", [(1, 1), (float("nan"), 0), (float("inf"), 0)])
def test_a_line_needs_two_real_places(end):
    with pytest.raises(ValueError):
        Line(start=(1, 1), end=end)
