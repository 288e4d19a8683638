"""The search for one split, done again so that every candidate can be shown.

gain = impurity(node) − (n_left · impurity(left) + n_right · impurity(right)) / n

With class weights, every count is a sum of the samples' weights.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from mlcore.arrays import Indices, Vector
from mlcore.families.tree.model import as_read
from mlcore.families.tree.nodes import nodes_of, rows_in
from mlcore.progress import tracked
from mlcore.scene.fitted import Fitted

_SAME = np.float32(1e-7)  # scikit-learn does not cut between values that are this close.
_ROUNDING = 1e-14  # A smaller gain is none.


class Cuts(NamedTuple):
    """One input's candidates. Each lies halfway between two of its values, in the user's units."""

    feature: int
    places: Vector
    gains: Vector


def impurity(counts: NDArray[Any], criterion: str) -> Vector:
    """Of [class, ...] counts: Gini is 1 − Σ p², and entropy is −Σ p log₂ p."""
    p = counts / counts.sum(axis=0)
    if criterion == "gini":
        return np.asarray(1 - (p**2).sum(axis=0))
    return np.asarray(entr(p).sum(axis=0) / np.log(2))


def gains(classes: Indices, sizes: Indices, criterion: str, class_weights: Vector) -> Vector:
    """For samples in order, the gain of sending each number of them to the left."""
    present = np.unique(classes)[:, None]
    running = (classes == present).cumsum(axis=1) * class_weights[present]
    left, whole = running[:, sizes - 1], running[:, -1:]
    share = left.sum(axis=0) / whole.sum()
    after = share * impurity(left, criterion) + (1 - share) * impurity(whole - left, criterion)
    gained = impurity(whole, criterion) - after
    return np.where(gained > _ROUNDING, gained, 0)


def candidates(fitted: Fitted[Any], node: int) -> list[Cuts]:
    """The cuts that the node could make, for each input that has any."""
    rows, nodes, model = rows_in(fitted, node), nodes_of(fitted), fitted.estimator
    inputs = fitted.in_batches(as_read, fitted.samples.X[rows])
    classes = np.searchsorted(fitted.slots, fitted.samples.y[rows])
    sizes = np.arange(1, len(rows))
    large_enough = np.minimum(sizes, len(rows) - sizes) >= model.min_samples_leaf
    found = []
    for feature in tracked(range(inputs.shape[1])):
        order = np.argsort(inputs[:, feature])
        read = inputs[order, feature]
        apart = read[1:] > read[:-1] + _SAME
        if feature == nodes.feature[node]:  # Some versions of scikit-learn do cut that finely.
            apart[nodes.size[nodes.left[node]] - 1] = True
        if len(allowed := sizes[apart & large_enough]):
            values = values_of(fitted, feature, rows[order])
            places = values[allowed - 1] / 2 + values[allowed] / 2
            gained = gains(classes[order], allowed, model.criterion, nodes.class_weights)
            found.append(Cuts(feature, places, gained))
    return _without_mirrors(fitted, found, rows, nodes.feature[node])


def _without_mirrors(
    fitted: Fitted[Any], found: list[Cuts], rows: Indices, used: int
) -> list[Cuts]:
    """Where a category has just two levels left, asking for either is the same cut."""
    by_column: dict[int, list[int]] = {}
    for cuts in found:
        by_column.setdefault(fitted.columns[cuts.feature], []).append(cuts.feature)
    mirrors = {
        pair[0] if pair[1] == used else pair[1]
        for column, pair in by_column.items()
        if len(pair) == 2 and len(np.unique(fitted.samples.X[rows, column])) == 2
    }
    return [cuts for cuts in found if cuts.feature not in mirrors]


def values_of(fitted: Fitted[Any], feature: int, rows: Indices) -> Vector:
    """These rows' values in the column behind an input, with any gaps filled."""
    values: Vector = fitted.samples.X[rows, fitted.columns[feature]]
    if (gaps := np.isnan(values)).any():
        values[gaps] = fitted.encoding.medians[feature]
    return values
