import json
import math

import numpy as np
import plotly.graph_objects as go
import pytest

from mlcore.analysis.tuning import sweep
from mlcore.evaluation import precision_recall_curve, roc_curve
from mlcore.figures import style
from mlcore.figures.curves import precision_recall_figure, roc_figure
from mlcore.figures.tuning import sweep_figure
from mlcore.scene.changes import changed
from tests.analysis.test_tuning import SETTINGS
from tests.scene.scenes_to_score import scene_of


def traces(figure):
    """By name, once plotly has accepted the figure as the browser is given it."""
    sent = json.dumps(figure, allow_nan=False).replace(style.INK, "black")
    go.Figure(json.loads(sent))
    return {trace["name"]: trace for trace in json.loads(sent)["data"]}


@pytest.mark.parametrize(("page", "name"), SETTINGS)
def test_each_point_of_a_sweep_carries_the_setting_that_it_stands_for(page, name):
    scene = scene_of(page, "moons", n=40)
    found = sweep(scene, name)
    drawn = traces(sweep_figure(found, found.values[2]))
    line = drawn["cross-validated"]
    assert tuple(changed(scene, **s).settings[name] for s in line["customdata"]) == found.values
    assert (drawn["now"]["x"], drawn["now"]["y"]) == ([line["x"][2]], [found.validated[2]])
    assert drawn["best"]["y"] == pytest.approx([found.validated.max()])


def test_a_long_curve_is_thinned_without_changing_its_shape():
    random = np.random.RandomState(0)
    positive = random.random_sample(30_000) < 0.3
    curve = roc_curve(positive, positive + random.standard_normal(30_000))
    line = traces(roc_figure(curve, (0.2, 0.5)))["every threshold"]
    assert len(line["x"]) < 1000
    assert np.trapezoid(line["y"], line["x"]) == pytest.approx(curve.area, abs=1e-3)


def test_an_undefined_precision_has_no_dot():
    curve = precision_recall_curve([True, False, False, False], [4, 3, 2, 1])
    drawn = traces(precision_recall_figure(curve, (0, math.nan)))
    assert "now" not in drawn
    assert drawn["guessing"]["y"] == [0.25, 0.25]
