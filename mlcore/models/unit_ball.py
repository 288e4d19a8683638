"""The outline of the points at distance 1, for any p."""

import numpy as np

from mlcore.arrays import Matrix
from mlcore.models.knn import minkowski


def unit_ball(p: float, points: int = 256) -> Matrix:
    """A closed outline of about `points` points at distance 1 from the origin, anticlockwise.

    One eighth is worked out, from the axis to the diagonal, and mirrored. So the cusps of a small
    p and the corners of a large one are always among the points.
    """
    steps = np.linspace(0, 1, max(points // 8, 1) + 1)
    # Crowd the points where the outline bends: by the axis if p < 1, by the diagonal if p > 2.
    slopes = steps ** (1 / p) if p < 1 else 1 - (1 - steps) ** min(max(p / 2, 1), 3)
    eighth = np.column_stack([np.ones_like(slopes), slopes])
    eighth /= minkowski(eighth, 0, p)[:, None]
    quarter = np.vstack([eighth, eighth[-2:0:-1, ::-1]])
    half = np.vstack([quarter, quarter[:, ::-1] * [-1, 1]])
    return np.vstack([half, -half, half[:1]])
