"""The float arithmetic that the shortcuts share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.arrays import Matrix

Floats = NDArray[np.floating[Any]]
Precision = type[np.floating[Any]]

TINY = 1e-310  # Floats below this have too few digits to tell a tie, so no shortcut trusts them.


def widest_tie(tie: float, samples: int) -> float:
    """The largest ratio of two tied distances, with room for rounding. Ties can form a chain."""
    return 1 + 2 * tie * (samples + 1)


def raise_to(values: Floats, p: float) -> Floats:
    """Raise `values` to the power `p` in place. Multiplying is much quicker, where it will do."""
    if p == 2:
        values *= values
    elif p == 3:
        values *= values * values
    elif p > 3 and p % 2 == 0 and p <= 100:
        raise_to(raise_to(values, p / 2), 2)
    elif p > 3 and p % 2 == 1 and p <= 100:
        values *= raise_to(values.copy(), p - 1)
    elif p != 1:
        values **= p
    return values


def gaps_between(a: ArrayLike, b: ArrayLike) -> Matrix:
    """|a − b|, which is infinite where the difference is too large for a float."""
    with np.errstate(over="ignore"):
        gaps: Matrix = np.subtract(a, b, dtype=np.float64)
    return np.abs(gaps, out=gaps)


def as_bits(powers: Floats) -> NDArray[np.signedinteger[Any]]:
    """Floats from 0 up are in the same order as their bits, and integers are sorted sooner."""
    return powers.view(f"i{powers.itemsize}")
