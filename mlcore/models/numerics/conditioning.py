"""Gives Newton's method columns that it can compute with, and maps its results back.

Newton's steps do not depend on the units of the columns, but their rounding errors do. Ordinary
columns are used as they are. Others are centred and scaled. If some are still nearly dependent, the
solver sees uncorrelated mixtures of them, without the directions in which the data does not vary.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.errors import InputError
from mlcore.models.batches import batches
from mlcore.models.loss import EPSILON
from mlcore.models.numerics.collinearity import Groups, dependent_groups
from mlcore.models.numerics.curvature import Curvature
from mlcore.models.numerics.linear_algebra import exceeds, singular, triangle
from mlcore.progress import report

DEPENDENT = 1e-11  # A term is dependent if others match it to this share of its spread.
LARGEST_TERM = 1e302


@dataclass(frozen=True, eq=False)
class Conditioning:
    """The solver's design is Φ · `forward`, and Φ is that design · `back`. None changes nothing."""

    forward: Matrix | None = None
    back: Matrix | None = None
    collinear: Groups = ()

    def weights_to_user(self, weights: Matrix) -> Matrix:
        """The weights on the user's terms that give the same scores."""
        return weights if self.forward is None else weights @ self.forward.T

    def weights_from_user(self, weights: Matrix) -> Matrix:
        """The solver's weights that give the same scores."""
        return weights if self.back is None else weights @ self.back.T

    def gradient_to_user(self, gradient: Matrix) -> Matrix:
        """The gradient by the weights on the user's terms."""
        return gradient if self.back is None else gradient @ self.back


def condition(given: Curvature, l2: float, in_place: bool) -> tuple[Conditioning, Curvature]:
    """How to condition a design, and the design that results."""
    squares = given.gram.diagonal()
    if l2 < 1e6 and squares.max() < 1e12 and exceeds(given.gram, 1e-4 * squares + 1e-12):
        return Conditioning(), given

    given.single = None  # Newton will not use it, and it is large.
    design, centre, scale = _standardised(given.design[:], in_place)
    offset, penalty = centre / scale, np.sqrt(l2) / scale
    if not np.isfinite(penalty + 1 / scale).all():
        raise out_of_range("small")
    result, groups = Curvature(design, given.classes), Groups()
    mix = unmix = np.eye(design.shape[1])
    floor = 1e-6 * result.gram.diagonal() + (1e-12 * offset) ** 2
    if penalty.max() > 1e6 or not exceeds(result.gram, floor):
        mix, unmix, groups = _decorrelate(design, offset[1:], penalty[1:])
        result = Curvature(_mixed(design, mix), given.classes)
    forward = mix / scale[:, None]
    forward[0] -= centre @ forward
    return Conditioning(forward, unmix * scale + np.outer(unmix[:, 0], centre), groups), result


def out_of_range(how: str) -> InputError:
    """The refusal for terms, or the weights that they need, that no float can hold."""
    return InputError(
        f"Some values, or their powers, are too {how} to compute with. "
        "Standardise the features, or lower the degree."
    )


def _standardised(design: Matrix, in_place: bool) -> tuple[Matrix, Vector, Vector]:
    """(design − centre) / scale, with the centre and scale. The column of ones stays."""
    sample = np.sort(design[:: len(design) // 64 + 1], axis=0)
    centre = np.append(0.0, sample[len(sample) // 2, 1:])  # A median: no outlier drags it away.
    result, scale = design if in_place else np.empty_like(design), np.empty_like(centre)
    for columns in batches(len(centre), len(design)):
        report(0.0)
        middle = centre[columns]
        part = np.subtract(design[:, columns], middle, result[:, columns])
        reach = np.maximum(part.max(axis=0), -part.min(axis=0))
        if not (reach + np.abs(middle)).max() < LARGEST_TERM:
            raise out_of_range("large")
        # Dividing by a power of two rounds nothing.
        scale[columns] = np.ldexp(1.0, np.frexp(np.where(reach > 0, reach, middle))[1] - 1)
        part /= scale[columns]
    return result, centre, scale


def _mixed(design: Matrix, mix: Matrix) -> Matrix:
    """design · mix, written over the design."""
    result = design[:, : mix.shape[1]]
    for rows in batches(len(design), len(mix), 2**19):
        report(0.0)
        result[rows] = (mix.T @ design[rows].T).T
    return result


def _decorrelate(design: Matrix, offset: Vector, penalty: Vector) -> tuple[Matrix, Matrix, Groups]:
    """The mixtures to use, the way back from them, and the groups of dependent terms."""
    factor = triangle(design, np.full(len(design), len(design) ** -0.5), done=0.0)
    mean, root = factor[0, 1:] / factor[0, 0], factor[1:, 1:]  # rootᵀroot is the covariance.
    spread = np.linalg.norm(root, axis=0)
    # Measured in `noise`, a direction that varies by less than 1 does not vary at all.
    noise = DEPENDENT * spread + 8 * EPSILON * np.abs(offset + mean)
    varies = spread > noise
    root, noise = root[:, varies], noise[varies]
    sizes, directions = singular(root / noise, 0.0)
    groups = dependent_groups(
        directions[(sizes > 1).sum() :], (offset + mean)[varies] / noise, varies
    )
    if penalty.any():  # It curves the objective even where the data does not.
        noise = noise + DEPENDENT * penalty[varies]
        stacked = np.vstack([root, np.diag(penalty[varies])])
        sizes, directions = singular(stacked / noise, 0.0)
    rank = (sizes > 1).sum()
    mix, unmix = np.zeros((design.shape[1], rank + 1)), np.zeros((rank + 1, design.shape[1]))
    mix[1:][varies, 1:] = (directions[:rank] / sizes[:rank, None] / noise).T
    mix[0] = np.append(1.0, -mean @ mix[1:, 1:])
    unmix[1:, 1:][:, varies] = directions[:rank] * sizes[:rank, None] * noise
    unmix[0] = np.append(1.0, mean)
    return mix, unmix, groups
