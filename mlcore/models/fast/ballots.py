"""Adds up by class what is known of the samples on some tiles' shortlists.

A tile's parts share its list, and so its classes. Marks are counted as bits, many at a time, and
amounts are summed by one matrix product for each tile.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Mask
from mlcore.models.distance import Floats

Integers = NDArray[np.signedinteger[Any]]


class Ballots:
    """For `classes` as [tile, sample]. Tables are [part, sample], and results [class, part]."""

    def __init__(self, classes: Integers, class_count: int) -> None:
        self.classes, self.members = classes, members_of(classes, class_count)
        self.words = _packed(self.members)

    def counts(self, marked: Mask) -> Integers:
        """How many samples are marked."""
        both = _packed(self._by_tile(marked))[:, None] & self.words[:, :, None]
        narrow = np.min_scalar_type(-marked.shape[1])  # The blank is never marked.
        counts: Integers = np.bitwise_count(both).view(np.int8).sum(axis=0, dtype=narrow)
        return counts.reshape(len(counts), -1)

    def totals(self, *tables: Floats) -> list[Floats]:
        """The sums of each table."""
        members = self.members.astype(tables[0].dtype).transpose(1, 2, 0)
        sums = ((self._by_tile(table).swapaxes(0, 1) @ members).T for table in tables)
        return [np.ascontiguousarray(each).reshape(len(each), -1) for each in sums]

    def _by_tile(self, table: NDArray[Any]) -> NDArray[Any]:
        return table.reshape(-1, *self.classes.shape)


def members_of(classes: Integers, class_count: int) -> Mask:
    """Marks by class, along a new first axis."""
    members: Mask = classes == np.arange(class_count, dtype=np.int8)[:, None, None]
    return members


def _packed(marks: Mask) -> NDArray[np.unsignedinteger[Any]]:
    """The marks along the last axis, a multiple of 8, as words of bits along the first."""
    words = np.packbits(marks).view(f"u{math.gcd(marks.shape[2], 64) // 8}")
    return np.ascontiguousarray(words.reshape(*marks.shape[:2], -1).transpose(2, 0, 1))
