"""Logistic regression as the textbook has it. `logistic.py` wraps it as a model.

    Φ  design   (samples, terms)      a 1 for the intercept, then a sample's terms
    W  weights  (classes − 1, terms)  class 0 has none: its score is always 0
    t  targets  (classes, samples)    1 for a sample's own class, and 0 for the others
    z           (classes, samples)    the probabilities that the model gives

With two classes W is one row w, and the formulas mean class 1's rows of z and t:

    z = σ(Φw)                            loss = −Σ (t ln z + (1 − t) ln(1 − z))
    g = Φᵀ(z − t)                        H = ΦᵀRΦ, where R = diag(z(1 − z))
    gradient descent: w ← w − rate · g   Newton: w ← w − H⁻¹g

With class weights, a sample counts s times: its part of the loss, of z − t and of R is multiplied
by its s. The mean of s is 1.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, combinations_with_replacement
from math import inf
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.models.numerics.conditioning import cholesky_solve


def products(features: int, degree: int) -> list[tuple[int, ...]]:
    """The features that each term multiplies: (), (0,), (1,), (0, 0), (0, 1), (1, 1) and so on."""
    sizes = range(degree + 1)
    return [term for size in sizes for term in combinations_with_replacement(range(features), size)]


def design_matrix(X: Matrix, degree: int) -> Matrix:
    """Φ = [1, x, y, x², xy, y², …]."""
    terms, linear = products(X.shape[1], degree), 1 + X.shape[1]
    design = np.empty((len(X), len(terms)), order="F")
    design[:, 0], design[:, 1:linear] = 1, X
    column = dict(zip(terms, design.T, strict=True))
    for term in terms[linear:]:
        column[term][:] = column[term[:-1]] * column[term[-1:]]  # x²y = x² · y
    return design


def sigmoid(scores: Matrix) -> Matrix:
    """σ(a) = 1 / (1 + e⁻ᵃ)."""
    return np.asarray(1 / (1 + np.exp(-scores)))


@np.errstate(over="ignore")
def softmax(scores: Matrix, axis: int = -1) -> Matrix:
    """eᵃ / Σ eᵃ over the classes. Taking off the largest score keeps eᵃ finite."""
    odds = np.exp(scores - scores.max(axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis, keepdims=True))


def with_class_0(scores: Matrix) -> Matrix:
    """The scores with class 0's row, which is all zeros, put first."""
    return np.concatenate([np.zeros((1, scores.shape[1]), scores.dtype), scores])


def weighted(values: Matrix, s: Vector | None) -> Matrix:
    """Each sample's value times its weight, if the samples have weights."""
    return values if s is None else values * s


def likelihood(scores: Matrix, t: Matrix, s: Vector | None = None) -> tuple[Matrix, float, Matrix]:
    """z, the loss −Σ ln z(own class), and z − t, from the scores WΦᵀ."""
    if len(t) == 2:
        z = sigmoid(np.concatenate([-scores, scores]))  # 1 − σ(a) = σ(−a)
    else:
        z = softmax(with_class_0(scores), axis=0)
    own = z * t
    others = z - own
    wrong = others.sum(axis=0)  # 1 − z(own class). Subtracting would round a tiny one to 0.
    loss = weighted(np.log1p(wrong / own.sum(axis=0)), s).sum()
    if loss == inf:  # Some z is too small for a float, so work with logarithms.
        scores = with_class_0(scores)
        loss = weighted(np.logaddexp.reduce(scores - scores.sum(axis=0, where=t == 1)), s).sum()
    return z, float(loss), weighted(others[1:] - t[1:] * wrong, s)


class Position(NamedTuple):
    """The objective at one set of weights."""

    weights: Matrix
    z: Matrix
    loss: float
    objective: float
    gradient: Matrix  # of the objective


class Objective:
    """What a fit minimises: the mean loss + ½|Pw|². Without L2, the `penalty` P has no rows."""

    def __init__(self, design: Matrix, t: Matrix, penalty: Matrix, s: Vector | None = None) -> None:
        self.design, self.t, self.penalty, self.s = design, t, penalty, s
        self.samples, self.penalty_hessian = len(design), penalty.T @ penalty
        self.done = 0.0  # How much of the fit is finished, from 0 to 1, for progress reports.

    def at(self, weights: Matrix) -> Position:
        z, loss, gradient = self.sums(weights)
        loss, gradient, cost = loss / self.samples, gradient / self.samples, 0.0
        if len(self.penalty):
            Pw = self.penalty @ weights.ravel()
            cost = float(Pw @ Pw) / 2
            gradient += (Pw @ self.penalty).reshape(weights.shape)
        return Position(weights, z, loss, loss + cost, gradient)

    def sums(self, weights: Matrix) -> tuple[Matrix, float, Matrix]:
        """z, and the loss and g = Φᵀ(z − t) of all the samples together."""
        z, loss, residuals = likelihood(weights.dot(self.design.T), self.t, self.s)
        return z, loss, residuals.dot(self.design)

    def square(self, r: Vector) -> Matrix:
        """ΦᵀRΦ. R = diag(r) is diagonal: never build it."""
        return np.asarray((self.design.T * r).dot(self.design))

    def hessian(self, here: Position) -> Matrix:
        """With more classes, H has a block for each pair a, b: −ΦᵀRΦ, where r = zₐ z_b."""
        z, classes, terms = here.z, len(here.z), self.design.shape[1]
        if classes == 2:
            r = weighted(z[1] * z[0], self.s)  # z(1 − z)
            return self.square(r) / self.samples + self.penalty_hessian
        H, each = np.zeros((classes, terms, classes, terms)), np.arange(classes)
        for a, b in combinations(range(classes), 2):
            H[a, :, b] = H[b, :, a] = -self.square(weighted(z[a] * z[b], self.s))
        H[each, :, each] = -H.sum(axis=2)  # zₐ(1 − zₐ) is the sum of zₐ z_b over the other classes.
        return H[1:, :, 1:].reshape(here.weights.size, -1) / self.samples + self.penalty_hessian

    def newton_step(self, here: Position) -> Matrix | None:
        """H⁻¹g, or None if H is nearly singular."""
        solved = cholesky_solve(self.hessian(here), here.gradient.ravel())
        return solved[1].reshape(here.weights.shape) if solved else None


class Iteration(NamedTuple):
    """From `start`, subtracting `length` × `step` leads to `end`."""

    start: Position
    step: Matrix
    length: float
    end: Position
    singular: bool = False  # Was H nearly singular?


def gradient_descent(objective: Objective, here: Position, rate: float) -> Iterator[Iteration]:
    """Repeat w ← w − rate · g."""
    while True:
        there = objective.at(here.weights - rate * here.gradient)
        yield Iteration(here, here.gradient, rate, there)
        here = there


def newton(
    objective: Objective,
    here: Position,
    goes_up: Callable[[Iteration], bool],
    singular_step: Callable[[Objective, Position], Matrix],
) -> Iterator[Iteration]:
    """Repeat w ← w − H⁻¹g. The step is halved for as long as the objective `goes_up`."""
    while True:
        usual = objective.newton_step(here)
        step = singular_step(objective, here) if usual is None else usual
        trial = Iteration(here, step, 1.0, objective.at(here.weights - step), usual is None)
        while goes_up(trial):
            length = trial.length / 2
            trial = trial._replace(length=length, end=objective.at(here.weights - length * step))
        yield trial
        here = trial.end
