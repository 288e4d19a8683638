"""Which two columns of a table make the best first picture of its classes.

Each pair's plot is cut into a grid, and scored by how well the other rows in a cell predict a row's
class. That finds rings and XOR patterns as well as slopes, and treats numbers and categories alike.
"""

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.copies import Copies
from mlcore.data.encoding import medians
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream
from mlcore.data.splits import shuffled

ENOUGH_ROWS = 5_000
WORK = 5_000_000  # rows × pairs
GRIDS = (2, 3, 5, 8)  # cells a side, along a column of numbers
PRIOR_ROWS = 2  # Each cell is given this many more rows, with the classes in their usual shares.
NEAR_COPY = 0.9  # a correlation within the classes


def best_axes(samples: Samples) -> tuple[int, int]:
    """The best pair on any grid. Near copies and constants come last. A category goes across."""
    if len(samples.columns) == 1:
        return 0, 0
    across, up = np.triu_indices(len(samples.columns), 1)
    rows = _some_rows(samples, min(ENOUGH_ROWS, max(WORK // len(across), 500)))
    X, y = samples.X[rows], np.unique(samples.y[rows], return_inverse=True)[1]
    X = np.where(np.isnan(X), medians(samples.X, rows, range(X.shape[1])), X)  # as they are drawn
    is_category = np.array([bool(column.levels) for column in samples.columns])
    levels = np.where(is_category, X, 0).astype(np.intp)
    for place in np.flatnonzero(is_category):  # Lined up by their classes, renamed levels agree.
        codes = levels[:, place]
        X[:, place] = np.bincount(codes, y)[codes] / np.bincount(codes)[codes]
    ranks = np.column_stack([_ranks(values) for values in X.T])

    grids = (np.where(is_category, levels, (ranks * side).astype(np.intp)) for side in GRIDS)
    scores = np.max([_pair_scores(cells, y) for cells in grids], axis=0)
    copies = np.abs(_correlations(ranks, y)[across, up]) > NEAR_COPY
    constant = (np.ptp(ranks, axis=0) + np.ptp(levels, axis=0) == 0).astype(np.intp)
    best = np.lexsort((-scores.round(6), copies, constant[across] + constant[up]))[0]
    first, second = int(across[best]), int(up[best])
    return (second, first) if is_category[second] > is_category[first] else (first, second)


def _some_rows(samples: Samples, count: int) -> Indices:
    """Up to `count` rows, with every class represented, and no copies to predict each other."""
    rows = stream(0, Use.SHUFFLES).permutation(shuffled(samples, 0))
    rows = Copies.of(samples).one_of_each(rows)
    if len(rows) <= count:
        return rows
    slots = np.unique(y := samples.y[rows])
    return np.concatenate([rows[y == slot][: count // len(slots)] for slot in slots])


def _ranks(values: Vector) -> Vector:
    """From 0 to 1. Equal values share the middle of their places."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[codes] / len(values))


def _pair_scores(cells: Indices, y: Indices) -> Vector:
    """Each pair's Σ ln p(a row's class | the other rows in its cell), in `triu_indices` order."""
    prior = PRIOR_ROWS * np.bincount(y)[:, None, None] / len(y)
    sizes, scores = cells.max(axis=0) + 1, []
    for first in range(len(sizes) - 1):
        # This column's grids with all the later ones are counted at once, side by side.
        later = sizes[first + 1 :]
        starts, shape = later.cumsum() - later, (len(prior), sizes[first], later.sum())
        places = ((y * shape[1] + cells[:, first]) * shape[2])[:, None] + cells[:, first + 1 :]
        counts = np.bincount((places + starts).ravel(), minlength=np.prod(shape)).reshape(shape)
        others = np.maximum(counts.sum(axis=0) - 1, 0)
        p = (np.maximum(counts - 1, 0) + prior) / (others + PRIOR_ROWS)
        scores.append(np.add.reduceat((counts * np.log(p)).sum(axis=(0, 1)), starts))
    return np.concatenate(scores)


def _correlations(ranks: Matrix, y: Indices) -> Matrix:
    """Within the classes, since any two informative columns are correlated across them."""
    within = ranks - 0.5
    for slot in np.unique(y):  # A little is left, for a column that is constant in each class.
        within[y == slot] -= 0.95 * within[y == slot].mean(axis=0)
    within /= np.maximum(np.linalg.norm(within, axis=0), 1e-9)
    return within.T @ within
