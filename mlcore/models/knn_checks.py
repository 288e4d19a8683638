"""Checks the settings and the distances of k-nearest neighbours."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from mlcore.arrays import Matrix
from mlcore.errors import InputError, quoted
from mlcore.models.inputs import Rules

RULES: Rules = {
    "p": (
        Real,
        lambda p: float(p) > 0 and p is not True,
        "Give a number above 0, or math.inf for Chebyshev.",
    ),
    "weights": (
        str,
        lambda name: name in ("uniform", "distance"),
        'Choose "uniform" or "distance".',
    ),
    "threshold": (Real, lambda share: 0 <= share <= 1, "Give a share from 0 to 1."),
}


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
