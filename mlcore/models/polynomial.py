"""Polynomial terms: every product of up to `degree` features, lowest degree first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from mlcore.arrays import Matrix
from mlcore.models.batches import batches

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def term_count(features: int, degree: int) -> int:
    """How many columns `expand` gives, found without making them."""
    return comb(features + degree, degree) - 1


def expand(X: Matrix, degree: int) -> Matrix:
    """The terms of each row, with no column of ones. A term that overflows is not finite."""
    X = np.asarray(X, dtype=np.float64)
    return X if degree == 1 else design_matrix(X, degree)[:, 1:]


@np.errstate(all="ignore")
def design_matrix(X: Matrix, degree: int) -> Matrix:
    """Φ = [1, terms], stored column by column."""
    features = X.shape[1]
    design = np.empty((len(X), 1 + term_count(features, degree)), order="F")
    design[:, 0] = 1
    for rows in batches(len(X), features, 2**15):  # Transposing is quicker within the cache.
        design[rows, 1 : 1 + features] = X[rows]
    if degree > 1:
        columns = dict(zip(_products(features, degree), design.T[1:], strict=True))
        for factors, column in list(columns.items())[features:]:
            np.multiply(columns[factors[:-1]], columns[factors[-1:]], out=column)
    return design


@dataclass(frozen=True, eq=False)
class Terms:
    """Stands in for a Φ that is too large to hold twice, and makes its rows on demand."""

    X: Matrix
    degree: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), 1 + term_count(self.X.shape[1], self.degree)

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, rows: slice) -> Matrix:
        return design_matrix(self.X[rows], self.degree)


Design = Matrix | Terms


def term_names(names: Sequence[str], degree: int) -> list[str]:
    """A name for each column of `expand`, such as "x", "x²" and "x·y"."""
    return [
        "·".join(_power(names[feature], power) for feature, power in Counter(factors).items())
        for factors in _products(len(names), degree)
    ]


def _products(features: int, degree: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, degree + 1):
        yield from combinations_with_replacement(range(features), size)


def _power(name: str, power: int) -> str:
    return f"{name}{str(power).translate(_RAISED) if power > 1 else ''}"
