"""Fits each L2 penalty from the weights that the next larger one gave, which halves the steps.

With a penalty the objective has one minimum, so Newton's method ends there from any start.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError
from mlcore.models.polynomial import term_count
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit, input_count
from mlcore.scene.scene import Scene

FEWEST_ROWS, FEWEST_WEIGHTS = 500, 100  # With fewer of both, the fits take no time anyway.
MOST_VALUES = 2_000_000  # of the inputs, which are kept between fits


def accuracies(
    scene: Scene, penalties: Sequence[float], train: Indices, X: Matrix, y: Indices
) -> Vector | None:
    """On the points `X`, for each penalty. None where plain fits are needed, or as good."""
    terms = term_count(input_count(scene), scene.settings["degree"]) + 1
    weights, few_rows = (sources.training_classes(scene) - 1) * terms, len(train) < FEWEST_ROWS
    if scene.settings["solver"] != "newton" or (few_rows and weights < FEWEST_WEIGHTS):
        return None
    samples, falling = sources.samples_of(scene), sorted(penalties, reverse=True)
    if (len(train) + len(X)) * sum(column.width for column in samples.columns) > MOST_VALUES:
        return None
    try:
        first = fit(scene.but(l2=falling[0]), train)
    except InputError:
        return None
    inputs, queries = first.inputs(samples.X[first.train]), first.inputs(X)
    inputs.flags.writeable = False  # So the model needs no copy of its own.
    labels, model = samples.y[first.train], copy(first.model)

    def accuracy(l2: float) -> float:
        """Short of a minimum, the start matters, so that fit is made in the usual way."""
        likely_separated = few_rows and not l2
        if l2 != model.l2 and not likely_separated:
            model.set_params(l2=l2).fit(inputs, labels, start=model.weights_)
        if likely_separated or model.status_ != "converged":
            plain = fit(scene.but(l2=l2), train)
            return float(np.mean(plain.predict(X) == y))
        return float(np.mean(model.predict(queries) == y))

    try:
        found = dict(zip(falling, in_turn(accuracy, falling), strict=True))
    except InputError:
        return None
    return np.array([found[l2] for l2 in penalties])
