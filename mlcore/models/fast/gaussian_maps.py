"""Exact maps of scikit-learn's GaussianNB, LDA and QDA, with few pixels worked out.

On the plot each class's score is a quadratic, c₀ + c₁x + c₂y + c₃xy + c₄x² + c₅y², and so is the
lead of one class over another. Within a tile of width w and height h, a quadratic is at most
(|c₄|w² + |c₅|h²) / 4 below its least value at the corners. So a class that leads by more at all
four corners wins the whole tile. Only the other tiles, along the boundaries, go pixel by pixel.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from mlcore.arrays import Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.pixel_grid import UNSURE, Integers, PixelGrid, clear_winners

TILE = 8  # pixels a side
_ROUNDING = 2.0**-46  # for each feature, of the size of the terms in a score


@np.errstate(all="ignore")
def predict_grid(model: Any, grid: PixelGrid, threshold: float) -> Integers | None:
    means = model.theta_ if hasattr(model, "theta_") else model.means_
    if not isinstance(means, np.ndarray) or means.dtype != np.float64:
        return None
    xs, ys = grid.xs - grid.xs[0], grid.ys - grid.ys[0]
    corner = grid.points(np.array([0]), np.array([0]))[0]
    steps = np.array([np.arange(len(corner)) == axis for axis in (grid.x_axis, grid.y_axis)], float)
    reach = np.array([np.abs(xs).max(), np.abs(ys).max()]) @ steps
    scores = _linear if hasattr(model, "coef_") else _quadratic
    terms, size = scores(model, corner, steps, reach)
    if not size < 1e300:  # Such as from a prior or a variance of 0.
        return None
    terms[1, 0] -= logit(threshold)
    return _winners(terms, xs, ys, 1e-9 + _ROUNDING * (len(corner) + 16) * size)


def _linear(model: Any, corner: Vector, steps: Matrix, reach: Vector) -> tuple[Matrix, float]:
    """[class, term] coefficients about the corner, and a bound on all that is added up."""
    weights, intercepts = model.coef_, model.intercept_
    terms = np.zeros((len(model.classes_), 6))  # Of two classes, only the second has a score.
    terms[-len(weights) :, :3] = np.column_stack([weights @ corner + intercepts, weights @ steps.T])
    return terms, (np.abs(weights) @ (np.abs(corner) + reach) + np.abs(intercepts)).max()


def _quadratic(model: Any, corner: Vector, steps: Matrix, reach: Vector) -> tuple[Matrix, float]:
    """The same for log prior − ½ log det Σ − ½ |o + ax + by|², in each class's own deviations."""
    naive = hasattr(model, "theta_")
    means, priors = (model.theta_, model.class_prior_) if naive else (model.means_, model.priors_)
    transform = np.multiply if naive else np.matmul
    terms, sizes = [], []
    for k, variances in enumerate(model.var_ if naive else model.scalings_):
        whitening = (1 if naive else model.rotations_[k]) / np.sqrt(variances)
        o, a, b = transform(np.vstack([corner - means[k], steps]), whitening)
        logs = np.append(-0.5 * np.log(variances), np.log(priors[k]))
        terms.append([logs.sum() - o @ o / 2, -o @ a, -o @ b, -a @ b, -a @ a / 2, -b @ b / 2])
        longest = transform(np.abs(corner - means[k]) + reach, np.abs(whitening))
        sizes.append(longest @ longest + np.abs(logs).sum())
    return np.array(terms), np.max(sizes)


def _winners(terms: Matrix, xs: Vector, ys: Vector, rounding: float) -> Integers:
    (x_tiles, x_edges), (y_tiles, y_edges) = _tiles(xs), _tiles(ys)
    spans = np.array([np.diff(edges).max() for edges in (x_edges, y_edges)])
    bend = np.ptp(terms[:, 4:], axis=0) @ spans**2 / 4
    at = clear_winners(_scores(terms, x_edges, y_edges[:, None]), bend + 2 * rounding)
    tiles = at[:-1, :-1]
    same = (tiles == at[1:, :-1]) & (tiles == at[:-1, 1:]) & (tiles == at[1:, 1:])
    image = tiles.repeat(TILE, axis=1).repeat(TILE, axis=0)
    by_tile = image.reshape(len(y_tiles), TILE, len(x_tiles), TILE)
    mixed = np.argwhere(~same | (tiles == UNSURE))
    for run in batches(len(mixed), len(terms) * TILE**2, 2**17):
        rows, columns = mixed[run].T
        scores = _scores(terms, x_tiles[columns].T, y_tiles[rows].T[:, None])
        by_tile[rows, :, columns] = clear_winners(scores, rounding).transpose(2, 0, 1)
    return image[: len(ys), : len(xs)]


def _tiles(values: Vector) -> tuple[Matrix, Vector]:
    """[tile, pixel] values, with the last repeated to fill its tile, and the tiles' edges."""
    count = math.ceil(len(values) / TILE)
    padded = values.take(np.arange(count * TILE + 1), mode="clip")
    return padded[:-1].reshape(count, TILE), padded[::TILE]


def _scores(terms: Matrix, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    """[class, ...] at points whose x and y broadcast together."""
    powers = np.array(np.broadcast_arrays(1.0, x, y, x * y, x * x, y * y))
    return np.tensordot(terms, powers, 1)
