"""Tries one setting at many values, on folds of the training rows. Test rows are not used."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mlcore.analysis.scoring import Fold, fold_accuracy, folds_of, for_folds
from mlcore.arrays import Indices, Vector
from mlcore.data.splits import held_out
from mlcore.errors import InputError, quoted
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitter, fit_key, input_count
from mlcore.scene.scene import Scene
from mlcore.scene.settings import Tuning
from mlcore.scene.spec import Family, ModelSpec

if TYPE_CHECKING:
    from mlcore.analysis.trials import Fresh

SAMPLE_SIZES = (500, 1_000, 2_000, 5_000, 10_000, 20_000)
USUAL_ROWS = 2_000  # On this many, any model can be tuned in seconds,
USUAL_INPUTS = 200  # unless its categories give it more inputs than this.

# What `parts_for` gives out during a `nested_sweep`, in place of all the training rows.
_only: ContextVar[Indices | None] = ContextVar("only", default=None)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The accuracy at each value of one setting, with the others as they are."""

    family: Family
    name: str
    values: tuple[Any, ...]
    training: Vector
    validated: Vector  # the mean over the folds; NaN for a k above a fold's number of rows
    spread: Vector  # the folds' sample standard deviation
    rows: int  # how many training rows were used: all, or a stratified sample
    left_out: dict[Any, str]  # the values that could not be tried, each with the reason
    parts: Sequence[Fold] = ()  # as `parts_for` gave them
    fresh: "Fresh | None" = None  # `full_sweep` adds it

    @classmethod
    def of(
        cls, spec: ModelSpec, name: str, parts: list[Fold], found: dict[Any, Sequence[float] | str]
    ) -> Self:
        """`found` has each value's accuracy on each of the parts, or why there is none."""
        left_out = {value: why for value, why in found.items() if isinstance(why, str)}
        values = tuple(value for value in found if value not in left_out)
        if not values:
            raise InputError(next(iter(left_out.values())))
        training, *folds = np.array([found[value] for value in values]).T
        mean, spread = np.mean(folds, axis=0), np.std(folds, axis=0, ddof=1)
        rows = len(parts[0][0])
        return cls(type(spec), name, values, training, mean, spread, rows, left_out, parts)

    @property
    def tuning(self) -> Tuning:
        return tunings(self.family)[self.name]

    @property
    def counts_rows(self) -> bool:
        return self.family.declared()[self.name].at_most_rows

    @property
    def best(self) -> Any:
        """The value that validates best. Of several, the one that the setting prefers."""
        top = np.nanmax(self.validated) - 1e-12
        tied = [v for v, share in zip(self.values, self.validated, strict=True) if share >= top]
        return min(tied, key=self.tuning.cost)

    def equation(self, value: Any) -> str:
        return self.family.equation(self.name, value)


def tunings(family: Family | ModelSpec) -> dict[str, Tuning]:
    """The settings that can be tuned, and how."""
    return {name: about.tuning for name, about in family.declared().items() if about.tuning}


def tunable(scene: Scene) -> list[str]:
    """Those of them that have an effect now."""
    return [name for name in tunings(scene.spec) if name in scene.spec.in_use()]


def sweep_key(scene: Scene, name: str) -> tuple[object, ...]:
    """Scenes with the same key have the same sweep, so adopting a value repeats no work."""
    return fit_key(scene.but(**{name: tunings(scene.spec)[name].values[0]}))


def sweep(scene: Scene, name: str) -> Sweep:
    """Training and cross-validated accuracy for each value of one of the model's settings."""
    if name not in tunings(scene.spec):
        raise InputError(f"This model has no setting {quoted(name)} to tune.")
    scene = for_folds(scene)
    return scene.spec.tune(scene, name) or one_by_one(scene, name, _usual_parts(scene))


def best_value(scene: Scene, name: str, rows: Indices) -> Any:
    """The value that validates best on these training rows."""
    return nested_sweep(scene, name, rows).best


def nested_sweep(scene: Scene, name: str, rows: Indices) -> Sweep:
    """A sweep on these training rows, with no other row seen.

    The scene stays whole, so that a family checks its limits against all the training rows.
    """
    token = _only.set(rows)
    try:
        found = sweep(scene, name)
        if found.rows > len(rows):  # The family's `tune` made folds of its own, from other rows.
            found = one_by_one(for_folds(scene), name, _usual_parts(scene))
        return found
    finally:
        _only.reset(token)


def only_best_wanted() -> bool:
    """Is this sweep for `best_value`? Then it may leave out values that are slow and seldom win."""
    return _only.get() is not None


def values_to_try(scene: Scene, name: str) -> Sequence[Any]:
    tuning = tunings(scene.spec)[name]
    return tuning.ranked if tuning.ranked and only_best_wanted() else tuning.values


def _usual_parts(scene: Scene) -> list[Fold]:
    return parts_for(scene, USUAL_ROWS * min(1, USUAL_INPUTS / input_count(scene)))


def parts_for(scene: Scene, affordable: float) -> list[Fold]:
    """The training rows scored on themselves, then their folds. Too many rows are sampled."""
    size = max((size for size in SAMPLE_SIZES if size <= affordable), default=SAMPLE_SIZES[0])
    only = _only.get()
    rows = sampled(scene, sources.training_rows(scene) if only is None else only, size)
    scored = rows if only is None else rows[:1]  # `best_value` has no use for training accuracy.
    return [(rows, scored), *folds_of(scene, rows)]


def sampled(scene: Scene, rows: Indices, size: int) -> Indices:
    """A stratified sample of the rows, in their order, or all of them if they are no more."""
    if len(rows) <= size:
        return rows
    return rows[~held_out(sources.samples_of(scene).y[rows], 1 - size / len(rows), scene.split)]


def one_by_one(
    scene: Scene, name: str, parts: list[Fold], check: Callable[[Scene], object] = lambda _: None
) -> Sweep:
    """A fit for each value and part. A value that the fit or `check` refuses is left out."""
    values = values_to_try(scene, name)
    if not only_best_wanted() and (at_once := _all_at_once(scene, name, values, parts, check)):
        return at_once
    resumes = name == scene.spec.length_setting  # Then each part is trained just once.
    pairs = [(part, Fitter(part[0]) if resumes else None) for part in parts]

    def accuracies(value: Any) -> list[float] | str:
        trial = scene.but(**{name: value})
        try:
            check(trial)
            return in_turn(lambda pair: fold_accuracy(trial, *pair), pairs)
        except InputError as error:
            return str(error)

    found = zip(values, in_turn(accuracies, values), strict=True)
    return Sweep.of(scene.spec, name, parts, dict(found))


def _all_at_once(
    scene: Scene,
    name: str,
    values: Sequence[Any],
    parts: list[Fold],
    check: Callable[[Scene], object],
) -> Sweep | None:
    """By the family's `accuracies_along`, if that serves every value and part."""
    samples = sources.samples_of(scene)

    def along(part: Fold) -> Vector | None:
        target = samples.X[part[1]], samples.y[part[1]]
        return scene.spec.accuracies_along(scene, name, values, part[0], target)

    try:
        for value in values:
            check(scene.but(**{name: value}))
    except InputError:
        return None
    if (last := along(parts[-1])) is None:
        return None
    found = [*(each for each in in_turn(along, parts[:-1]) if each is not None), last]
    if len(found) < len(parts):
        return None
    by_value = dict(zip(values, np.transpose(found).tolist(), strict=True))
    return Sweep.of(scene.spec, name, parts, by_value)
