"""An SVC's scores for many rows, by matrix products, where libsvm takes one kernel value at a time.

The RBF kernel needs |u − v|² = |u|² + |v|² − 2 u·v, which loses digits. So each score comes with a
bound on its rounding, and libsvm decides any row whose class the rounding could change.
"""

import numpy as np
from scipy.special import comb

from mlcore.arrays import Indices, Matrix
from mlcore.models.batches import batches
from mlcore.models.pixel_grid import UNSURE
from mlcore.models.svm_scores import EPSILON, Machine
from mlcore.progress import tracked

_CELLS = 1 << 19
FLOOR = -230.0  # exp(FLOOR) is 1e-100. Smaller numbers add nothing, and are slow to multiply.


def scores_of(machine: Machine, X: Matrix) -> Matrix:
    """[pair, row]."""
    runs = batches(len(X), len(machine.vectors), _CELLS)
    return np.hstack([machine.scores(_kernels(machine, X[run])) for run in tracked(runs)])


def _kernels(machine: Machine, X: Matrix) -> Matrix:
    gamma, vectors = machine.gamma, machine.vectors
    with np.errstate(all="ignore"):
        if not machine.radial:
            base = (gamma * vectors) @ X.T + machine.offset
            power = np.ones_like(base)
            for _ in range(machine.degree):  # Far quicker than `**`.
                power *= base
            return power
        X, vectors = X - vectors[0], vectors - vectors[0]
        exponent: Matrix = vectors @ (2 * gamma * X.T)
        exponent -= gamma * (vectors**2).sum(axis=1)[:, None]
        exponent -= gamma * (X**2).sum(axis=1)
        return np.exp(exponent.clip(FLOOR, 0, out=exponent), out=exponent)


def rounding_of(machine: Machine, X: Matrix) -> Matrix:
    """[pair, row]: at most how far those scores can be from libsvm's."""
    (count, inputs), vectors = machine.vectors.shape, machine.vectors
    with np.errstate(all="ignore"):
        if machine.radial:
            reach = np.linalg.norm(vectors - vectors[0], axis=1).max()
            exponent = machine.gamma * (np.linalg.norm(X - vectors[0], axis=1) + reach) ** 2
            sizes = np.ones((count, 1))
            growth = count + (inputs + 4) * (1 + exponent[None])
        else:  # |K| ≤ (γ |u| |v| + |offset|)^degree, which is multiplied out, power by power.
            degree, powers = machine.degree, np.arange(machine.degree + 1)
            factors = comb(degree, powers) * abs(machine.offset) ** powers[::-1]
            sizes = factors * np.linalg.norm(vectors, axis=1)[:, None] ** powers
            lengths = machine.gamma * np.linalg.norm(X, axis=1)
            growth = (count + (inputs + 4) * degree) * lengths ** powers[:, None]
        sums = np.array([np.abs(pair.weights) @ sizes[pair.vectors] for pair in machine.pairs])
        intercepts = np.abs([[pair.intercept] for pair in machine.pairs])
        return np.asarray(4 * EPSILON * (sums @ growth + intercepts))


def classes_of(machine: Machine, X: Matrix) -> Indices:
    """Each row's place in `classes_`, or `UNSURE`."""
    scores = scores_of(machine, X)
    clear = (np.abs(scores) > rounding_of(machine, X)).all(axis=0)
    return np.where(clear, machine.votes(scores).argmax(axis=0), UNSURE)
