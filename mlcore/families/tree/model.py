"""Fits scikit-learn's tree, within limits on its values and its time."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore import words
from mlcore.arrays import Indices, Matrix
from mlcore.errors import InputError
from mlcore.models.any_classifier import AnyClassifier
from mlcore.scene.fitted import Fitted

LARGEST = 1e30  # scikit-learn reads a table as float32, and adds it all up to check it.
MOST_SECONDS = 6  # A fit cannot be interrupted.
MOST_PRUNED = 80_000  # nodes. The time to prune grows with their square.


def as_read(X: Matrix) -> NDArray[np.float32]:
    """Inputs as the tree compares them. No cut lies past `LARGEST`, so clipping changes no side."""
    return X.clip(-LARGEST, LARGEST).astype(np.float32)


class TreeModel(AnyClassifier):
    """A tree that answers however far away the query is."""

    def _ask(self, method: str, X: Matrix, each: tuple[int, ...]) -> NDArray[np.float64]:
        return super()._ask(method, np.clip(X, -LARGEST, LARGEST), each)


def grown(estimator: Any, threshold: float, X: Matrix, y: Indices) -> TreeModel:
    check_range(X)
    _check_growing(estimator, X, y)
    _check_pruning(estimator, X, y)
    return TreeModel(estimator, threshold).fit(X, y)


def check_range(X: Matrix) -> None:
    if (size := max(X.max(), -X.min())) > LARGEST:
        raise InputError(
            f"A tree takes values up to {words.number(LARGEST)}, and these reach "
            f"{words.number(size)}. Turn on Standardise."
        )


def too_close(fitted: Fitted[Any]) -> str:
    """A warning if some inputs vary, but hardly or not at all as a tree reads them."""

    def lost() -> list[str]:
        X = fitted.inputs(fitted.samples.X[fitted.train[:2_000]])
        reach, size = np.ptp(X, axis=0), np.maximum(np.abs(X).max(axis=0), 1)
        return [
            fitted.feature_names[at] for at in np.flatnonzero((reach > 0) & (reach < 1e-6 * size))
        ]

    if not (names := fitted.memo("too close", (), lost)):
        return ""
    return (
        f"The values of {words.listed(names, 2)} are too close together for a tree to tell apart. "
        "Turn on Standardise."
    )


def _check_growing(estimator: Any, X: Matrix, y: Indices) -> None:
    """Each level sorts every input and scores its cuts. A 0/1 input has just one cut."""
    rows, some = len(X), X[:: 1 + len(X) // 256]
    varied = int(((some != some.min(axis=0)) & (some != some.max(axis=0))).any(axis=0).sum())
    logarithms = len(np.unique(y)) - 2 if estimator.criterion == "entropy" else 0
    level_seconds = 1e-9 * rows * (varied * (110 + 16 * logarithms) + 10 * X.shape[1])
    levels = min(estimator.max_depth, math.log2(rows / estimator.min_samples_leaf))
    if levels * level_seconds > MOST_SECONDS:
        deepest = int(MOST_SECONDS / level_seconds)
        lower = f"Lower the depth to {deepest}, or use" if deepest else "Use"
        raise InputError(
            f"A tree of depth {estimator.max_depth} would take too long on {rows:,} rows of "
            f"{X.shape[1]:,} inputs. {lower} fewer features."
        )


def _check_pruning(estimator: Any, X: Matrix, y: Indices) -> None:
    """Where the tree could be too large to prune, grow it once without pruning to find out."""
    from sklearn.base import clone

    most_leaves = min(2**estimator.max_depth, len(X) // estimator.min_samples_leaf)
    if estimator.ccp_alpha and 2 * most_leaves > MOST_PRUNED:
        nodes = clone(estimator).set_params(ccp_alpha=0.0).fit(X, y).tree_.node_count
        if nodes > MOST_PRUNED:
            what = "class weights" if estimator.class_weight else "pruning"
            raise InputError(
                f"This tree grows to {nodes:,} nodes, and the limit for {what} is "
                f"{MOST_PRUNED:,}. Lower the depth, or ask for more samples in a leaf."
            )
