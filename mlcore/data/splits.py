"""Seeded, stratified splits: test rows, and folds for cross-validation."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Indices, Mask, Vector
from mlcore.data.copies import Copies, numbered
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream


def held_out(y: ArrayLike, share: float, seed: int, sizes: Indices | None = None) -> Mask:
    """Mark round(share · n) test rows, or as many as leave every class a training row.

    Rows queue within their class by one draw each, and leave in order of how far along their
    queue they stand. So a higher share only adds rows, and a changed label moves only a few.
    With `sizes`, each label stands for that many rows, which stay together.
    """
    _, codes = np.unique(np.asarray(y), return_inverse=True)
    draws = stream(seed, Use.SPLIT).random_sample(len(codes))
    along, spare = _queued(codes, draws)
    order = np.lexsort((draws, along))
    sizes = np.ones(len(codes), dtype=np.intp) if sizes is None else sizes
    queue, test = order[spare[order]], np.zeros(len(codes), dtype=bool)
    test[queue] = sizes[queue].cumsum() - sizes[queue] / 2 < round(share * sizes.sum())
    return test


def stratified_folds(y: ArrayLike, folds: int, seed: int) -> Indices:
    """Each row's fold: the classes are shuffled, then assigned to the folds in turn."""
    _, codes = np.unique(np.asarray(y), return_inverse=True)
    return _places(codes, stream(seed, Use.FOLDS).random_sample(len(codes))) % folds


def in_fair_order(y: Indices, seed: int) -> Indices:
    """A shuffle whose every start has the classes in proportion, after one row of each."""
    order = stream(seed, Use.ORDER, 1).permutation(len(y))
    queues = [order[y[order] == code] for code in np.flatnonzero(np.bincount(y))]
    along = [np.r_[0, (np.arange(1, len(queue)) + 0.5) / len(queue)] for queue in queues]
    return np.concatenate(queues)[np.argsort(np.concatenate(along), kind="stable")]


def shuffled(samples: Samples, seed: int) -> Indices:
    """All the rows. Those of a user's table are shuffled, so that its order decides no tie."""
    if samples.table is None:
        return np.arange(len(samples))
    return samples.memo(
        "shuffled", seed, lambda: stream(seed, Use.ORDER).permutation(Copies.of(samples).order)
    )


def in_proportion(samples: Samples, rows: Indices, features: list[int]) -> Indices:
    """A table's rows, with those that are alike in features and label spread evenly through them.

    Of many samples that tie in distance, only the first k vote. These are then a fair sample of all
    that tie, where a shuffle alone would leave the vote to chance.
    """
    if samples.table is None:
        return rows
    kinds = samples.memo(
        "kinds",
        tuple(features),
        lambda: numbered(np.column_stack([samples.X[:, features], samples.y])),
    )
    return rows[np.argsort(_queued(kinds[rows], np.arange(len(rows)))[0], kind="stable")]


def held_samples(samples: Samples, share: float, seed: int) -> Mask:
    """`held_out`, with the copies of a row on one side."""
    rows, held = shuffled(samples, seed), np.empty(len(samples), dtype=bool)
    y, group = _one_of_each(samples, rows)
    held[rows] = held_out(y, share, seed, np.bincount(group))[group]
    return held


def sample_folds(samples: Samples, rows: Indices, folds: int, seed: int) -> Indices:
    """`stratified_folds` of these rows, with the copies of a row in one fold."""
    y, group = _one_of_each(samples, rows)
    return stratified_folds(y, folds, seed)[group]


def _one_of_each(samples: Samples, rows: Indices) -> tuple[Indices, Indices]:
    """A label for each set of copies among these rows, and each row's set."""
    groups = Copies.of(samples).groups[rows]
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return samples.y[rows[first]], group


def _queued(codes: Indices, draws: ArrayLike) -> tuple[Vector, Mask]:
    """How far along the queue for its code each row stands, and whether any is behind it."""
    counts = np.bincount(codes)
    place = _places(codes, draws) - (counts.cumsum() - counts)[codes]
    return (place + 0.5) / counts[codes], place < counts[codes] - 1


def _places(codes: Indices, draws: ArrayLike) -> Indices:
    """Where each row stands when the rows are sorted by class, then by draw."""
    places = np.empty_like(codes)
    places[np.lexsort((np.asarray(draws), codes))] = np.arange(len(codes))
    return places
