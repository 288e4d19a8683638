import numpy as np
import plotly.graph_objects as go
from sklearn.datasets import load_iris

from mlcore.iris import results
from mlcore.iris.figures import flower_figure


def test_lines_and_crosses_stand_on_their_flowers():
    length = load_iris().data[:, 2]
    figure = go.Figure(flower_figure(results.at_flower(results.opening(), 53), np.array([1]), [41]))
    traces = {trace.uid: trace for trace in figure.data}
    assert list(traces["spokes"].x) == [length[53], length[1], None]
    assert list(traces["wrong"].x) == [length[41]]
