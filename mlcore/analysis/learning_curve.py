"""Accuracy against the number of samples that the model learns from. Test rows are not used.

Each fold's model learns from the first so many of that fold's training rows. It is scored on those
rows, on the held-out fold, and for a pattern on a fifth of the fresh points. Past the folds' size,
five new draws of the pattern take the place of the folds.
"""

from collections.abc import Sequence

import numpy as np

from mlcore.analysis import trials
from mlcore.analysis.scoring import FOLDS, Fold, folds_of, for_folds
from mlcore.analysis.trials import Curve, Fresh, Points
from mlcore.arrays import Indices, Matrix
from mlcore.data.pattern import Pattern
from mlcore.data.splits import in_fair_order
from mlcore.errors import InputError
from mlcore.limits import MAX_GENERATED
from mlcore.progress import in_turn
from mlcore.scene import sources
from mlcore.scene.fitted import input_count
from mlcore.scene.scene import Scene

SIZES = (2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)
_MOST_SIZES = 8  # within the folds


def ordered_folds(scene: Scene, rows: Indices | None = None) -> list[Fold]:
    """The usual folds, with their training rows in an order whose every start is a fair sample."""
    y = sources.samples_of(scene).y
    folds = folds_of(scene, rows)
    return [(train[in_fair_order(y[train], scene.split)], held) for train, held in folds]


def learning_curve(scene: Scene, fresh: bool = True, sizes: Sequence[int] | None = None) -> Curve:
    """At these sizes, or at those that there is time for. `fresh` adds a pattern's new points."""
    scene = for_folds(scene)
    pattern = trials.known_pattern(scene) if fresh else None
    sizes, rows = _plan(scene, pattern) if sizes is None else (sizes, sources.training_rows(scene))
    folds = ordered_folds(scene, rows)
    in_a_fold = min(len(train) for train, _ in folds)
    most = MAX_GENERATED if pattern else in_a_fold
    if not 1 <= min(sizes) <= max(sizes) <= most:
        raise InputError(f"The number of samples must be from 1 to {most:,}.")
    count = trials.fresh_count(scene, rows, 2 * _MOST_SIZES) if pattern else 0
    new = _shared_out(pattern, count, len(folds)) if pattern else [[] for _ in folds]

    def scores(size: int, at: int) -> list[float]:
        """On the rows learnt from, on the held-out fold, and on any fresh points."""
        if pattern and size > in_a_fold:
            drawn = scene.but(samples=pattern.fresh(size, draw=at + 1), test=0, held=None)
            train = np.arange(size)
            seen, unseen = trials.accuracies(drawn, train, [trials.points(drawn, train), *new[at]])
            return [seen, np.nan, unseen]
        train, held = folds[at][0][:size], folds[at][1]
        own = [trials.points(scene, train), trials.points(scene, held)]
        return trials.accuracies(scene, train, [*own, *new[at]])

    def by_fold(size: int) -> Matrix:
        return np.array(in_turn(lambda at: scores(size, at), range(len(folds))))

    found, left_out = trials.each_possible(by_fold, sizes)
    table = np.array(list(found.values()))  # [size, fold, score]
    mean, spread = table.mean(axis=1), table[:, :, 1].std(axis=1, ddof=1)
    on_fresh = Fresh(mean[:, 2], count, pattern.best_accuracy()) if pattern else None
    return Curve(tuple(found), mean[:, 0], mean[:, 1], spread, len(rows), left_out, on_fresh)


def _shared_out(pattern: Pattern, count: int, models: int) -> list[list[Points]]:
    X, y = trials.fresh_points(pattern, count)
    return [[(X[part], y[part])] for part in np.array_split(np.arange(len(y)), models)]


def _plan(scene: Scene, pattern: Pattern | None) -> tuple[Sequence[int], Indices]:
    inputs, classes = input_count(scene), sources.training_classes(scene)

    def within(most: int) -> tuple[int, ...]:
        least = 10 if most >= 40 else 1
        smaller = [size for size in SIZES if max(least, classes) <= size <= 0.8 * most]
        return trials.thinned([*smaller, most], _MOST_SIZES)

    def seconds(sizes: Sequence[int]) -> float:
        return FOLDS * sum(scene.spec.fit_seconds(max(2, size), inputs, classes) for size in sizes)

    rows = trials.affordable_rows(scene, lambda rows: seconds(within(rows * 4 // 5)))
    in_a_fold = min(len(train) for train, _ in folds_of(scene, rows))
    sizes = list(within(in_a_fold))
    if pattern:
        more = [size for size in SIZES if 1.2 * in_a_fold <= size <= MAX_GENERATED]
        sizes += [size for size in more if seconds([size]) <= trials.SECONDS / 3]
    return sorted({*trials.quick_enough(sizes, seconds), in_a_fold}), rows
