"""A straight line drawn by hand, as a classifier: each side of it stands for one class."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.errors import InputError
from mlcore.scene import curve, sources
from mlcore.scene.scene import MAX_COORDINATE, Scene

_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class Line(BaseModel, frozen=True):
    """Through two places on the plot."""

    start: tuple[_Coordinate, _Coordinate]
    end: tuple[_Coordinate, _Coordinate]

    @model_validator(mode="after")
    def _has_direction(self) -> Self:
        if self.start == self.end:
            raise ValueError("A line needs two different places.")
        return self

    def sides(self, points: Matrix) -> Vector:
        """The cross product (end − start) × (point − start), which is positive on the left."""
        with np.errstate(over="ignore", invalid="ignore"):
            (dx, dy), (x, y) = np.subtract(self.end, self.start), (points - self.start).T
            return np.asarray(dx * y - dy * x)


@dataclass(frozen=True)
class LineScore:
    """The slots of the classes on its two sides, and the training rows on the wrong one."""

    left: int
    right: int
    wrong: Indices
    count: int

    @property
    def accuracy(self) -> float:
        return 1 - len(self.wrong) / self.count


def check_suits(scene: Scene) -> None:
    if sources.training_classes(scene) != 2:
        raise InputError("A line parts two classes. Choose other data, or name two in only.")
    if curve.is_drawn(scene):
        raise InputError("A line needs a plot of two features.")


def score(scene: Scene, line: Line) -> LineScore:
    """The classes take the sides that suit them best, so the direction of drawing is no matter."""
    check_suits(scene)
    rows = sources.training_rows(scene)
    y = sources.samples_of(scene).y[rows]
    on_left = line.sides(sources.sample_points(scene, rows)) > 0
    first, second = np.unique(y).tolist()
    scores = [
        LineScore(left, right, rows[np.where(on_left, left, right) != y], len(rows))
        for left, right in ((first, second), (second, first))
    ]
    return max(scores, key=lambda each: each.accuracy)
