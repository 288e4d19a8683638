"""Each class's Gaussian, as the engine fitted it, and Bayes' rule at the query.

    density(x) = exp(−½ d²) / √((2π)ᵖ det Σ),  where d² = (x − μ)ᵀ Σ⁻¹ (x − μ)
    probability = prior × density ÷ the total of prior × density over the classes

Along its own axes a Gaussian is a product of one-dimensional ones, one for each axis. Densities
soon underflow, so all are kept as logs.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax

from mlcore.arrays import Matrix, Vector
from mlcore.scene.fitted import Fitted


@dataclass(frozen=True, eq=False)
class ClassGaussian:
    """A Gaussian, in the engine's units."""

    mean: Vector
    variances: Vector  # along its own axes
    axes: Matrix | None  # As columns. None if they are the inputs themselves.

    def turned(self, steps: Matrix) -> Matrix:
        """Steps in the inputs, as standard deviations along its own axes."""
        return (steps if self.axes is None else steps @ self.axes) / np.sqrt(self.variances)

    def log_factors(self, z: Vector) -> Vector:
        """The log of the density along each of its axes."""
        return -0.5 * (self.turned(z - self.mean) ** 2 + np.log(2 * np.pi * self.variances))

    def covariance(self, inputs: list[int]) -> Matrix:
        """Of these inputs alone: the marginal distribution's."""
        if self.axes is None:
            return np.diag(self.variances[inputs])
        return np.asarray(self.axes[inputs] * self.variances @ self.axes[inputs].T)


@dataclass(frozen=True, eq=False)
class Working:
    """Bayes' rule at one point. Each array has a row for each class, in the user's units."""

    priors: Vector
    log_factors: Matrix  # They add up to the log density. Naive Bayes has one for each input.
    distances: Vector  # from each mean, in standard deviations (Mahalanobis)
    probabilities: Vector

    @property
    def log_densities(self) -> Vector:
        return np.asarray(self.log_factors.sum(axis=1))

    @property
    def log_products(self) -> Vector:
        return np.log(self.priors) + self.log_densities

    @property
    def log_total(self) -> float:
        return float(logsumexp(self.log_products))


def working(fitted: Fitted[Any], query: Vector) -> Working:
    model, bells, z = fitted.estimator, bells_of(fitted), engine_input(fitted, query)
    log_units = np.log(model.unit_) + np.log(fitted.scaler.scale[model.kept_])
    log_factors = np.array([bell.log_factors(z) for bell in bells]) - log_units
    distances = np.array([np.linalg.norm(bell.turned(z - bell.mean)) for bell in bells])
    scores = log_factors.sum(axis=1)
    if model.method == "lda":  # Far away, the z² that all classes share would hide the rest.
        means = bells[0].turned(np.array([bell.mean - bells[0].mean for bell in bells]))
        scores = means @ bells[0].turned(z - bells[0].mean) - 0.5 * (means**2).sum(axis=1)
    return Working(model.priors, log_factors, distances, softmax(np.log(model.priors) + scores))


def engine_input(fitted: Fitted[Any], row: Vector) -> Vector:
    return np.asarray(fitted.estimator.scaled(fitted.inputs(row[None]))[0])


def user_units(fitted: Fitted[Any], inputs: list[int]) -> tuple[Vector, Vector]:
    """For some of the engine's inputs, the origin and unit in x = origin + unit × z."""
    model, scaler = fitted.estimator, fitted.scaler
    mean, scale = scaler.mean[model.kept_[inputs]], scaler.scale[model.kept_[inputs]]
    return mean + scale * model.origin_[inputs], scale * model.unit_[inputs]


def bells_of(fitted: Fitted[Any]) -> list[ClassGaussian]:
    return fitted.memo("bells", (), partial(_bells, fitted))


def _bells(fitted: Fitted[Any]) -> list[ClassGaussian]:
    model, engine = fitted.estimator, fitted.estimator.engine_
    if model.method == "nb":
        return [ClassGaussian(*each, None) for each in zip(engine.theta_, engine.var_, strict=True)]
    if model.method == "qda":
        return list(map(ClassGaussian, engine.means_, engine.scalings_, engine.rotations_))
    variances, axes = np.linalg.eigh(engine.covariance_)
    return [ClassGaussian(mean, variances, axes) for mean in engine.means_]
