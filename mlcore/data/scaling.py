"""Standardising: each feature in standard deviations from its mean."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Matrix, Vector
from mlcore.errors import InputError

LARGEST = np.finfo(np.float64).max
_AT_ONCE = 2**20  # values


@dataclass(frozen=True, eq=False)
class Scaler:
    """z = (x − mean) / scale, for rows or for one point. A result past ±1.8e308 stops there."""

    mean: Vector
    scale: Vector

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        """The mean and population standard deviation of each column; scale 1 if it is constant."""
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or not len(X) or not np.isfinite(X).all():
            raise InputError("Standardising needs a table of finite numbers, with a row or more.")
        if X.size > _AT_ONCE and X.shape[1] > 1:  # By halves, so that the copy below stays small.
            halves = [cls.fit(half) for half in np.array_split(X, 2, axis=1)]
            return cls(*np.hstack([(half.mean, half.scale) for half in halves]))
        low, high = X.min(axis=0), X.max(axis=0)
        # Dividing by a power of two is exact, and keeps the squares from overflowing or vanishing.
        _, exponent = np.frexp(np.maximum(-low, high))
        small = np.ldexp(X, -exponent)
        centre = small.mean(axis=0)
        small -= centre  # In place, where np.std would take another copy.
        small *= small
        mean, scale = np.ldexp([centre, np.sqrt(small.mean(axis=0))], exponent)
        constant = (low == high) | (scale == 0)
        return cls(np.where(constant, low, mean), np.where(constant, 1.0, scale))

    @classmethod
    def identity(cls, features: int) -> Self:
        """The scaler that changes nothing."""
        return cls(np.zeros(features), np.ones(features))

    def transform(self, X: ArrayLike, out: Matrix | None = None) -> Matrix:
        """From the user's units to standard ones. `out` may be `X` itself."""
        with np.errstate(over="ignore"):  # Halves, since x − mean can overflow where z does not.
            Z: Matrix = np.divide(np.asarray(X, dtype=np.float64), 2, out=out)
            Z -= self.mean / 2
            Z /= self.scale
            Z *= 2
        return Z.clip(-LARGEST, LARGEST, out=Z)

    def inverse(self, Z: ArrayLike) -> Matrix:
        """From standard units back to the user's."""
        with np.errstate(over="ignore"):
            X: Matrix = (np.asarray(Z, dtype=np.float64) / 2 * self.scale + self.mean / 2) * 2
        return X.clip(-LARGEST, LARGEST, out=X)
