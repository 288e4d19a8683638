"""Seeded patterns in the plane. They fill about the square from −3.5 to 3.5.

The scene holds each setting to its range.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from string import ascii_lowercase

import numpy as np
from numpy.random import RandomState

from mlcore.arrays import Indices, Mask, Matrix
from mlcore.data import shapes
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream

MAX_NOISE = 0.5
MAX_GENERATED_CLASSES = 10
DECIMALS = 3  # Points travel in links.
SMALLEST_SIDE = 0.1
GOLDEN_RATIO = (1 + 5**0.5) / 2

Line = tuple[float, float, float]


@dataclass(frozen=True)
class Generator:
    """A pattern on offer. The random line has no `shape`: its noise flips labels instead."""

    title: str
    noise_means: str
    shape: Callable[[float, int, int], shapes.Shape] | None = None
    multiclass: bool = False
    seeded: bool = False  # The seed changes its shape, and not only its points.
    deviation: float = 1.5  # About that of its x and y.


GENERATORS = {
    "line": Generator("Random line", "the share of labels that are flipped", deviation=1.0),
    "blobs": Generator(
        "Blobs", "how widely each blob spreads", shapes.blobs, multiclass=True, seeded=True
    ),
    "spreads": Generator(
        "Unequal spreads", "how widely both classes spread", shapes.spreads, deviation=1.1
    ),
    "moons": Generator("Moons", "how far points scatter around their moon", shapes.moons),
    "circles": Generator("Circles", "how far points scatter around their circle", shapes.circles),
    "xor": Generator("XOR", "how far points scatter around their corner", shapes.xor),
    "spirals": Generator(
        "Spirals", "how far points scatter around their arm", shapes.spirals, multiclass=True
    ),
}


@lru_cache(maxsize=256)  # At most 120 KB each.
def generate(
    name: str, n: int, noise: float, seed: int, classes: int = 2, balance: float = 1.0
) -> Samples:
    """`n` points of a pattern. More noise moves or flips the same points, and draws no others."""
    points, chance = stream(seed, Use.POINTS), stream(seed, Use.NOISE)
    if shape := GENERATORS[name].shape:
        return _scattered(shape(noise, seed, classes), n, balance, points, chance)
    line = true_line(seed)
    while True:
        X = points.standard_normal((n, 2)).round(DECIMALS)
        if np.bincount(sides(line, X), minlength=2).min() / n >= SMALLEST_SIDE:
            return _flipped(line, _crossed(line, X, balance), noise, chance)


def fresh(
    name: str, n: int, noise: float, seed: int, classes: int, draw: int = 0, balance: float = 1.0
) -> Samples:
    """`n` new points from the process behind `generate`, with the same line or centres."""
    streams = stream(seed, Use.FRESH_POINTS, draw), stream(seed, Use.FRESH_NOISE, draw)
    return from_streams(name, n, noise, seed, classes, *streams, balance)


def from_streams(
    name: str,
    n: int,
    noise: float,
    seed: int,
    classes: int,
    points: RandomState,
    chance: RandomState,
    balance: float = 1.0,
) -> Samples:
    """Like `fresh`, from the given streams. The seed sets only the line or the centres."""
    if shape := GENERATORS[name].shape:
        return _scattered(shape(noise, seed, classes), n, balance, points, chance)
    line, X = true_line(seed), points.standard_normal((n, 2)).round(DECIMALS)
    return _flipped(line, _crossed(line, X, balance), noise, chance)


@lru_cache(maxsize=512)
def true_line(seed: int) -> Line:
    """The a, b and c of ax + by + c = 0, from U(−1, 1). Class "b" is where that sum is positive.

    A line is drawn again if a side would get under 10% of all standard normal points. If a side
    then gets under 10% of those at hand, `generate` redraws them, so every `n` has one line.
    """
    draws = stream(seed, Use.SHAPE)
    while True:
        a, b, c = draws.uniform(-1, 1, 3).tolist()
        if NormalDist().cdf(-abs(c) / math.hypot(a, b)) >= SMALLEST_SIDE:
            return a, b, c


def sides(line: Line, X: Matrix) -> Indices:
    """0 for each point on the side of class a, and 1 for the rest."""
    a, b, c = line
    return (a * X[:, 0] + b * X[:, 1] + c > 0).astype(np.intp)


def first_side(line: Line) -> float:
    """The share of standard normal points that lie on the side of class a."""
    a, b, c = line
    return NormalDist().cdf(-c / math.hypot(a, b))


def _kept_points(ranks: Indices, share: float) -> Mask:
    """That share of a class's points, evenly spaced. A smaller share keeps a subset of them."""
    return ranks * GOLDEN_RATIO % 1 < share


def _scattered(
    shape: shapes.Shape, n: int, balance: float, points: RandomState, chance: RandomState
) -> Samples:
    ranks, y = np.divmod(np.arange(n), shape.classes)
    y[~_kept_points(ranks, shape.classes / (balance + shape.classes - 1))] = 0
    X = shape.place(y, *points.random_sample((n, 2)).T)
    X += shape.deviations(y) * chance.standard_normal((n, 2))
    return Samples(X.round(DECIMALS), y, tuple(ascii_lowercase[: shape.classes]))


def _crossed(line: Line, X: Matrix, balance: float) -> Matrix:
    """Move points over the line, until the odds of a's side are `balance` times what they were.

    Each goes straight across, to the same quantile of the distance from the line.
    """
    if balance == 1:
        return X
    from scipy.special import ndtr, ndtri

    first, across = first_side(line), np.array(line[:2]) / math.hypot(*line[:2])
    rows = np.flatnonzero(sides(line, X))
    rows = rows[~_kept_points(np.arange(len(rows)), 1 / (balance * first + 1 - first))]
    start, X = X[rows] @ across, X.copy()
    X[rows] += np.outer(ndtri(ndtr(-start) / (1 - first) * first) - start, across)
    return X.round(DECIMALS)


def _flipped(line: Line, X: Matrix, noise: float, chance: RandomState) -> Samples:
    y = sides(line, X)
    draws, count = chance.random_sample(len(y)), round(noise * len(y))
    lowest = np.flatnonzero(draws <= np.partition(draws, count)[count])  # Only these need sorting.
    y[lowest[np.argsort(draws[lowest], kind="stable")[:count]]] ^= 1
    return Samples(X, y, ("a", "b"))
