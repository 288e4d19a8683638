"""The Minkowski distance, (Σ|difference|ᵖ)^(1/p), and the shape of its unit ball."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.arrays import Matrix, Vector
from mlcore.errors import InputError, quoted

Floats = NDArray[np.floating[Any]]
Precision = type[np.floating[Any]]


def checked_p(p: Any) -> float:
    """`p` as a float, if it is one that gives a distance."""
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
        raise InputError(f"p is {quoted(p)}. Give a number above 0, or math.inf for Chebyshev.")
    return float(p)


def minkowski(differences: ArrayLike, p: float) -> Vector:
    """The length of each vector along the last axis: Manhattan at p=1, Euclidean at 2.

    9¹⁰⁰⁰ overflows, so the largest difference m is taken outside: m (Σ(|d|/m)ᵖ)^(1/p). That sum
    lies between 1 and the number of features, and as p grows only m is left, which is Chebyshev.
    """
    p = checked_p(p)
    vectors = np.asarray(differences, dtype=np.float64)
    # numpy adds 8 or more adjacent numbers in pairs. Fixing the layout fixes the order of each
    # sum, so that a length never depends on what it was computed with.
    gaps = np.abs(
        vectors.transpose(-1, *range(vectors.ndim - 1)), order="C" if vectors.shape[-1] < 8 else "F"
    )
    with np.errstate(over="ignore", under="ignore"):
        if p == 1:
            lengths = gaps.sum(axis=0)
        elif p == math.inf:
            lengths = gaps.max(axis=0, initial=0)
        else:
            largest = gaps.max(axis=0, initial=0)
            gaps /= np.where((largest > 0) & (largest < math.inf), largest, 1)
            lengths = largest * raise_to(gaps, p).sum(axis=0) ** (1 / p)
    return np.asarray(lengths, dtype=np.float64)


def raise_to(values: Floats, p: float) -> Floats:
    """Raise `values` to the power `p` in place. Multiplying is much quicker, where it will do."""
    if p == 2:
        values *= values
    elif p == 3:
        values *= values * values
    elif p != 1:
        values **= p
    return values


def gaps_between(a: ArrayLike, b: ArrayLike) -> Matrix:
    """|a − b|, which is infinite where the difference is too large for a float."""
    with np.errstate(over="ignore"):
        gaps: Matrix = np.subtract(a, b, dtype=np.float64)
    return np.abs(gaps, out=gaps)


def unit_ball(p: float, points: int = 256) -> Matrix:
    """A closed outline of about `points` points at distance 1 from the origin, anticlockwise.

    One eighth is worked out, from the axis to the diagonal, and mirrored. So the cusps of a small
    p and the corners of a large one are always among the points.
    """
    p = checked_p(p)
    steps = np.linspace(0, 1, max(points // 8, 1) + 1)
    # Crowd the points where the outline bends: by the axis if p < 1, by the diagonal if p > 2.
    slopes = steps ** (1 / p) if p < 1 else 1 - (1 - steps) ** min(max(p / 2, 1), 3)
    eighth = np.column_stack([np.ones_like(slopes), slopes])
    eighth /= minkowski(eighth, p)[:, None]
    quarter = np.vstack([eighth, eighth[-2:0:-1, ::-1]])
    half = np.vstack([quarter, quarter[:, ::-1] * [-1, 1]])
    return np.vstack([half, -half, half[:1]])
