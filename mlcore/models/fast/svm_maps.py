"""Exact maps of scikit-learn's SVC, with no kernel value for each pixel.

On a grid, a pair's score is a product of two thin matrices, [y, term] and [term, x].

RBF: exp(−γ(Δx² + Δy²)) = exp(−γΔy²) · exp(−γΔx²), so each support vector is one term. Where there
are many, their bell curves in x are interpolated from a few nodes, and each node is one term.
Linear and polynomial: the score is a polynomial in x and in y, so degree + 1 nodes a side fix it.

The error of both is bounded, and a pixel whose class it could change is left to `predict`.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander

from mlcore.arrays import Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.fast.svm_rows import FLOOR, rounding_of, scores_of
from mlcore.models.pixel_grid import UNSURE, Integers, PixelGrid
from mlcore.models.svm_scores import EPSILON, KERNELS, Machine, Pair

_MOST_CLASSES = 128  # A class and its votes then share two bytes.
_LARGEST_SIDE_TERMS = 1 << 23  # Of a matrix with a row for each support vector. It bounds memory.


class Product(NamedTuple):
    """A pair's score is `up @ across + constant`, to within `error`."""

    up: Matrix
    across: Matrix
    constant: float
    error: float


def predict_grid(svc: Any, grid: PixelGrid, threshold: float) -> Integers | None:
    if threshold != 0.5 or svc.kernel not in KERNELS or len(svc.classes_) > _MOST_CLASSES:
        return None
    if not isinstance(svc.support_vectors_, np.ndarray) or not len(svc.support_vectors_):
        return None  # It was fitted on a sparse matrix, or for no steps.
    if svc.break_ties:
        return None
    machine = Machine(svc)
    side = max(_LARGEST_SIDE_TERMS // len(machine.vectors), 1)
    blocks = [
        [
            _winners(machine, PixelGrid(xs, ys, grid.x_axis, grid.y_axis, grid.through))
            for xs in np.split(grid.xs, range(side, len(grid.xs), side))
        ]
        for ys in np.split(grid.ys, range(side, len(grid.ys), side))
    ]
    return np.block(blocks)


def _winners(machine: Machine, grid: PixelGrid) -> Integers:
    """A pair votes only where its score is clear, so a missing vote marks a pixel in doubt."""
    votes = np.zeros((machine.classes, *grid.shape), np.uint8)
    strips = batches(*grid.shape, 1 << 15)
    with np.errstate(all="ignore"):
        for pair, product in zip(machine.pairs, products(machine, grid), strict=True):
            low, high = -product.constant - product.error, -product.constant + product.error
            for rows in strips:
                sums = product.up[rows] @ product.across
                votes[pair.first, rows] += (sums < low).view(np.uint8)
                votes[pair.second, rows] += (sums > high).view(np.uint8)
    # Votes in the high byte and the class, reversed, in the low: the greatest is the first winner.
    best, cast = np.zeros(grid.shape, np.int16), np.zeros(grid.shape, np.int16)
    for index, count in enumerate(votes):
        cast += count
        np.maximum(best, count * np.int16(256) + np.int16(255 - index), out=best)
    winners: Integers = (~best).astype(np.int8)
    np.putmask(winners, cast != len(machine.pairs), UNSURE)
    return winners


def pair_scores(machine: Machine, grid: PixelGrid, place: int) -> Matrix:
    """[y, x] scores of the pair at this place in `pairs`."""
    with np.errstate(all="ignore"):
        product = next(products(machine, grid, slice(place, place + 1)))
        return product.up @ product.across + product.constant


def products(machine: Machine, grid: PixelGrid, which: slice = slice(None)) -> Iterator[Product]:
    """One pair at a time, so that many classes take no more memory."""
    if machine.radial:
        return _radial(machine, grid, machine.pairs[which])
    return _polynomial(machine, grid, which)


def _radial(machine: Machine, grid: PixelGrid, pairs: list[Pair]) -> Iterator[Product]:
    vectors, gamma = machine.vectors, machine.gamma

    def bells(axis: int | None, places: Vector) -> Matrix:
        """[vector, place]."""
        if axis is None:
            return np.ones((len(vectors), len(places)))
        exponent = vectors[:, axis, None] - places
        exponent *= exponent
        exponent *= -gamma
        return np.exp(np.maximum(exponent, FLOOR, out=exponent), out=exponent)

    plotted = [axis for axis in (grid.x_axis, grid.y_axis) if axis is not None]
    gaps = np.delete(vectors - grid.through, plotted, axis=1)
    heights = np.exp(np.maximum(-gamma * (gaps**2).sum(axis=1), FLOOR / 3))  # off the plane
    across, up = bells(grid.x_axis, grid.xs), bells(grid.y_axis, grid.ys)
    rounding = 4 * EPSILON * (sum(vectors.shape) + 8)

    count = 8 + 5 * math.sqrt(gamma) * np.ptp(grid.xs)  # So many nodes give about ten digits.
    most = 1.5 * count if count < len(grid.xs) / 2 else math.inf  # terms, without interpolation
    if any(len(pair.vectors) > most for pair in pairs):
        nodes, spread = _interpolation(grid.xs, int(count))
        at_nodes = bells(grid.x_axis, nodes)
        misses = np.abs(at_nodes @ spread - across).max(axis=1) + 8 * rounding
    for pair in pairs:
        own, weights = pair.vectors, pair.weights * heights[pair.vectors]
        error = rounding * (np.abs(pair.weights).sum() + abs(pair.intercept))
        if len(own) > most:
            error += np.abs(weights) @ misses[own]
            terms = up[own].T @ (weights[:, None] * at_nodes[own])
            yield Product(terms, spread, pair.intercept, error)
        else:
            yield Product(up[own].T * weights, across[own], pair.intercept, error)


def _polynomial(machine: Machine, grid: PixelGrid, which: slice) -> Iterator[Product]:
    count = max(machine.degree, 1) + 1
    (xs, across), (ys, up) = (_interpolation(places, count) for places in (grid.xs, grid.ys))
    nodes = PixelGrid(xs, ys, grid.x_axis, grid.y_axis, grid.through)
    points = nodes.points(*np.divmod(np.arange(nodes.size), len(xs)))
    growth = np.abs(across).sum(axis=0).max() * np.abs(up).sum(axis=0).max()
    errors = 4 * count * growth * rounding_of(machine, points).max(axis=1)
    for scores, error in zip(scores_of(machine, points)[which], errors[which], strict=True):
        yield Product(up.T @ scores.reshape(nodes.shape), across, 0.0, error)


def _interpolation(places: Vector, count: int) -> tuple[Vector, Matrix]:
    """Chebyshev nodes, and the [node, place] weights that give a polynomial from its values."""
    middle, half = places[0] / 2 + places[-1] / 2, places[-1] / 2 - places[0] / 2
    if len(places) <= count or not half:
        return places, np.eye(len(places))
    nodes = chebpts2(count)
    at_nodes, at_places = (chebvander(t, count - 1) for t in (nodes, (places - middle) / half))
    return middle + half * nodes, np.linalg.inv(at_nodes.T) @ at_places.T
