"""Seeded, stratified splits: test rows, and folds for cross-validation."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.arrays import Indices, Mask
from mlcore.data.copies import Copies
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream


def held_out(y: ArrayLike, share: float, seed: int) -> Mask:
    """Mark round(share · n) test rows, or as many as leave every class a training row.

    Rows queue within their class by one draw each, and leave in order of how far along their
    queue they stand. So a higher share only adds rows, and a changed label moves only a few.
    """
    _, codes, counts = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    draws = stream(seed, Use.SPLIT).random_sample(len(codes))
    place = _places(codes, draws) - (counts.cumsum() - counts)[codes]
    order = np.lexsort((draws, (place + 0.5) / counts[codes]))
    spare = place < counts[codes] - 1
    test = np.zeros(len(codes), dtype=bool)
    test[order[spare[order]][: round(share * len(codes))]] = True
    return test


def stratified_folds(y: ArrayLike, folds: int, seed: int) -> Indices:
    """Each row's fold: the classes are shuffled, then dealt out in turn like cards."""
    _, codes = np.unique(np.asarray(y), return_inverse=True)
    return _places(codes, stream(seed, Use.FOLDS).random_sample(len(codes))) % folds


def shuffled(samples: Samples, seed: int) -> Indices:
    """All the rows. Those of a user's table are shuffled, so that its order decides no tie."""
    if samples.table is None:
        return np.arange(len(samples))
    return samples.memo(
        "shuffled", seed, lambda: stream(seed, Use.ORDER).permutation(Copies.of(samples).order)
    )


def held_samples(samples: Samples, share: float, seed: int) -> Mask:
    """`held_out`, with the copies of a row on one side."""
    rows, held = shuffled(samples, seed), np.empty(len(samples), dtype=bool)
    held[rows] = _with_copies(samples, rows, lambda y: held_out(y, share, seed))
    return held


def sample_folds(samples: Samples, rows: Indices, folds: int, seed: int) -> Indices:
    """`stratified_folds` of these rows, with the copies of a row in one fold."""
    return _with_copies(samples, rows, lambda y: stratified_folds(y, folds, seed))


def _with_copies(
    samples: Samples, rows: Indices, assign: Callable[[Indices], NDArray[Any]]
) -> NDArray[Any]:
    """Assign one of each set of copies by its label, and let the others follow it."""
    groups = Copies.of(samples).groups[rows]
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return assign(samples.y[rows[first]])[group]


def _places(codes: Indices, draws: ArrayLike) -> Indices:
    """Where each row stands when the rows are sorted by class, then by draw."""
    places = np.empty_like(codes)
    places[np.lexsort((np.asarray(draws), codes))] = np.arange(len(codes))
    return places
