"""Tries two settings together, at every pair of their values. Test rows are not used."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mlcore.analysis import trials
from mlcore.analysis.scoring import FOLDS, folds_of, for_folds
from mlcore.analysis.trials import Fresh, Points
from mlcore.analysis.tuning import tunable, tunings
from mlcore.arrays import Indices, Matrix
from mlcore.errors import InputError, quoted
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import fit_key, input_count
from mlcore.scene.scene import Scene
from mlcore.scene.spec import Family

Pair = tuple[str, str]
Axes = tuple[tuple[Any, ...], tuple[Any, ...]]
Cell = tuple[int, int]  # A place among the first setting's values, and among the second's.

MOST_VALUES = 10  # of each setting
_SECONDS = 1.5 * trials.SECONDS
_COUNTS = (1, 2, 3, 5, 9, 15, 25, 51, 101, 201)  # for a setting that counts samples


@dataclass(frozen=True, eq=False)
class Grid:
    """The accuracy for each pair of values, as [first setting, second]. NaN where it is refused."""

    family: Family
    names: Pair
    axes: Axes
    validated: Matrix
    rows: Indices  # all the training rows, or a stratified sample
    refusal: str  # why the first empty cell is empty

    def settings(self, cell: Cell) -> dict[str, Any]:
        return {self.names[side]: self.axes[side][cell[side]] for side in (0, 1)}

    def equations(self, cell: Cell) -> str:
        return " with ".join(self.family.equation(*each) for each in self.settings(cell).items())

    def cell_of(self, scene: Scene) -> Cell | None:
        first, second = (scene.settings[name] for name in self.names)
        if first in self.axes[0] and second in self.axes[1]:
            return self.axes[0].index(first), self.axes[1].index(second)
        return None

    def best(self, accuracy: Matrix) -> Cell:
        """Of several cells that tie, the one that the settings prefer."""
        tuning = tunings(self.family)
        tied = [(i, j) for i, j in np.argwhere(accuracy >= np.nanmax(accuracy) - 1e-12).tolist()]
        return min(tied, key=lambda at: [tuning[n].cost(v) for n, v in self.settings(at).items()])


def pair_of(scene: Scene) -> Pair:
    """The settings in `scene.tuned`, made up to two. The length of training costs least to vary."""
    names, length = tunable(scene), scene.spec.length_setting
    if len(names) < 2:
        raise InputError("This model has fewer than two settings to tune.")
    usual = sorted(names, key=lambda name: (not scene.shows(name), name != length))
    first, second, *_ = dict.fromkeys(name for name in (*scene.tuned, *usual) if name in names)
    return first, second


def grid_key(scene: Scene, names: Pair) -> tuple[object, ...]:
    """Scenes with the same key have the same grid, so adopting a cell repeats no work."""
    neutral = scene.but(**{name: tunings(scene.spec)[name].values[0] for name in names})
    return fit_key(neutral), names, _plan(scene, names)[0]


def grid_search(scene: Scene, names: Pair) -> Grid:
    """Cross-validated accuracy for each pair of values. The scene's own are among them."""
    for name in names:
        if name not in tunings(scene.spec):
            raise InputError(f"This model has no setting {quoted(name)} to tune.")
    if names[0] == names[1]:
        raise InputError("Choose two different settings.")
    scene = for_folds(scene)
    axes, rows = _plan(scene, names)
    refusals: list[str] = []
    by_fold = in_turn(
        lambda fold: _scores(scene, names, axes, fold[0], trials.points(scene, fold[1]), refusals),
        folds_of(scene, rows),
    )
    validated = np.mean(by_fold, axis=0)
    if np.isnan(validated).all():
        raise InputError(refusals[0])
    return Grid(type(scene.spec), names, axes, validated, rows, next(iter(refusals), ""))


def on_fresh_points(scene: Scene, grid: Grid) -> Fresh | None:
    """The same cells, each fitted on all the grid's rows, and scored on new points."""
    if not (pattern := trials.known_pattern(scene)):
        return None
    scene = for_folds(scene)
    middle = scene.but(**grid.settings((len(grid.axes[0]) // 2, len(grid.axes[1]) // 2)))
    count = trials.fresh_count(middle, grid.rows, grid.validated.size)
    target = trials.fresh_points(pattern, count)
    accuracy = _scores(scene, grid.names, grid.axes, grid.rows, target, [])
    accuracy[np.isnan(grid.validated)] = np.nan
    return Fresh(accuracy, count, pattern.best_accuracy())


def _is_quick(scene: Scene, name: str) -> bool:
    """Does one fit serve all of this setting's values?"""
    return name == scene.spec.length_setting or scene.about(name).at_most_rows


def _scores(
    scene: Scene, names: Pair, axes: Axes, train: Indices, target: Points, refusals: list[str]
) -> Matrix:
    if _is_quick(scene, names[0]) and not _is_quick(scene, names[1]):
        return _scores(scene, names[::-1], axes[::-1], train, target, refusals).T

    def row(value: Any) -> Matrix:
        trial = scene.but(**{names[0]: value})
        accuracy, refused = trials.along(trial, names[1], axes[1], train, target)
        refusals.extend(refused.values())
        return accuracy

    return np.array(in_turn(row, axes[0]))


def _plan(scene: Scene, names: Pair) -> tuple[Axes, Indices]:
    """The values and rows that there is time for: fewer rows, fewer values, shorter training."""
    inputs, classes = input_count(scene), sources.training_classes(scene)
    in_a_fold = min(len(train) for train, _ in folds_of(scene))
    usual = {name: _values(scene, name, in_a_fold) for name in names}

    def axes(most: int) -> list[tuple[Any, ...]]:
        return [usual[n] if _is_quick(scene, n) else trials.thinned(usual[n], most) for n in names]

    def seconds(most: int, rows: int) -> float:
        fitted = [
            a[-1:] if _is_quick(scene, n) else a for n, a in zip(names, axes(most), strict=True)
        ]
        specs = (scene.spec.but(**dict(zip(names, at, strict=True))) for at in product(*fitted))
        return FOLDS * sum(spec.fit_seconds(rows * 4 // 5 + 1, inputs, classes) for spec in specs)

    rows = trials.affordable_rows(scene, lambda rows: seconds(MOST_VALUES, rows))
    counts = range(3, MOST_VALUES + 1)
    most = next((n for n in reversed(counts) if seconds(n, len(rows)) <= _SECONDS), 3)
    if (length := scene.spec.length_setting) in usual:
        while len(usual[length]) > 3 and seconds(most, len(rows)) > 2 * _SECONDS:
            usual[length] = usual[length][:-1]
    in_a_fold = min(len(train) for train, _ in folds_of(scene, rows))
    first, second = (
        _with_own(scene, name, values, in_a_fold)
        for name, values in zip(names, axes(most), strict=True)
    )
    return (first, second), rows


def _values(scene: Scene, name: str, in_a_fold: int) -> tuple[Any, ...]:
    if scene.about(name).at_most_rows:
        return tuple(count for count in _COUNTS if count <= in_a_fold)
    return trials.thinned(tunings(scene.spec)[name].values, MOST_VALUES)


def _with_own(scene: Scene, name: str, values: Sequence[Any], in_a_fold: int) -> tuple[Any, ...]:
    """With the scene's value in its place, unless it counts more samples than a fold has."""
    about, wanted = scene.about(name), {*values, scene.settings[name]}
    if about.choices:
        return tuple(value for value in about.choices if value in wanted)
    return tuple(value for value in sorted(wanted) if not about.at_most_rows or value <= in_a_fold)
