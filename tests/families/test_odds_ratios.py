import re

import numpy as np
import pytest
import statsmodels.api as sm

from mlcore.families.logistic.coefficients import coefficients
from mlcore.families.logistic.odds_ratios import OddsRatios, picture, round_step
from mlcore.scene.fitted import fit
from tests.families.test_empty_cells import people, scene_for
from tests.pages.test_score_tabs import WEIGHTS, shown
from tests.scene.scenes_to_score import scene_of


def ratios_of(scene):
    fitted = fit(scene)
    return OddsRatios.of(coefficients(fitted), fitted), fitted


@pytest.mark.parametrize("classes", [2, 3])
def test_the_ratios_equal_statsmodels_on_features_measured_in_the_stated_steps(classes):
    frame = people(classes)
    ratios, _ = ratios_of(scene_for(frame))
    assert ratios.steps == ["+20", "+10,000", "vs basic", "vs basic"]
    X = np.column_stack(
        [frame.age / 20, frame.income / 1e4, frame.plan == "plus", frame.plan == "pro"]
    )
    peer = sm.MNLogit(frame.y.factorize(sort=True)[0], sm.add_constant(X)).fit(disp=0)
    theirs = np.exp([peer.params.T, *np.moveaxis(peer.conf_int(), -1, 0)])[..., 1:]
    table = ratios.table
    np.testing.assert_allclose([table.odds_ratio, table.odds_low, table.odds_high], theirs, 1e-6)


@pytest.mark.parametrize(
    ("values", "step"),
    [([0, 1], 1), ([1, 3, 3], 2), ([7, 7], 1), ([0] * 50 + [1, 2], 1), ([0, 0.006, 0.012], 0.005)],
)
def test_a_step_is_one_that_the_feature_can_take(values, step):
    assert round_step(np.array(values, dtype=float)) == pytest.approx(step)


def test_each_dot_stands_where_the_axis_says():
    ratios, fitted = ratios_of(scene_for(people(3)))
    drawn = picture(ratios, fitted)
    place, tick = map(float, re.search(r'left:([\d.]+)%">([\d.]+)', drawn).groups())
    dots = np.array(re.findall(r'class="dot " style="left:([\d.]+)%', drawn), dtype=float)
    read_off = tick ** ((dots - 50) / (place - 50))
    np.testing.assert_allclose(read_off, ratios.table.odds_ratio.ravel(), rtol=0.01)


def test_withheld_intervals_are_not_drawn():
    scene = scene_for(people(), l2=0.1)
    assert "whisker" not in picture(*ratios_of(scene))
    assert "hollow, as they have no intervals" in shown(scene, WEIGHTS)


@pytest.mark.parametrize("settings", [{"noise": 0}, {"noise": 0.3, "degree": 2}])
def test_there_is_no_picture_of_ratios_that_mean_nothing(settings):
    assert "log scale" not in shown(scene_of("logistic", "line", **settings), WEIGHTS)
