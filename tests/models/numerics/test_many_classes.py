"""The shortcuts for many classes agree with the plain forms."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mlcore import LogisticRegression
from mlcore.models.logistic_algorithm import Objective
from mlcore.models.numerics import fitting
from mlcore.models.numerics.many_classes import AllPairsAtOnce, damped_step
from mlcore.models.numerics.separation import singular_step
from tests.models.numerics.test_shortcuts import assert_near, objectives

SEEDS = st.integers(0, 2**31)


@settings(max_examples=40)
@given(SEEDS, st.sampled_from([6, 20]), st.booleans(), st.booleans(), st.sampled_from([0, 1, 40]))
def test_one_product_gives_the_textbooks_hessian(seed, classes, penalised, weighted, size):
    plain, fast, weights = objectives(AllPairsAtOnce, seed, 30, 4, classes, penalised)
    if weighted:
        plain.s = fast.s = np.random.RandomState(seed).uniform(0.1, 2, 30)
    here = plain.at(size * weights)
    expected, found = plain.hessian(here), fast.hessian(here)
    scale = np.sqrt(expected.diagonal())  # So that a class with tiny shares counts as much.
    assert_allclose(found / scale / scale[:, None], expected / scale / scale[:, None], atol=1e-13)


@settings(max_examples=10)
@given(SEEDS)
def test_the_damped_step_is_the_plain_one_while_h_keeps_some_digits(seed):
    plain, _, weights = objectives(Objective, seed, 200, 12, 10, False)
    plain.design[:, 1] = plain.design[:, 2] + 2e-5 * plain.design[:, 1]
    here = plain.at(weights)
    assert plain.newton_step(here) is None
    assert_near(damped_step(plain, here), singular_step(plain, here), 1e-2)


@settings(max_examples=12)
@given(SEEDS, st.sampled_from([0, 1e-12]))
def test_a_fit_with_ties_ends_as_the_plain_one_does(seed, l2):
    random = np.random.RandomState(seed)
    X, y = random.randint(5, size=(40, 2)) / 2 - 1, np.arange(40) % 6

    def fitted():
        return LogisticRegression(l2, degree=3, max_iter=400).fit(X, y)

    with patch.object(fitting, "FEW_FOR_A_ROOT", 0):
        fast = fitted()
    with patch.object(fitting, "FEW_CLASSES", 99):
        plain = fitted()
    assert fast.status_ == plain.status_
    assert fast.steps_[-1].loss == pytest.approx(plain.steps_[-1].loss, abs=1e-6)
    assert_allclose(fast.predict_proba(X), plain.predict_proba(X), atol=1e-4)
