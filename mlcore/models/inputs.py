"""Checks a model's settings, and turns lists, sparse matrices and DataFrames into checked arrays.

Where scikit-learn has a usual phrase for a fault, the message has it too.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix
from mlcore.errors import InputError, quoted

MAX_DENSE_BYTES = 2**30

Rules = Mapping[str, tuple[type, Callable[[Any], bool], str]]  # a setting's type, test and advice


def check_settings(settings: Mapping[str, Any], rules: Rules) -> None:
    """Refuse the first of a model's constructor arguments that breaks its rule."""
    for name, (kind, allowed, advice) in rules.items():
        if name in settings and not (isinstance(value := settings[name], kind) and allowed(value)):
            raise InputError(f"{name} is {quoted(value)}. {advice}")


def as_matrix(X: Any, features: int | None = None) -> Matrix:
    """`X` as finite floats with one row a sample, and `features` columns if that is given."""
    X = dense(X)
    if isinstance(X, np.ndarray) and X.dtype.kind == "c":
        raise InputError("Complex data not supported. Make the real and imaginary parts features.")
    try:
        matrix = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(_why_not_numbers(X)) from None
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, features or 1)
    _check_shape(matrix.shape, features)
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(
            f"Row {row}, column {column} is {matrix[row, column]}. "
            "A model cannot use NaN or infinity. Fill in a finite number, or leave the row out."
        )
    return matrix


def unchanging(X: Matrix) -> Matrix:
    """Samples that a model can keep: a copy, unless they are read-only already."""
    return X if X.flags.owndata and X.flags.c_contiguous and not X.flags.writeable else X.copy()


def dense(X: Any) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    if not hasattr(X, "toarray"):
        return X
    if (size := 8 * math.prod(X.shape)) > MAX_DENSE_BYTES:
        raise InputError(
            f"With its zeros filled in, this sparse matrix takes {size / 2**20:,.0f} MB, and the "
            f"limit is {MAX_DENSE_BYTES // 2**20:,} MB. Use fewer features or rows."
        )
    return X.toarray()


def _check_shape(shape: tuple[int, ...], features: int | None) -> None:
    if len(shape) != 2:
        raise InputError(
            f"These samples have shape {shape}. "
            "Reshape your data into a table with one row a sample, such as [[3, 2]]."
        )
    if shape[1] == 0:
        raise InputError(
            f"The samples have 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )
    if features is not None and shape[1] != features:
        raise InputError(
            f"X has {shape[1]} features, but mlcore is expecting {features} features as input, "
            "as many as the model was fitted on."
        )


def _why_not_numbers(X: Any) -> str:
    cells = np.asarray(X, dtype=object)
    if cells.ndim == 2:
        for (row, column), cell in np.ndenumerate(cells):
            try:
                float(cell)
            except (TypeError, ValueError, OverflowError):
                return f"Row {row}, column {column} is {quoted(cell)}, which is not a number."
    return "Samples must be rows of numbers, all of the same length."


def as_labels(y: Any, rows: int) -> Labels:
    """`y` as one class a row. Numbers must be whole: with fractions, y is a measurement."""
    labels = one_per_row(y, rows)
    if (fraction := _first_fraction(labels)) is not None:
        raise InputError(
            f"y has the value {fraction}, so it looks continuous, and a classifier needs classes. "
            "Group the values into classes. If they are classes already, give them as text."
        )
    return labels


def _first_fraction(labels: Labels) -> float | None:
    """The first label that is not a whole number. NaN is no label, and text is never a number."""
    if labels.dtype.kind == "O" and not any(isinstance(label, str) for label in labels):
        labels = np.array([label for label in labels if isinstance(label, float | np.floating)])
    if labels.dtype.kind != "f":
        return None
    return next(iter(labels[(labels > np.floor(labels)) | np.isinf(labels)]), None)


def one_per_row(y: Any, rows: int) -> Labels:
    """`y` as one label a row, each of the type and spelling it was given."""
    if y is None:
        raise InputError("A classifier requires y to be passed, but the target y is None.")
    labels = np.asarray(y, dtype=object) if _mixed(y) else np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.shape != (rows,):
        raise InputError(f"There are {rows} samples but {labels.size} labels. Give one for each.")
    return labels


def _mixed(y: Any) -> bool:
    """Would numpy turn some of these labels into text, as it does with [1, "a"]?"""
    return isinstance(y, list | tuple) and len({isinstance(label, str) for label in y}) > 1


def training_set(X: Any, y: Any) -> tuple[Matrix, Labels, Indices]:
    """The samples, the sorted classes, and each sample's index into those classes."""
    matrix = as_matrix(X)
    if not len(matrix):
        raise InputError("There are no samples. Add at least one.")
    return matrix, *encode(as_labels(y, len(matrix)))


def encode(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct labels in order, and each row's index into them."""
    if labels.dtype.kind == "O":
        return _encode_objects(labels)
    if labels.dtype.kind in "iu" and labels.min() >= 0 and labels.max() < 1000:
        present = np.bincount(labels.astype(np.intp)) > 0  # Counting is quicker than sorting.
        return np.flatnonzero(present).astype(labels.dtype), (present.cumsum() - 1).take(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if classes.dtype.kind == "f" and np.isnan(classes[-1]):
        raise _unlabelled(int(np.isnan(labels).argmax()))
    return classes, codes


def _encode_objects(labels: Labels) -> tuple[Labels, Indices]:
    """Hashing beats `np.unique` on Python objects, and copes with types that do not compare."""
    listed = labels.tolist()
    distinct = dict.fromkeys(listed)
    for label in distinct:
        if label is None or str(label == label) != "True":  # NaN, and pandas' NA
            raise _unlabelled(next(row for row, other in enumerate(listed) if other is label))
    classes = sorted(distinct, key=lambda label: (isinstance(label, str), label))
    index = {label: code for code, label in enumerate(classes)}
    codes = np.fromiter(map(index.__getitem__, listed), np.intp, len(listed))
    return np.array(classes, dtype=object), codes


def _unlabelled(row: int) -> InputError:
    return InputError(f"Row {row} has no label. Give it one, or leave the row out.")
