"""Gives Newton's method columns that it can compute with, and maps its results back.

Newton's steps do not depend on the units of the columns, but their rounding errors do. Ordinary
columns are used as they are. Others are centred and scaled. If some are still nearly dependent, the
solver sees uncorrelated mixtures of them, without the directions in which the data does not vary.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf

from mlcore.arrays import Mask, Matrix, Vector
from mlcore.errors import InputError
from mlcore.progress import report

Groups = tuple[tuple[int, ...], ...]

EPSILON = float(np.finfo(np.float64).eps)
DEPENDENT = 1e-11  # A term is dependent if others match it to this share of its spread.
INVOLVED = 1e-6  # A smaller part in a dependence is taken for rounding.
LARGEST_TERM = 1e302


@dataclass(frozen=True, eq=False)
class Units:
    """The solver's design is Φ · `forward`, and Φ is that design · `back`."""

    forward: Matrix
    back: Matrix
    centre: Vector | None = None  # None if Φ is used as it is
    scale: Vector | None = None
    mix: Matrix | None = None
    collinear: Groups = ()

    @classmethod
    def as_given(cls, terms: int) -> "Units":
        same = np.eye(terms)
        return cls(same, same)

    def applied(self, design: Matrix) -> Matrix:
        """Φ · `forward`, in an order that keeps its digits."""
        if self.centre is not None and self.scale is not None:
            design = (design - self.centre) / self.scale
        return design if self.mix is None else design @ self.mix


def is_ordinary(gram: Matrix, l2: float) -> bool:
    """Can the columns be used as they are? `gram` is ΦᵀΦ / n."""
    squares = gram.diagonal()
    return bool(l2 < 1e6 and squares.max() < 1e12 and exceeds(gram, 1e-4 * squares + 1e-12))


def condition(design: Matrix, l2: float) -> tuple[Units, Matrix]:
    """Better units, and the design in them, which is written over `design`."""
    centre, scale = _standardise(design)
    offset, penalty = centre / scale, np.sqrt(l2) / scale
    if not np.isfinite(penalty + 1 / scale).all():
        raise out_of_range("small")
    gram, mix, groups = design.T @ design / len(design), None, Groups()
    forward = back = np.eye(len(gram))
    if penalty.max() > 1e6 or not exceeds(gram, 1e-6 * gram.diagonal() + (1e-12 * offset) ** 2):
        mix, back, groups = _decorrelate(design, offset[1:], penalty[1:])
        for rows, block in row_blocks(design, done=0.0):
            design[rows, : mix.shape[1]] = (mix.T @ block.T).T
        forward, design = mix, design[:, : mix.shape[1]]
    forward = forward / scale[:, None]
    forward[0] -= centre @ forward
    back = back * scale + np.outer(back[:, 0], centre)
    return Units(forward, back, centre, scale, mix, groups), design


def out_of_range(how: str) -> InputError:
    """The refusal for terms, or the weights that they need, that no float can hold."""
    return InputError(
        f"Some values, or their powers, are too {how} to compute with. "
        "Standardise the features, or lower the degree."
    )


def _standardise(design: Matrix) -> tuple[Vector, Vector]:
    """Centre and scale every column but the ones, in place. Return the centres and scales."""
    sample = np.sort(design[:: len(design) // 64 + 1], axis=0)
    centre = np.append(0.0, sample[len(sample) // 2, 1:])  # A median: no outlier drags it away.
    design -= centre
    reach = np.maximum(design.max(axis=0), -design.min(axis=0))
    if not (reach + np.abs(centre)).max() < LARGEST_TERM:
        raise out_of_range("large")
    # Dividing by a power of two rounds nothing.
    scale = np.ldexp(1.0, np.frexp(np.where(reach > 0, reach, centre))[1] - 1)
    design /= scale
    return centre, scale


def _decorrelate(design: Matrix, offset: Vector, penalty: Vector) -> tuple[Matrix, Matrix, Groups]:
    """The mixtures to use, the way back from them, and the groups of dependent terms."""
    factor = triangle(design, np.full(len(design), len(design) ** -0.5), done=0.0)
    mean, root = factor[0, 1:] / factor[0, 0], factor[1:, 1:]  # rootᵀroot is the covariance.
    spread = np.linalg.norm(root, axis=0)
    # Measured in `noise`, a direction that varies by less than 1 does not vary at all.
    noise = DEPENDENT * spread + 8 * EPSILON * np.abs(offset + mean)
    varies = spread > noise
    root, noise = root[:, varies], noise[varies]
    sizes, directions = singular_values(root / noise)
    groups = _dependent_groups(
        directions[(sizes > 1).sum() :], (offset + mean)[varies] / noise, varies
    )
    if penalty.any():  # It curves the objective even where the data does not.
        noise = noise + DEPENDENT * penalty[varies]
        stacked = np.vstack([root, np.diag(penalty[varies])])
        sizes, directions = singular_values(stacked / noise)
    rank = (sizes > 1).sum()
    mix, unmix = np.zeros((design.shape[1], rank + 1)), np.zeros((rank + 1, design.shape[1]))
    mix[1:][varies, 1:] = (directions[:rank] / sizes[:rank, None] / noise).T
    mix[0] = np.append(1.0, -mean @ mix[1:, 1:])
    unmix[1:, 1:][:, varies] = directions[:rank] * sizes[:rank, None] * noise
    unmix[0] = np.append(1.0, mean)
    return mix, unmix, groups


def _dependent_groups(null: Matrix, means: Vector, varies: Mask) -> Groups:
    """The groups as indices of weights, so that 0 is the intercept.

    A term that does not vary makes a group with the intercept. The rows of `null` are orthonormal
    mixtures of the other terms that come out constant, and `means` are those terms' means, in
    units of their rounding noise. A group takes in the intercept unless its constant is 0.
    """
    groups: list[tuple[int, ...]] = [(0, int(term) + 1) for term in np.flatnonzero(~varies)]
    indices = np.flatnonzero(varies) + 1
    projection = null.T @ null  # Unlike the rows of `null`, this never mixes two groups.
    part = np.sqrt(projection.diagonal())
    left = part > INVOLVED
    linked = (np.abs(projection) > INVOLVED * np.outer(part, part)) & left
    while left.any():
        group = linked[left.argmax()]
        while ((grown := linked[group].any(axis=0)) != group).any():
            group = grown
        left &= ~group
        constant = np.linalg.norm(projection[np.ix_(group, group)] @ means[group])
        intercept = [0] if constant > 100 + 1e-10 * np.linalg.norm(means[group]) else []
        groups.append((*intercept, *indices[group].tolist()))
    return tuple(sorted(groups))


def row_blocks(design: Matrix, done: float) -> Iterator[tuple[slice, Matrix]]:
    """A design in runs of rows that fit the processor's cache, reporting `done` before each."""
    step = min(max(2**18 // design.shape[1], 2048), 16384)
    for start in range(0, len(design), step):
        report(done)
        rows = slice(start, start + step)
        yield rows, design[rows]


def exceeds(matrix: Matrix, floor: Vector) -> bool:
    """Is this symmetric matrix still positive definite with `floor` taken off its diagonal?"""
    factor, failed = dpotrf(matrix - np.diag(floor))
    return not failed and bool(np.isfinite(factor.trace()))


def cholesky_solve(H: Matrix, g: Vector) -> tuple[Matrix, Vector] | None:
    """U with UᵀU = H, and H⁻¹g. None if H is nearly singular."""
    L, step, failed = dposv(H, g, lower=True)  # For a large H, the lower half is the quicker.
    U = L.T
    pivots = zip(U.diagonal().tolist(), H.diagonal().tolist(), strict=True)
    return None if failed or not all(u * u > 1e-9 * h + 1e-200 for u, h in pivots) else (U, step)


def triangle(design: Matrix, factors: Vector, done: float) -> Matrix:
    """The triangle of the QR decomposition of the rows, each multiplied by its factor."""
    result: Matrix = np.empty((0, design.shape[1]))
    for rows, block in row_blocks(design, done):
        scaled = (block * factors[rows, None])[factors[rows] != 0]
        result = reduced(np.vstack([result, scaled]))
    return result


def singular_values(rows: Matrix) -> tuple[Vector, Matrix]:
    """The singular values, largest first, and a full set of right singular vectors as rows."""
    return np.linalg.svd(reduced(rows) if len(rows) > rows.shape[1] else rows)[1:]


def reduced(rows: Matrix) -> Matrix:
    """A triangle T with TᵀT = rowsᵀrows."""
    return np.asarray(np.linalg.qr(rows, mode="r"))
