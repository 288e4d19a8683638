"""The Hessian of the mean loss, ΦᵀRΦ / n, which is where a large fit spends its time.

Every pair of classes a < b adds Φᵀ diag(zₐ z_b) Φ, spread over the weights of a and b. Two classes
are one pair, and z₀z₁ is the familiar z(1 − z). No diagonal matrix is ever built, and the rows go
through in blocks that fit the processor's cache.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.models.batches import batches
from mlcore.models.numerics.linear_algebra import NARROW, exceeds, reduced, thin_product, triangle
from mlcore.models.polynomial import Design
from mlcore.progress import report

FEW = 8  # weights, up to which a Hessian costs little more than any short cut
WIDE = 40  # columns, from which symmetric products beat one general product for all pairs
LARGE = 2_000_000  # multiplications for a Hessian, from which single precision saves time
LARGEST_COPIED = 2**27  # bytes; a larger design is not worth the memory of a second copy
SMALLEST_SINGLE = 1e-12  # Smaller probabilities would underflow in products, which is slow.


class Curvature:
    """The Hessians of one design, at probabilities z that are (classes, samples).

    `quick` has two short cuts. At zero weights R is a constant, so ΦᵀΦ is all it takes. And for a
    large design it works in single precision, for as long as the Hessian is so far from singular
    that this hardly changes a step. The optimum depends on the gradient alone, so it stays exact.
    """

    def __init__(self, design: Design, classes: int) -> None:
        self.design, self.classes = design, classes
        weights = (classes - 1) * design.shape[1]
        self.is_large = weights > FEW and len(design) * weights**2 > LARGE
        self.done = 0.0  # the share of the fit to report while working
        self.single: NDArray[np.float32] | None = None  # the design, while that precision will do

    @cached_property
    def gram(self) -> Matrix:
        """ΦᵀΦ / n."""
        design = self.design[:]
        if self.is_large and design.nbytes <= LARGEST_COPIED:
            self.single = design.astype(np.float32)
            gram = _gram(self.single, self.done)
            if exceeds(gram, 1e-3 * gram.diagonal() + 1e-12):
                return gram
            self.single = None
        return _gram(design, self.done)

    def exact(self, z: Matrix) -> Matrix:
        """The Hessian in double precision."""
        return _hessian(self.design[:], z, self.done)

    def quick(self, z: Matrix) -> Matrix:
        """The Hessian to six digits or so."""
        classes, gram = self.classes, self.gram
        if z[0, 0] == 1 / classes and (z == z[0, 0]).all():
            return _spread(np.array([gram / classes**2] * len(_pairs(classes)[0])), classes)
        if self.single is not None:
            hessian = _hessian(self.single, _rough(z), self.done)
            floor = 1e-3 * hessian.diagonal() + 1e-7 * np.tile(gram.diagonal(), classes - 1)
            if exceeds(hessian, floor):
                return hessian
            self.single = None
        return self.exact(z)

    def scores(self, weights: Matrix) -> NDArray[Any]:
        """WΦᵀ, to the precision of `quick`."""
        design = self.design[:] if self.single is None else self.single
        return thin_product(weights.astype(design.dtype), design.T)

    def product(self, z: Matrix, exact: bool) -> Callable[[Vector], Vector]:
        """v ↦ Hv, which never forms H."""
        design: NDArray[Any] = self.design[:]
        if self.single is not None and not exact:
            design, z = self.single, _rough(z)
        parts = batches(len(design), design.itemsize * (design.shape[1] + 2 * len(z)), 2**21)
        blocks = [(design[rows], _weigher(z[:, rows])) for rows in parts]

        def times(v: Vector) -> Vector:
            report(self.done)
            V = v.reshape(len(z) - 1, -1).astype(design.dtype)
            total = np.zeros(V.shape)
            for block, weigh in blocks:
                total += thin_product(weigh(thin_product(V, block.T)), block)
            return total.ravel() / len(design)

        return times


def hessian_root(
    design: Design, classes: int, r: Callable[[int, int], Vector], done: float
) -> Matrix:
    """A matrix B with BᵀB = ΦᵀRΦ, given the diagonal `r(a, b)` of R for each pair."""
    root = np.empty((0, (classes - 1) * design.shape[1]))
    for a, b, contrast in zip(*_pairs(classes), strict=True):
        root = np.vstack([root, np.kron(contrast, triangle(design, np.sqrt(r(a, b)), done))])
        if len(root) > 3 * root.shape[1]:
            root = reduced(root, done)
    return reduced(root, done) if len(root) > root.shape[1] else root


def _rough(z: Matrix) -> NDArray[Any]:
    rough = z.astype(np.float32)
    return rough if rough.min() > SMALLEST_SINGLE else np.maximum(rough, SMALLEST_SINGLE)


def _weigher(z: NDArray[Any]) -> Callable[[NDArray[Any]], NDArray[Any]]:
    """Multiplies changes in the scores by R."""
    if len(z) == 2:
        return partial(np.multiply, z[0] * z[1])

    def weigh(scores: NDArray[Any]) -> NDArray[Any]:
        centred = np.zeros(z.shape, z.dtype)
        centred[1:] = scores
        for _ in range(2):  # The second pass restores the digits lost where one z is nearly 1.
            centred -= np.einsum("ij,ij->j", z, centred)
        centred *= z
        return centred[1:]

    return weigh


def _gram(design: NDArray[Any], done: float) -> Matrix:
    width = design.shape[1]
    total = np.zeros((width, width))
    for rows in batches(len(design), max(min(width, 256), 32), 2**19):
        report(done)
        total += thin_product(design[rows].T, design[rows])
    return total / len(design)


def _hessian(design: NDArray[Any], z: NDArray[Any], done: float) -> Matrix:
    if len(z) == 2 and design.size < 2**12:
        plain: Matrix = (design.T * (z[0] * z[1])) @ design / len(design)
        return plain
    first, second, _ = _pairs(len(z))
    width = design.shape[1]
    one_by_one = width > WIDE or (len(z) == 2 and width > NARROW)
    sums = np.zeros((len(first), width, width))
    cells_each = min(width, 64) if one_by_one else width * len(first) // 4
    for rows in batches(len(design), max(cells_each, 8)):
        report(done)
        block = design[rows]
        if one_by_one:
            for total, a, b in zip(sums, first, second, strict=True):
                weighted = block.T * np.sqrt(z[a, rows] * z[b, rows])
                total += weighted @ weighted.T  # numpy sees the symmetry, and does half the work.
        else:
            part = z[:, rows]
            r = part[:1] * part[1:] if len(z) == 2 else part[first] * part[second]
            weighted = (r[:, None] * block.T).reshape(-1, len(block))
            sums += thin_product(weighted, block).reshape(sums.shape)
    return _spread(sums / len(design), len(z))


def _spread(products: Matrix, classes: int) -> Matrix:
    """The Hessian of the flattened weights, from the product of each pair."""
    if classes == 2:
        return products.reshape(products.shape[1:])
    contrasts, width = _pairs(classes)[2].T, products.shape[1]
    signs = (contrasts[:, None] * contrasts).reshape(-1, len(products))
    tiles = (signs @ products.reshape(len(products), -1)).reshape(classes - 1, -1, width, width)
    return tiles.transpose(0, 2, 1, 3).reshape(-1, (classes - 1) * width)


@cache
def _pairs(classes: int) -> tuple[Indices, Indices, Matrix]:
    """Each pair of classes, and the row that picks their difference out of W."""
    first, second = np.triu_indices(classes, 1)
    return first, second, (np.eye(classes)[second] - np.eye(classes)[first])[:, 1:]
