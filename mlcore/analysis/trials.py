"""What the curves and the heat map share: fit on some rows, score on others, and keep it quick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mlcore.analysis.refit import Refit
from mlcore.analysis.tuning import SAMPLE_SIZES, sampled
from mlcore.arrays import Indices, Matrix, Vector
from mlcore.data.pattern import Pattern
from mlcore.errors import InputError
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import Fitter, fit
from mlcore.scene.scene import Scene

T = TypeVar("T")
Points = tuple[Matrix, Indices]  # rows with all the samples' columns, and their labels

SECONDS = 3.0  # for a picture's fits. Times are estimates, so every machine draws the same picture.
FRESH_SECONDS = 2.0
_FRESH_COUNTS = (2_000, 5_000, sources.FRESH_POINTS)


@dataclass(frozen=True, eq=False)
class Fresh:
    """Accuracies on new points of a pattern."""

    accuracy: Vector
    count: int  # how many points each accuracy rests on
    bayes: float  # the best that any model can do


@dataclass(frozen=True, eq=False)
class Curve:
    """Accuracy against a count of samples or of features. NaN is a score that does not exist."""

    values: tuple[int, ...]
    training: Vector
    validated: Vector  # the mean over the folds
    spread: Vector  # the folds' sample standard deviation
    rows: int  # how many training rows were used: all, or a stratified sample
    left_out: dict[int, str]  # the values that could not be tried, each with the reason
    fresh: Fresh | None = None


def known_pattern(scene: Scene) -> Pattern | None:
    """The process behind the samples. Once they are edited, it no longer describes them."""
    return sources.pattern_of(scene) if scene.samples is None else None


def points(scene: Scene, rows: Indices) -> Points:
    samples = sources.samples_of(scene)
    return samples.X.take(rows, axis=0), samples.y[rows]


def fresh_points(pattern: Pattern, count: int) -> Points:
    new = pattern.fresh(count)
    return new.X, new.y


def fresh_count(scene: Scene, train: Indices, models: int) -> int:
    """How many fresh points there is time to predict with this many models like the scene's."""
    try:
        each = scene.spec.prediction_seconds(fit(scene, train))
    except InputError:
        return _FRESH_COUNTS[0]
    return largest(_FRESH_COUNTS, lambda count: models * count * each <= FRESH_SECONDS)


def largest(sizes: Sequence[int], fits: Callable[[int], bool]) -> int:
    """The largest size that fits, or else the smallest."""
    return max(filter(fits, sizes), default=min(sizes))


def affordable_rows(scene: Scene, seconds: Callable[[int], float]) -> Indices:
    """The training rows, or as large a stratified sample as `seconds` allows."""
    rows = sources.training_rows(scene)
    size = largest(SAMPLE_SIZES, lambda size: seconds(min(size, len(rows))) <= SECONDS)
    return sampled(scene, rows, size)


def thinned(values: Sequence[T], most: int) -> tuple[T, ...]:
    """Up to `most` of the values, evenly spaced from the first to the last."""
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round()
    return tuple(values[int(place)] for place in places)


def quick_enough(values: Sequence[T], seconds: Callable[[Sequence[T]], float]) -> tuple[T, ...]:
    """The values, or for a slow model as few as three of them."""
    counts = range(3, max(3, len(values)) + 1)
    return thinned(values, largest(counts, lambda n: seconds(thinned(values, n)) <= SECONDS))


def accuracies(
    scene: Scene, train: Indices, targets: Sequence[Points], fitter: Fitter | None = None
) -> list[float]:
    """Fit on the rows `train`, and score each set of points. A `fitter` must be for those rows."""
    model = Refit.on(scene, train, fitter)
    right = model.predict(np.vstack([X for X, _ in targets])) == np.hstack([y for _, y in targets])
    ends = np.cumsum([len(y) for _, y in targets])
    return [float(part.mean()) for part in np.split(right, ends[:-1])]


def along(
    scene: Scene, name: str, values: Sequence[Any], train: Indices, target: Points
) -> tuple[Vector, dict[Any, str]]:
    """The accuracy at each value of a setting, with NaN and a reason for those that are refused."""
    if (at_once := scene.spec.accuracies_along(scene, name, values, train, target)) is not None:
        return at_once, {}
    fitter, refused = Fitter(train), dict[Any, str]()  # It resumes a fit where it can.

    def accuracy(value: Any) -> float:
        try:
            return accuracies(scene.but(**{name: value}), train, [target], fitter)[0]
        except InputError as error:
            refused[value] = str(error)
            return np.nan

    return np.array(in_turn(accuracy, values)), refused


def each_possible(
    work: Callable[[int], T], values: Sequence[int]
) -> tuple[dict[int, T], dict[int, str]]:
    """The work on each value, and why it was refused for the rest. One at least must succeed."""
    found, refused = dict[int, T](), dict[int, str]()

    def attempt(value: int) -> None:
        try:
            found[value] = work(value)
        except InputError as error:
            refused[value] = str(error)

    in_turn(attempt, values)
    if not found:
        raise InputError(next(reversed(refused.values())))
    return found, refused
