"""Tries one setting at many values, on folds of the training rows. Test rows play no part."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlcore.analysis.scoring import Fold, fold_accuracy, folds_of, for_folds
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.splits import held_out
from mlcore.errors import InputError, quoted
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit_key
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Tuning
from mlcore.scene.spec import Family, ModelSpec

SAMPLE_SIZES = (500, 1_000, 2_000, 5_000, 10_000, 20_000)


class Trials(NamedTuple):
    values: tuple[Any, ...]
    accuracies: Matrix  # by part, and value
    left_out: dict[Any, str]  # the values that could not be tried, each with the reason


@dataclass(frozen=True, eq=False)
class Sweep:
    """The accuracy at each value of one setting, with the others as they are."""

    family: Family
    name: str
    values: tuple[Any, ...]
    training: Vector
    validated: Vector  # the mean over the folds
    spread: Vector  # the folds' sample standard deviation
    rows: int  # how many training rows were used: all, or a stratified sample
    left_out: dict[Any, str]

    @property
    def tuning(self) -> Tuning:
        return tunings(self.family)[self.name]

    @property
    def best(self) -> Any:
        """The value that validates best. Of several, the one that the setting prefers."""
        top = self.validated.max() - 1e-12
        tied = [v for v, share in zip(self.values, self.validated, strict=True) if share >= top]
        return min(tied, key=self.tuning.cost)

    def equation(self, value: Any) -> str:
        return self.family.equation(self.name, value)


def tunings(family: Family | ModelSpec) -> dict[str, Tuning]:
    """The settings that can be tuned, and how."""
    return {name: about.tuning for name, about in family.declared().items() if about.tuning}


def sweep_key(scene: Scene, name: str) -> tuple[object, ...]:
    """Scenes with the same key have the same sweep, so adopting a value repeats no work."""
    return fit_key(scene.but(**{name: tunings(scene.spec)[name].values[0]}))


def sweep(scene: Scene, name: str) -> Sweep:
    """Training and cross-validated accuracy for each value of one of the model's settings."""
    if name not in tunings(scene.spec):
        raise InputError(f"This model has no setting {quoted(name)} to tune.")
    scene = for_folds(scene)
    rows = _sample(scene, scene.spec.tuning_rows(scene, name))
    parts = [(rows, rows), *folds_of(scene, rows)]
    trials = scene.spec.tune_at_once(scene, name, parts) or _one_by_one(scene, name, parts)
    values, shares, left_out = trials
    mean, spread = shares[1:].mean(axis=0), shares[1:].std(axis=0, ddof=1)
    return Sweep(type(scene.spec), name, values, shares[0], mean, spread, len(rows), left_out)


def _one_by_one(scene: Scene, name: str, parts: list[Fold]) -> Trials:
    values = tunings(scene.spec)[name].values
    left_out: dict[Any, str] = {}

    def accuracies(value: Any) -> list[float]:
        trial = scene.but(**{name: value})
        try:
            trial.spec.check_tunable(trial)
            return in_turn(partial(fold_accuracy, trial), parts)
        except InputError as error:
            left_out[value] = str(error)
            return []

    shares = [found for found in in_turn(accuracies, values) if found]
    if not shares:
        raise InputError(next(iter(left_out.values())))
    return Trials(tuple(v for v in values if v not in left_out), np.array(shares).T, left_out)


def _sample(scene: Scene, affordable: float) -> Indices:
    """The training rows, or as many of them as keep the sweep to seconds."""
    train = np.flatnonzero(~sources.held_mask(scene))
    y = sources.samples_of(scene).y[train]
    size = max((size for size in SAMPLE_SIZES if size <= affordable), default=SAMPLE_SIZES[0])
    return train if len(train) <= size else train[~held_out(y, 1 - size / len(train), scene.split)]
