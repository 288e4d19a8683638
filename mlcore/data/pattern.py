"""The process behind a pattern's points. No real data set comes with one.

1. A class is chosen, with class a made `balance` times as common, and a point is drawn from it.
2. A share `outliers` of the points keep their labels, but move to anywhere in the square.
3. x is multiplied by `stretch`.
4. `useless` features of pure noise are added.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.data import generators
from mlcore.data.densities import LineDensity, ShapeDensity
from mlcore.data.generators import DECIMALS, GENERATORS, Line
from mlcore.data.samples import PLANE, Column, Samples
from mlcore.data.seeds import Use, stream
from mlcore.data.shapes import LEAST_SCATTER, Curves

SQUARE = 3.6  # Outliers are uniform from −3.6 to 3.6 along each axis, which is the usual view.


@dataclass(frozen=True)
class Pattern:
    """The seed also chooses the line, or where the blobs lie."""

    name: str
    noise: float
    seed: int
    classes: int = 2
    balance: float = 1.0
    useless: int = 0
    stretch: float = 1.0
    outliers: float = 0.0

    def samples(self, n: int) -> Samples:
        """The points that a scene shows."""
        return _samples(self, n)

    def fresh(self, n: int, draw: int = 0) -> Samples:
        """New points. Each `draw` gives others, and draw 0 is the one that models are scored on."""
        plain = generators.fresh(
            self.name, n, self.noise, self.seed, self.classes, draw, self.balance
        )
        return _finished(self, plain, draw + 1)

    @property
    def columns(self) -> tuple[Column, ...]:
        return *PLANE, *(Column(f"useless {place + 1}") for place in range(self.useless))

    @property
    def line(self) -> Line | None:
        """The line that labels the points, if one does."""
        if GENERATORS[self.name].shape:
            return None
        a, b, c = generators.true_line(self.seed)
        return a / self.stretch, b, c

    @property
    def priors(self) -> Vector:
        """P(class)."""
        return self._density.priors

    def posterior(self, X: Matrix) -> Matrix:
        """P(class | x) for each row. The Bayes classifier predicts the most likely class."""
        X = X[:, :2] / [self.stretch, 1]
        return self._posterior(self._density.at(X), np.abs(X).max(axis=1))

    def posterior_grid(self, xs: Vector, ys: Vector) -> Matrix:
        """The same for a whole grid, far more quickly: [row of ys, column of xs, class]."""
        xs = xs / self.stretch
        reach = np.maximum.outer(np.abs(ys), np.abs(xs))
        return self._posterior(self._density.on_grid(xs, ys), reach)

    def best_accuracy(self) -> float:
        """The Bayes classifier's, on fresh points. No model can beat it."""
        generator = GENERATORS[self.name]
        if not generator.shape and not self.outliers:
            return 1.0 - self.noise
        seed = self.seed if generator.seeded or not generator.shape else 0  # Seeds share the work.
        return _best_accuracy(replace(self, seed=seed, useless=0, stretch=1.0))

    @property
    def _density(self) -> ShapeDensity | LineDensity:
        if shape := GENERATORS[self.name].shape:
            return ShapeDensity(shape(self.noise, self.seed, self.classes), self.balance)
        return LineDensity(generators.true_line(self.seed), self.noise, self.balance)

    def _outlier_density(self, reach: Matrix) -> Matrix:
        """p(outlier, x), at points whose larger coordinate is `reach` from 0."""
        return np.where(reach <= SQUARE + 1e-9, self.outliers / (2 * SQUARE) ** 2, 0.0)[..., None]

    def _posterior(self, logs: Matrix, reach: Matrix) -> Matrix:
        """Bayes' rule. An outlier's place says nothing of its class, which leaves the priors."""
        largest = logs.max(axis=-1, keepdims=True)
        joint = np.exp(logs - largest)
        total = joint.sum(axis=-1, keepdims=True)
        usual = (1 - self.outliers) * total * np.exp(largest)
        stray = self._outlier_density(reach)
        # Never quite certain, so that the nearest class still wins among equal priors.
        is_outlier = np.minimum(stray / np.maximum(stray + usual, 1e-300), 1 - 1e-9)
        return np.asarray((1 - is_outlier) * joint / total + is_outlier * self.priors)


@lru_cache(maxsize=32)  # At most 2 MB each.
def _samples(pattern: Pattern, n: int) -> Samples:
    plain = generators.generate(
        pattern.name, n, pattern.noise, pattern.seed, pattern.classes, pattern.balance
    )
    return _finished(pattern, plain, 0)


def _finished(pattern: Pattern, plain: Samples, draw: int) -> Samples:
    """Steps 2 to 4. Each has streams of its own, so that it leaves the rest as they were."""
    if not pattern.outliers and pattern.stretch == 1 and not pattern.useless:
        return plain
    n, X = len(plain), plain.X.copy()
    if pattern.outliers:
        chance = stream(pattern.seed, Use.OUTLIERS, draw)
        # Irrational steps pick very nearly that share of any number of points.
        chosen = (chance.random_sample() + np.arange(n) * 2**0.5) % 1 < pattern.outliers
        X[chosen] = chance.uniform(-SQUARE, SQUARE, (n, 2))[chosen].round(DECIMALS)
    X[:, 0] *= pattern.stretch
    deviation = GENERATORS[pattern.name].deviation
    useless = [
        stream(pattern.seed, Use.USELESS, draw, place).normal(0, deviation, n)
        for place in range(pattern.useless)
    ]
    return replace(plain, X=np.column_stack([X, *useless]).round(DECIMALS), columns=pattern.columns)


@lru_cache(maxsize=1024)
def _best_accuracy(pattern: Pattern) -> float:
    """One minus the Bayes error, ∫ (Σ p − max p) over the plane, where p is p(class, x)."""
    density = pattern._density
    shape = density.shape if isinstance(density, ShapeDensity) else None
    if shape and not pattern.outliers and shape.deviations(np.arange(1)).max() < LEAST_SCATTER:
        return 1.0  # Clean shapes lie dozens of deviations apart.
    widest = shape.deviations(np.arange(shape.classes)).max() if shape else 1.0
    if pattern.outliers:  # Fine cells, whose edges fall on those of the square and of XOR's.
        step = 0.0125 if widest < 0.05 or not shape else 0.025
        cells = int(max(SQUARE, 3 + 4 * widest) / step + 0.5)
        grid = (np.arange(-cells, cells) + 0.5) * step
    else:
        grid, step = np.linspace(-3 - 4 * widest, 3 + 4 * widest, 200, retstep=True)
    joint = (1 - pattern.outliers) * np.exp(density.on_grid(grid, grid, far_too=False))
    joint += pattern._outlier_density(np.maximum.outer(np.abs(grid), np.abs(grid))) * density.priors
    error = (joint.sum() - joint.max(axis=-1).sum()) * step**2
    if isinstance(shape, Curves) and shape.scatter < LEAST_SCATTER:
        # With no scatter, only outliers outside the most common class are lost. The rest of the
        # error is in proportion to the width of the curves.
        least = pattern.outliers * (1 - density.priors.max())
        error = least + (error - least) * shape.scatter / LEAST_SCATTER
    return float(1 - error)
