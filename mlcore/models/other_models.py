"""Asks a classifier that is not one of mlcore's: scikit-learn's, or a learner's own class."""

from typing import Any

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix
from mlcore.errors import InputError, quoted
from mlcore.models.inputs import as_labels, encode

Answers = tuple[Labels, Indices]  # The distinct labels, and each row's index into them.


def column_names(model: Any) -> Labels | None:
    """The columns of the DataFrame that a scikit-learn model was fitted on, if it was."""
    # A Pipeline asks only its first step, even one that is switched off.
    steps = getattr(model, "named_steps", {}).values()
    first = next((step for step in steps if step not in (None, "passthrough")), model)
    return getattr(first, "feature_names_in_", None)


def predict(model: Any, points: Matrix) -> Answers:
    """The model's labels for these points, which it gets in the form that it was fitted on."""
    X: Any = points
    if (names := column_names(model)) is not None:
        import pandas as pd

        X = pd.DataFrame(points, columns=names).infer_objects()
    try:
        labels = model.predict(X)
    except ValueError as error:
        if type(error).__name__ != "NotFittedError":  # By name: scikit-learn may not be installed.
            raise
        raise InputError("This model has not been fitted. Call fit(X, y) first.") from error
    try:
        return encode(as_labels(labels, len(points)))
    except InputError as error:
        raise InputError(f"The model's predict must return a class for each row. {error}") from None


def class_indices(model: Any, batches: list[Answers]) -> list[Indices]:
    """Indices into `classes_`, or without it, into the sorted labels of all the batches."""
    seen = np.concatenate([labels.astype(object) for labels, _ in batches])
    classes = model.classes_ if hasattr(model, "classes_") else encode(seen)[0]
    index = {label: code for code, label in enumerate(classes)}
    if unknown := [label for label in seen if label not in index]:
        raise InputError(f"The model predicts {quoted(unknown[0])}, which is not in its classes_.")
    return [np.array([index[label] for label in labels])[codes] for labels, codes in batches]
