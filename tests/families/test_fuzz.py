"""Every family, at random settings on awkward numbers, gives a sound result or an InputError.

PLAYGROUND_FUZZ multiplies the number of tries.
"""

import json
import os
import pickle
from contextlib import suppress

import numpy as np
import pytest

from mlcore import InputError
from mlcore.analysis import scorecard
from mlcore.analysis.importance import importance
from mlcore.analysis.reliability import reliability
from mlcore.analysis.rows import confident_mistakes
from mlcore.analysis.scoring import fold_accuracies
from mlcore.data.samples import Column, Samples
from mlcore.families import FAMILIES
from mlcore.figures.maps import class_map, grid_of
from mlcore.figures.playground import still_figure
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from tests.models.fast.awkward import SHAPES, pick
from tests.scene.scenes_to_score import scene_of

TRIES = 12 * int(os.environ.get("PLAYGROUND_FUZZ", "1"))
PLACES = [(1, 0)] * 4 + [(1e-9, 0), (1e12, 0), (1, 1e7), (1e-200, 0), (1e200, 0)]
SIDE = 24
pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore:::numpy")


def random_settings(random, family):
    def value(name, about):
        if name == family.length_setting:
            return random.randint(1, 5)
        ends = about.limits and [*about.limits, *(about.stops or ())]
        return pick(random, list(about.choices or ends or (False, True)))

    declared = family.declared().items()
    usual = {"w0", "w1", "w2", "term_x", "term_y"}
    return {
        name: value(name, about)
        for name, about in declared
        if name == family.length_setting or (name not in usual and random.rand() < 0.4)
    }


def random_scene(random, name):
    rows, features = pick(random, [3, 8, 40, 90]), pick(random, [1, 2, 2, 3])
    classes, (scale, offset) = pick(random, [2, 2, 3, 7]), pick(random, PLACES)
    raw = random.randn(rows, features) * 1.5
    X = pick(random, list(SHAPES.values()))(raw) * scale + offset
    y = np.where(random.rand(rows) < 0.4, random.randint(classes, size=rows), raw[:, 0] > 0)
    columns = tuple(Column(f"x{place}") for place in range(features))
    samples = Samples(X, y, tuple("abcdefg"[:classes]), columns)
    return scene_of(name, "upload", samples, **random_settings(random, FAMILIES[name]))


def check_model(scene, fitted):
    X = fitted.samples.X
    predicted = fitted.predict(X)
    assert set(predicted) <= set(fitted.slots)
    assert pickle.loads(pickle.dumps(fitted.model)).predict(fitted.inputs(X)).tolist() == [
        *predicted
    ]
    if fitted.spec.gives_shares:
        assert fitted.probabilities(X).sum(axis=1) == pytest.approx(1)


def check_map(scene, fitted):
    grid, image = grid_of(scene, fitted, SIDE), class_map(scene, fitted, SIDE)
    points = grid.points(*np.divmod(np.arange(grid.size), len(grid.xs)))
    assert (fitted.slots[image] == fitted.model.predict(points).reshape(grid.shape)).all()


def check_pictures(scene, fitted):
    json.dumps(still_figure(scene, fitted), allow_nan=False)
    for tab in fitted.spec.tabs.values():
        assert list(tab.blocks(scene, fitted))


def check_scores(scene, fitted):
    shares = [*fold_accuracies(scene), importance(scene, fitted).accuracy]
    if len(fitted.test):
        shares.append(scorecard.scorecard(fitted).scores.accuracy)
        confident_mistakes(fitted)
    if scorecard.has_curves(fitted):
        shares.append(scorecard.curves(fitted).roc.area)
    if fitted.spec.gives_shares:
        shares.append(reliability(scene, fitted).bins.error)
    assert all(0 <= share <= 1 + 1e-12 for share in shares)


@pytest.mark.parametrize("name", [*FAMILIES])
def test_random_settings_on_awkward_numbers_give_sound_results_or_a_message(name):
    checked = set()
    for seed in range(TRIES):
        print("seed", seed)
        with suppress(InputError):
            scene = random_scene(np.random.RandomState([seed, *name.encode()]), name)
            fitted = fit(scene)
            for check in (check_model, check_map, check_pictures, check_scores):
                with suppress(InputError):
                    check(scene, fitted)
                    checked.add(check)
    assert len(checked) == 4


@pytest.mark.parametrize("seed", range(2))
def test_penalties_fitted_from_each_other_score_as_plain_fits_do_with_many_classes(seed):
    random, y = np.random.RandomState(seed), np.arange(90) % 12
    X = random.randn(12, 2)[y] + random.randn(90, 2) / 2
    samples = Samples(X, y, tuple("abcdefghijkl"), (Column("x"), Column("y")))
    scene, penalties = scene_of("logistic", "upload", samples, degree=3), [0, 1e-4, 0.01, 1]
    train = sources.training_rows(scene)
    plain = [np.mean(fit(scene.but(l2=l2)).predict(X) == y) for l2 in penalties]
    assert scene.spec.accuracies_along(scene, "l2", penalties, train, (X, y)).tolist() == plain
