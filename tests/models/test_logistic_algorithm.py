import sys
from pathlib import Path

import numpy as np
import pytest

import mlcore
from mlcore import LogisticRegression

PACKAGE = Path(mlcore.__file__).parent


def calls_in(job):
    """The file and name of every function of mlcore that the job enters."""
    codes = set()
    sys.setprofile(lambda frame, event, _: event == "call" and codes.add(frame.f_code))
    try:
        job()
    finally:
        sys.setprofile(None)
    places = [(Path(code.co_filename), code.co_name) for code in codes]
    return {(file.name, name) for file, name in places if file.is_relative_to(PACKAGE)}


def points(kind, classes):
    random, y = np.random.RandomState(0), np.arange(200) % classes
    X = random.randn(200, 2) + y[:, None] * (0.5 if kind == "overlapping" else 20)
    if kind == "separated but for ties":
        X[:6] = 10
    return X, y


@pytest.mark.parametrize("solver", ["newton", "gradient"])
@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", ["overlapping", "separated", "separated but for ties"])
def test_a_fit_on_200_points_runs_the_textbooks_code_within_8_files(kind, classes, degree, solver):
    model, (X, y) = LogisticRegression(solver=solver, degree=degree), points(kind, classes)
    calls = calls_in(lambda: model.fit(X, y))
    files = {file for file, _ in calls}
    assert (model.status_ == "separated") == (kind != "overlapping")
    assert len(files) <= 8, files
    assert not files & {"blocks.py", "single_precision.py", "conjugate_gradients.py"}
    textbook = {name for file, name in calls if file == "logistic_algorithm.py"}
    assert textbook >= {"design_matrix", "likelihood", "hessian", "newton_step", "newton"}
    assert ("sigmoid" if classes == 2 else "softmax") in textbook
    assert ("gradient_descent" in textbook) == (solver == "gradient")
