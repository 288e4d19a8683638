"""Tries one setting at many values, on folds of the training rows. Test rows play no part."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlcore.analysis.scoring import Fold, fold_accuracy, folds_of, for_folds
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.splits import held_out
from mlcore.errors import InputError, quoted
from mlcore.models.k_sweep import hits_by_k
from mlcore.models.logistic import check_size
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit_key, fit_knn, logistic_columns
from mlcore.scene.settings import Scene

TUNED = {"knn": ("k", "p"), "logistic": ("degree", "l2")}
VALUES: dict[str, tuple[float, ...]] = {
    "k": tuple(range(1, 51)),
    "p": (0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 10, math.inf),
    "degree": (1, 2, 3, 4, 5, 6),
    "l2": (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100),
}
SAMPLE_SIZES = (500, 1_000, 2_000, 5_000, 10_000, 20_000)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The accuracy at each value of one setting, with the others as they are."""

    name: str
    values: tuple[float, ...]
    training: Vector
    validated: Vector  # the mean over the folds
    spread: Vector  # the folds' sample standard deviation
    rows: int  # how many training rows were used: all, or a stratified sample
    left_out: dict[float, str]  # the values that could not be tried, each with the reason

    @property
    def best(self) -> float:
        """The value that validates best. Of several, the smoothest model, or the p nearest 2."""
        top = self.validated.max() - 1e-12
        tied = [v for v, share in zip(self.values, self.validated, strict=True) if share >= top]
        if self.name == "p":
            return min(tied, key=lambda p: abs(math.log(p / 2)))
        return min(tied) if self.name == "degree" else max(tied)


def sweep_key(scene: Scene, name: str) -> tuple[object, ...]:
    """Scenes with the same key have the same sweep, so adopting a value repeats no work."""
    return fit_key(scene.model_copy(update={name: VALUES[name][0]}))


def sweep(scene: Scene, name: str) -> Sweep:
    """Training and cross-validated accuracy for each value of "k", "p", "degree" or "l2"."""
    if name not in TUNED.get(scene.page, ()):
        raise InputError(f"This model has no setting {quoted(name)} to tune.")
    if scene.page == "logistic" and scene.solver == "hand":
        raise InputError("A line set by hand has nothing to tune. Choose another solver.")
    scene = for_folds(scene)
    train = np.flatnonzero(~sources.held_mask(scene))
    rows = _sample(scene, name, train)
    parts = [(rows, rows), *folds_of(scene, rows)]
    if name == "k":
        values, shares, left_out = _all_at_once(scene, parts)
    else:
        values, shares, left_out = _one_by_one(scene, name, parts, train)
    mean, spread = shares[1:].mean(axis=0), shares[1:].std(axis=0, ddof=1)
    return Sweep(name, values, shares[0], mean, spread, len(rows), left_out)


_Trials = tuple[tuple[float, ...], Matrix, dict[float, str]]  # accuracies are [part, value]


def _all_at_once(scene: Scene, parts: list[Fold]) -> _Trials:
    most = min(len(train) for train, _ in parts)
    values = VALUES["k"][:most]
    shares = np.array(in_turn(partial(_by_k, scene.but(k=len(values))), parts))
    reason = f"A fold leaves only {most} to vote."
    return values, shares, dict.fromkeys(VALUES["k"][most:], reason)


def _by_k(scene: Scene, part: Fold) -> Vector:
    """The accuracy for each k up to the scene's, from one neighbour search."""
    train, held = part
    fitted = fit_knn(scene, train)
    model, y = fitted.model, fitted.samples.y
    queries = fitted.inputs(fitted.samples.X[held])
    split = model.X_, y[train], queries, y[held]
    ks = range(1, scene.k + 1)
    return hits_by_k(*split, ks, p=scene.p, weights=scene.weights, threshold=scene.threshold)


def _one_by_one(scene: Scene, name: str, parts: list[Fold], train: Indices) -> _Trials:
    left_out: dict[float, str] = {}

    def attempt(value: float) -> list[float]:
        trial = scene.but(**{name: value})
        try:
            if scene.page == "logistic":  # A value must suit all the rows, not only the sample.
                _weight_count(trial, train)
            return in_turn(partial(fold_accuracy, trial), parts)
        except InputError as error:
            left_out[value] = str(error)
            return []

    shares = [found for found in in_turn(attempt, VALUES[name]) if found]
    if not shares:
        raise InputError(next(iter(left_out.values())))
    return tuple(v for v in VALUES[name] if v not in left_out), np.array(shares).T, left_out


def _sample(scene: Scene, name: str, train: Indices) -> Indices:
    """The training rows, or as many of them as keep the sweep to seconds."""
    y = sources.samples_of(scene).y[train]
    if scene.page == "knn":  # A search costs up to rows² · features, and most for an odd p.
        budget = 2e8 if name == "p" else 2e10 if scene.p == 2 else 1e9
        affordable = math.sqrt(budget / len(sources.features_of(scene)))
    else:  # A Newton step costs rows · weights².
        weights = 1
        with suppress(InputError):  # The first degree that is refused ends the search.
            for degree in VALUES["degree"] if name == "degree" else [scene.degree]:
                weights = _weight_count(scene.but(degree=degree), train)
        affordable = 1e9 / weights**2
    size = max((size for size in SAMPLE_SIZES if size <= affordable), default=SAMPLE_SIZES[0])
    return train if len(train) <= size else train[~held_out(y, 1 - size / len(train), scene.split)]


def _weight_count(scene: Scene, train: Indices) -> int:
    """The size of a logistic model of these rows. Raises `InputError` if it is past a limit."""
    classes = len(np.unique(sources.samples_of(scene).y[train]))
    terms = check_size(len(train), len(logistic_columns(scene)), scene.degree, classes)
    return (classes - 1) * (terms + 1)
