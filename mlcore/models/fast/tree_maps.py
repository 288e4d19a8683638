"""Exact maps of scikit-learn's trees, forests and boosted trees, with no walk for each pixel.

A leaf covers a rectangle of pixels. Add its value at two opposite corners and subtract it at the
other two: sums along both axes then give every pixel the total of the leaves that cover it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.pixel_grid import Integers, PixelGrid, clear_winners, top_two
from mlcore.progress import tracked

LARGEST = float(np.finfo(np.float32).max)  # scikit-learn's trees read their inputs as float32.
_ROUNDING = 1e-9  # of the sum of the trees' largest values


class Leaves(NamedTuple):
    """The leaves in view. Nodes are numbered on from one tree to the next."""

    trees: Indices
    nodes: Indices
    boxes: Indices  # [4, leaf]: first column, end column, first row, end row


def leaves_on(trees: Sequence[Any], grid: PixelGrid) -> Leaves:
    """Walk all these `tree_`s at once, a level at a time, cutting rectangles in two."""
    counts = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *counts[:-1]])
    left, right, feature, threshold = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("children_left", "children_right", "feature", "threshold")
    )
    first = np.repeat(roots, counts)
    cut, up = _cuts(feature, threshold, grid)
    height, width = grid.shape

    found = []
    level = np.vstack([np.tile([[0], [width], [0], [height]], len(trees)), roots])
    while level.size:
        is_leaf = left[level[4]] < 0
        found.append(level[:, is_leaf])
        below = level[:, ~is_leaf]
        above, nodes, each = below.copy(), below[4].copy(), np.arange(below.shape[1])
        start = 2 * up[nodes]
        below[start + 1, each] = np.minimum(below[start + 1, each], cut[nodes])
        above[start, each] = np.maximum(above[start, each], cut[nodes])
        below[4], above[4] = first[nodes] + left[nodes], first[nodes] + right[nodes]
        level = np.hstack([below, above])
        level = level[:, (level[0] < level[1]) & (level[2] < level[3])]
    leaves = np.hstack(found)
    return Leaves(np.searchsorted(roots, leaves[4], "right") - 1, leaves[4], leaves[:4])


def _cuts(feature: Indices, threshold: Vector, grid: PixelGrid) -> tuple[Indices, Mask]:
    """For each node, the first pixel that goes right, and whether that counts rows or columns.

    A node on a feature that is not plotted sends all its pixels one way.
    """
    xs, ys, through = (_as_read(values) for values in (grid.xs, grid.ys, grid.through))
    cut = np.where(through[np.maximum(feature, 0)] <= threshold, len(xs), 0)
    across, up = feature == grid.x_axis, feature == grid.y_axis
    cut[across] = xs.searchsorted(threshold[across], "right")
    cut[up] = ys.searchsorted(threshold[up], "right")
    return cut, up


def coarse_grid(trees: Sequence[Any], grid: PixelGrid) -> tuple[PixelGrid, Indices, Indices]:
    """One pixel for each block that no split cuts through, and the blocks' heights and widths."""
    xs, ys = np.array([0, len(grid.xs)]), np.array([0, len(grid.ys)])
    for run in _groups(trees):
        feature = np.concatenate([tree.feature for tree in trees[run]])
        cut, up = _cuts(feature, np.concatenate([tree.threshold for tree in trees[run]]), grid)
        xs, ys = np.union1d(xs, cut[~up]), np.union1d(ys, cut[up])
    return replace(grid, xs=grid.xs[xs[:-1]], ys=grid.ys[ys[:-1]]), np.diff(ys), np.diff(xs)


def _as_read(values: Vector) -> Vector:
    return values.clip(-LARGEST, LARGEST).astype(np.float32).astype(float)


def running_totals(
    trees: Sequence[Any], values: Matrix, grid: PixelGrid, counts: Sequence[int]
) -> Iterator[NDArray[np.float64]]:
    """For each rising count, the [column, y, x] sum of that many trees' [node, column] values."""
    leaves, done = leaves_on(trees, grid), 0
    total = np.zeros((values.shape[1], *grid.shape))
    for count in counts:
        new = (done <= leaves.trees) & (leaves.trees < count)
        total = total + _sum(leaves.boxes[:, new], values[leaves.nodes[new]], grid.shape)
        done = count
        yield total


def _sum(boxes: Indices, values: Matrix, shape: tuple[int, int]) -> NDArray[np.float64]:
    (x0, x1, y0, y1), (height, width) = boxes, (shape[0] + 1, shape[1] + 1)
    corners = np.concatenate([y0 * width + x0, y1 * width + x1, y0 * width + x1, y1 * width + x0])
    totals = np.empty((values.shape[1], height, width))
    for total, value in zip(totals, values.T, strict=True):
        signed = np.concatenate([value, value, -value, -value])
        marks = np.bincount(corners, signed, height * width).reshape(height, width)
        marks.cumsum(axis=1, out=total).cumsum(axis=0, out=total)
    return totals[:, :-1, :-1]


def vote_totals(
    trees: Sequence[Any], grid: PixelGrid, counts: Sequence[int]
) -> Iterator[NDArray[np.float64]]:
    """For each rising count, the [class, y, x] votes of that many of a forest's trees."""
    before: NDArray[np.float64] | float = 0.0
    for run in _groups(trees[: counts[-1]]):
        shares = np.concatenate([tree.value[:, 0] for tree in trees[run]])
        ends = [*(count for count in counts if run.start < count < run.stop), run.stop]
        totals = running_totals(trees[run], shares, grid, [end - run.start for end in ends])
        for end, total in zip(ends, totals, strict=True):
            if end in counts:
                yield before + total
        before = before + total


def _groups(trees: Sequence[Any]) -> Iterator[slice]:
    """All at once, a large forest's nodes would take twice the memory of the forest itself."""
    return tracked(batches(len(trees), max(tree.node_count for tree in trees)))


def boosting_terms(model: Any) -> tuple[list[Any], Matrix, Vector]:
    """A boosted model's trees, round by round; what each node adds to each score; the start."""
    width = model.estimators_.shape[1]
    trees = [each.tree_ for each in model.estimators_.ravel()]
    steps = model.learning_rate * np.concatenate([tree.value[:, 0, 0] for tree in trees])
    column = np.repeat(np.arange(len(trees)) % width, [tree.node_count for tree in trees])
    values = steps[:, None] * (column[:, None] == np.arange(width))
    return trees, values, boosting_start(model)


def boosting_start(model: Any) -> Vector:
    """The scores that give each class its share of the training rows."""
    prior = model.init_.class_prior_
    return np.asarray(logit(prior[1:]) if len(prior) == 2 else np.log(prior) - np.log(prior).mean())


def predict_grid(model: Any, grid: PixelGrid, threshold: float) -> Integers | None:
    if max(np.abs(values).max() for values in (grid.xs, grid.ys, grid.through)) > LARGEST:
        return None  # `predict` refuses these.
    if hasattr(model, "tree_"):
        return _one_tree(model.tree_, grid, threshold)
    if hasattr(model, "init_"):
        usual = model.init is None and model.loss == "log_loss"
        return _boosted(model, grid, threshold) if usual else None
    return _forest([each.tree_ for each in model.estimators_], grid, threshold)


def _boosted(model: Any, grid: PixelGrid, threshold: float) -> Integers:
    trees, values, start = boosting_terms(model)
    grid, heights, widths = coarse_grid(trees, grid)
    (scores,) = running_totals(trees, values, grid, [len(trees)])
    scores += (start - logit(threshold))[:, None, None]
    if len(scores) == 1:
        scores = np.concatenate([np.zeros_like(scores), scores])
    rounding = _ROUNDING * (1 + len(trees) * np.abs(values).max())
    return spread(clear_winners(scores, rounding), heights, widths)


def _forest(trees: Sequence[Any], grid: PixelGrid, threshold: float) -> Integers:
    grid, heights, widths = coarse_grid(trees, grid)
    (votes,) = vote_totals(trees, grid, [len(trees)])
    if threshold != 0.5:
        votes[0] = threshold * len(trees)  # The second class must have more than this.
    elif all(map(_has_pure_leaves, trees)):
        return spread(top_two(votes)[0], heights, widths)  # Whole votes add up exactly.
    return spread(clear_winners(votes, _ROUNDING * (1 + len(trees))), heights, widths)


def _has_pure_leaves(tree: Any) -> bool:
    shares = tree.value[tree.children_left < 0]
    return bool((shares == shares.round()).all())


def winners(shares: Matrix, threshold: float) -> Indices:
    """The class that one tree predicts at each node, from its [node, class] shares."""
    best = shares.argmax(axis=1) if threshold == 0.5 else shares[:, 1].round(12) > threshold
    return np.asarray(best, dtype=np.intp)


def _one_tree(tree: Any, grid: PixelGrid, threshold: float) -> Integers:
    """Fill each leaf's rectangle. One tree has too few nodes a level for numpy to pay."""
    shares = tree.value[:, 0]
    columns = (
        winners(shares, threshold),
        tree.children_left,
        tree.children_right,
        *_cuts(tree.feature, tree.threshold, grid),
    )
    classes, left, right, cuts, up = (column.tolist() for column in columns)
    image = np.empty(grid.shape, np.min_scalar_type(shares.shape[1]))
    waiting = [(0, 0, len(grid.xs), 0, len(grid.ys))]
    for node, x0, x1, y0, y1 in waiting:
        cut, (low, high) = cuts[node], (y0, y1) if up[node] else (x0, x1)
        if left[node] < 0:
            image[y0:y1, x0:x1] = classes[node]
        elif not low < cut < high:
            waiting.append((right[node] if cut <= low else left[node], x0, x1, y0, y1))
        elif up[node]:
            waiting += (left[node], x0, x1, y0, cut), (right[node], x0, x1, cut, y1)
        else:
            waiting += (left[node], x0, cut, y0, y1), (right[node], cut, x1, y0, y1)
    return image


def spread(cells: NDArray[Any], heights: Indices, widths: Indices) -> NDArray[Any]:
    """[..., y, x] values on a `coarse_grid`, at every pixel."""
    return cells.repeat(widths, axis=-1).repeat(heights, axis=-2)
