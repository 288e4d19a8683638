"""Finds a feature that gives the label away: one that alone predicts it almost perfectly.

A rule on one column is judged by the share that it avoids of the mistakes of always guessing the
most common class. No rule can do well by remembering rows, so an id does not count.
"""

import numpy as np

from mlcore.arrays import Indices, Vector
from mlcore.data.copies import Copies
from mlcore.data.samples import Samples
from mlcore.limits import MAX_CLASSES

FEWEST_ROWS = 30
FEWEST_MISTAKES = 10  # of the guess. With fewer, a column can avoid them all by luck.
# Real measurements come close: iris's petal width avoids 94%. Real missing values never do.
BY_GAPS, BY_LEVELS, BY_RANGES = 0.85, 0.95, 0.97


def leak_kind(samples: Samples, column: int) -> str:
    """How the column gives the label away: by its "gaps", by its "values", or "" if it does not."""
    return samples.memo(f"reveals {column}", (), lambda: _how(samples, column))


def _how(samples: Samples, column: int) -> str:
    rows = samples.memo("originals", (), lambda: _originals(samples))
    x, y, gaps = samples.X[rows, column], samples.y[rows], samples.gaps[rows, column]
    guess = len(y) - np.bincount(y).max(initial=0)
    if len(y) < FEWEST_ROWS or guess < max(FEWEST_MISTAKES, 3 * len(np.unique(y))):
        return ""
    if _level_mistakes(_counts(gaps.astype(np.float64), y)) <= (1 - BY_GAPS) * guess:
        return "gaps"
    counts = _counts(x, y)
    is_category = bool(samples.columns[column].levels)
    if is_category or len(counts) <= MAX_CLASSES // 2:
        return "values" if _level_mistakes(counts) <= (1 - BY_LEVELS) * guess else ""
    known = len(counts) - int(gaps.any())
    mistakes = _range_mistakes(counts[:known]) + _level_mistakes(counts[known:])
    return "values" if mistakes <= (1 - BY_RANGES) * guess else ""


def _originals(samples: Samples) -> Indices:
    """One of each set of copies."""
    copies = Copies.of(samples)
    return copies.one_of_each(copies.order)


def _counts(x: Vector, y: Indices) -> Indices:
    """How many rows have each value (down, in order, with NaN last) and each class (across)."""
    values, codes = np.unique(x, return_inverse=True)
    classes = y.max() + 1
    return np.bincount(codes * classes + y, minlength=len(values) * classes).reshape(-1, classes)


def _level_mistakes(counts: Indices) -> int:
    """Each row is given the most common class of the other rows with its value. A tie is wrong."""
    ranked = np.sort(counts, axis=1)
    most, next_most = ranked[:, -1], ranked[:, -2]
    return int(counts.sum() - most[most - 1 > next_most].sum())


def _range_mistakes(counts: Indices) -> int:
    """Each class is given one range of the values, in the order of the classes' medians."""
    below = np.vstack([np.zeros_like(counts[0]), counts.cumsum(axis=0)])
    right = np.zeros(len(below), dtype=np.intp)  # The most rows under each cut that can be right.
    for slot in np.argsort((2 * below < below[-1]).sum(axis=0), kind="stable"):
        right = np.maximum.accumulate(right - below[:, slot]) + below[:, slot]
    return int(counts.sum() - right[-1])
