"""What keeps a fit to a few seconds. libsvm cannot be interrupted, so its work is set beforehand.

Each limit depends on the size of the data alone, so the same link gives the same model anywhere.
"""

import math
import warnings
from typing import Any

import numpy as np

from mlcore.arrays import Indices, Matrix
from mlcore.errors import InputError

MOST_ROWS = 5_000
KERNEL_WORK = 2_500_000_000  # rows² × inputs
SOLVER_WORK = 300_000_000  # steps × rows × (classes − 1)
FEWEST_STEPS, MOST_STEPS = 6_000, 1_000_000  # for each pair of classes


def mute_warning_of_early_stop() -> None:
    """The page says when a fit has run out of steps."""
    warnings.filterwarnings("ignore", "Solver terminated early")


def most_rows(inputs: int) -> int:
    return min(MOST_ROWS, math.isqrt(KERNEL_WORK // inputs))


def sample(y: Indices, size: int) -> Indices:
    """The first rows of each class, in proportion. No class is left out."""
    depth = np.empty(len(y))
    for label in np.unique(y):
        depth[y == label] = np.linspace(0, 1, (y == label).sum(), endpoint=False)
    return np.sort(np.argsort(depth, kind="stable")[:size])


def most_steps(rows: int, classes: int) -> int:
    return min(max(SOLVER_WORK // (rows * (classes - 1)), FEWEST_STEPS), MOST_STEPS)


def check_scale(X: Matrix, arguments: dict[str, Any], standardised: bool) -> None:
    """libsvm keeps kernel values as float32, and finds distances from squared lengths."""
    with np.errstate(all="ignore"):
        gamma = arguments.get("gamma", 1.0)
        if gamma == "scale":
            gamma = 1 / (X.shape[1] * variance) if (variance := X.var()) else 1.0
        size = gamma * (X**2).sum(axis=1).max()
        radial = arguments["kernel"] == "rbf"
        if size < 1e12 if radial else (size + 1) ** arguments.get("degree", 1) < 1e30:
            return
    ways = {"linear": [], "poly": ["lower the degree or γ"], "rbf": ["lower γ"]}[
        arguments["kernel"]
    ]
    way = ", or ".join(ways if standardised else ["turn on Standardise", *ways])
    raise InputError(
        f"The features' values are too extreme for this kernel. {way[:1].upper()}{way[1:]}."
    )
