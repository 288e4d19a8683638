"""What k-nearest neighbours refuses, and in what words."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from mlcore.arrays import Matrix
from mlcore.errors import InputError, quoted
from mlcore.models.inputs import as_matrix


def check_settings(X: Any, k: Any, p: Any, weights: Any, threshold: Any) -> None:
    """Refuse before a fit stores anything, so that an earlier fit stays whole."""
    checked_k(k)
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
        raise InputError(f"p is {quoted(p)}. Give a number above 0, or math.inf for Chebyshev.")
    if not isinstance(weights, str) or weights not in ("uniform", "distance"):
        raise InputError(f'weights is {quoted(weights)}. Choose "uniform" or "distance".')
    if not isinstance(threshold, Real) or not threshold <= 1 or threshold < 0:
        raise InputError(f"threshold is {quoted(threshold)}. Give a share from 0 to 1.")
    if samples := len(as_matrix(X)):
        checked_k(k, samples)


def checked_k(k: Any, samples: int | None = None, where: str = "") -> int:
    """`k` as an int, if that many samples can vote."""
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise InputError(f"k is {quoted(k)}. Give a whole number, 1 or more.")
    if samples is not None and int(k) > samples:
        there = "is only 1 sample" if samples == 1 else f"are only {samples} samples"
        raise InputError(f"k is {k}, but there {there}{where}. Lower k or add a sample.")
    return int(k)


def check_measurable(distances: Matrix) -> None:
    """Refuse neighbours whose distances overflowed, since nothing can rank those."""
    if np.isinf(distances).any():
        raise InputError(
            "The distances are too large to hold (over 1e308). Scale the features down, or raise p."
        )
