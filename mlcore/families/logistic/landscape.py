"""The objective over two of the weights, the two solvers' paths, and Newton's quadratics.

The other weights stay at their best values, so the slice holds the objective's lowest point. A
bowl is cut through its own lowest point in the same way. Its centre is then where a full Newton
step lands, and its shape is the two weights' part of the Hessian.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.arrays import Indices, Matrix, Vector
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.settings import MOST_ITERATIONS
from mlcore.families.logistic.step_tab import direction
from mlcore.models.logistic import LogisticRegression
from mlcore.progress import in_turn
from mlcore.scene.scene import Scene, View

SIDE = 51  # points along each axis
WORK = 800_000  # rows × (weights + 30 × classes), which is about what one point costs
FARTHEST = 4  # A path widens the view by up to this many times.


@dataclass(frozen=True)
class Quadratic:
    """The quadratic with the objective's slope and curvature at `point`, in the two weights."""

    point: Vector
    bottom: Vector
    hessian: Matrix

    def rise(self, place: Vector) -> float:
        """How far above its bottom the bowl is here."""
        return float((place - self.bottom) @ self.hessian @ (place - self.bottom)) / 2

    def ring(self, rise: float, points: int = 61) -> Matrix:
        """The ellipse at that height. It is not finite if the bowl is flat in some direction."""
        (a, b), (_, c) = self.hessian
        angles = np.linspace(0, 2 * np.pi, points)
        up = np.sqrt(2 * rise / (c - b * b / a)) * np.sin(angles)
        across = np.sqrt(2 * rise / a) * np.cos(angles) - b / a * up
        return np.asarray(self.bottom + np.column_stack([across, up]))


class Landscape:
    """`terms` are the two weights. Of three or more classes, they are the second's."""

    def __init__(self, fitted: LogisticFit, terms: tuple[int, int]) -> None:
        self.fitted, self.terms, model = fitted, list(terms), fitted.model
        self.start = model.steps_[0].weights
        safeguarded = model.solver == "newton" and model.max_iter > 0
        self.newton = model if safeguarded or model.solver == "plain" else self._run("newton")
        self.descent = model if model.solver == "gradient" else self._run("gradient")
        from_zero = self.newton.solver == "newton" and not self.start.any()
        self.best = self.newton if from_zero else self._run("newton", from_zero=True)
        self.rows = _sample(fitted)
        self.objective = model.objective(self.rows)

    def _run(self, solver: str, from_zero: bool = False) -> LogisticRegression:
        """The same model, fitted by another solver."""
        fitted = self.fitted
        model = LogisticRegression(**fitted.model.get_params())
        model.set_params(solver=solver, max_iter=MOST_ITERATIONS)
        X, y = fitted.inputs(fitted.samples.X[fitted.train]), fitted.samples.y[fitted.train]
        return model.fit(X, y, None if from_zero else self.start)

    def place(self, weights: Matrix) -> Vector:
        return np.asarray(weights.ravel()[self.terms])

    def path(self, model: LogisticRegression) -> Matrix:
        return np.array([self.place(step.weights) for step in model.steps_])

    def weights_at(self, x: float, y: float) -> Matrix:
        weights = np.array(self.best.weights_, ndmin=2)
        weights[0, self.terms] = x, y
        return weights

    @np.errstate(all="ignore")
    def height(self, x: float, y: float) -> float:
        return self.objective.at(self.weights_at(x, y)).objective

    @cached_property
    def view(self) -> View:
        """It holds zero, the best weights and the start. A unit moves the scores equally on both
        axes, and other starts in it leave it as it is, unless their paths stray."""
        size = np.abs(self.objective.design[:, self.terms]).mean(axis=0)
        size, best = np.where(size > 0, size, 1), self.place(self.best.weights_)
        centre, reach = best / 2, 1.5 * max(np.abs(best * size).max(), 1) / size
        points = np.vstack([self.path(self.newton), self.path(self.descent)])
        near = (np.abs(points - centre) < FARTHEST * reach).all(axis=1)
        points = np.vstack([points[0], points[near]])
        low, high = centre - reach, centre + reach
        margin = 0.05 * np.maximum(reach, np.ptp(points, axis=0))
        (x0, y0) = np.where((points < low).any(axis=0), points.min(axis=0) - margin, low).tolist()
        (x1, y1) = np.where((points > high).any(axis=0), points.max(axis=0) + margin, high).tolist()
        return x0, x1, y0, y1

    @cached_property
    def heights(self) -> Matrix:
        """[y, x], with the outermost points on the edges of the view."""
        xs, ys = np.linspace(*self.view[:2], SIDE), np.linspace(*self.view[2:], SIDE)
        return np.array(in_turn(lambda y: [self.height(x, y) for x in xs], ys.tolist()))

    @np.errstate(all="ignore")
    def newton_point(self, iteration: int) -> Vector:
        """w − H⁻¹g, from that iterate of Newton's path or from its last."""
        step, *later = self.newton.steps_[min(iteration, self.newton.n_iter_) :]
        jump = direction(step, later[0] if later else None)
        if jump is None:
            jump = _newton_step(*self.newton.derivatives(step.weights))
        return np.asarray(step.weights.ravel() - jump)

    @np.errstate(all="ignore")
    def bowl(self, iteration: int) -> Quadratic:
        weights = self.newton.steps_[iteration].weights
        hessian = self.objective.hessian(self.objective.at(np.atleast_2d(weights)))
        bottom = self.place(self.newton_point(iteration))
        return Quadratic(self.place(weights), bottom, hessian[np.ix_(self.terms, self.terms)])


def landscape_of(scene: Scene, fitted: LogisticFit) -> Landscape:
    terms = shown_terms(scene, fitted)
    return fitted.memo("landscape", terms, lambda: Landscape(fitted, terms))


def shown_terms(scene: Scene, fitted: LogisticFit) -> tuple[int, int]:
    """The weights of the two plotted features, or else of the first that the model has."""
    columns = fitted.columns
    if len(columns) == 1:
        return 0, 1
    plotted = [columns.index(axis) for axis in scene.axes if axis in columns]
    across, up, *_ = dict.fromkeys([*plotted, 0, 1])
    return 1 + across, 1 + up


def _sample(fitted: LogisticFit) -> Indices:
    """Places among the training rows: all, or an even spread of each class."""
    y = fitted.samples.y[fitted.train]
    most = WORK // (fitted.model.weights_.size + 30 * len(fitted.slots))
    places = np.linspace(0, len(y) - 1, min(len(y), most)).round().astype(np.intp)
    return np.sort(np.argsort(y, kind="stable")[places])


def _newton_step(gradient: Vector, hessian: Matrix) -> Vector:
    """H⁻¹g where the solver took no step to read it from. H is scaled, and may be singular."""
    size = np.sqrt(hessian.diagonal())
    scaled = hessian / size / size[:, None]
    if not np.isfinite(scaled).all():
        return np.full(len(gradient), np.nan)
    return np.asarray(np.linalg.lstsq(scaled, gradient / size, rcond=1e-12)[0] / size)
