"""Seeded, stratified splits: test rows, and folds for cross-validation."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Indices, Mask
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


def _places(codes: Indices, draws: ArrayLike) -> Indices:
    """Where each row stands when the rows are sorted by class, then by draw."""
    places = np.empty_like(codes)
    places[np.lexsort((np.asarray(draws), codes))] = np.arange(len(codes))
    return places
