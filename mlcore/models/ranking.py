"""Who the nearest neighbours are: the definition that every fast path has to match."""

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.errors import InputError
from mlcore.models.distance import minkowski

TIE = 1e-12  # Numbers that agree to 12 digits are equal, so rounding error decides nothing.
DUST = 1e-310  # Floats below this have fewer digits than that, so no shortcut trusts them.


def agree(smaller: Matrix, larger: Matrix) -> Mask:
    """Are these equal to 12 digits?"""
    return smaller >= larger * (1 - TIE)


def tie_groups(ascending: Matrix) -> Indices:
    """Number sorted distances along the last axis. One that ties with the last keeps its number."""
    groups = np.zeros(ascending.shape, dtype=np.intp)
    np.cumsum(~agree(ascending[..., :-1], ascending[..., 1:]), axis=-1, out=groups[..., 1:])
    return groups


def widest_tie(samples: int) -> float:
    """The largest ratio of two tied distances, with room for rounding. Ties can form a chain."""
    return 1 + 2 * TIE * (samples + 1)


def nearest_first(distances: Matrix) -> Indices:
    """Each query's samples in order of distance. Of tied samples, the earlier comes first."""
    order, ascending = np.argsort(distances, axis=1), np.sort(distances, axis=1)
    if not agree(ascending[:, :-1], ascending[:, 1:]).any():
        return order
    places = tie_groups(ascending) * distances.shape[1]
    ranked: Indices = np.sort(places + order, axis=1) - places  # By group, then by position.
    return ranked


def distances_to(X: Matrix, queries: Matrix, candidates: Indices, p: float) -> Matrix:
    """From each query to its candidates, which are rows of X. A short list is padded with −1."""
    differences = X.take(candidates, axis=0)
    with np.errstate(over="ignore"):
        differences -= queries[:, None]
    distances = minkowski(differences, p)
    distances[candidates < 0] = np.inf
    return distances


def first_k(candidates: Indices, distances: Matrix, k: int) -> tuple[Indices, Matrix]:
    """The k nearest of each query's candidates, which are in row order, and their distances."""
    chosen = nearest_first(distances)[:, :k]
    chosen += np.arange(len(chosen))[:, None] * candidates.shape[1]
    return candidates.take(chosen), distances.take(chosen)


def check_measurable(distances: Matrix) -> None:
    """Refuse neighbours whose distances overflowed, since nothing can rank those."""
    if np.isinf(distances).any():
        raise InputError(
            "The distances are too large to hold (over 1e308). Scale the features down, or raise p."
        )
