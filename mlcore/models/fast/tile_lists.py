"""Keeps each tile's candidates as a row of sample numbers, padded with blanks to one width."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Indices, Mask

CELLS = 1 << 18  # The most pairs of part and sample in one step.
PADDING = 1 << 17  # Working through this many blanks takes as long as starting another step.


class Kept(NamedTuple):
    """Which entries of their tile's list some parts keep. Parts go through the tiles in turn."""

    inherited: Indices  # [tile, sample]
    mask: Mask  # [part, sample]
    lengths: Indices

    def lists(self, parts: Indices, width: int, blank: int) -> Indices:
        """These parts' own candidates."""
        # numpy scans a mask without branching only if a tenth of it is set, so set that much more.
        size, lengths = len(parts) * self.mask.shape[1], self.lengths[parts]
        flat = np.ones(size + size // 9 + 1, dtype=bool)
        self.mask.take(parts, axis=0, out=flat[:size].reshape(len(parts), -1), mode="clip")
        entries = np.flatnonzero(flat)[: size - len(flat)]
        shifts = parts % len(self.inherited) - np.arange(len(parts))
        entries += (shifts * self.mask.shape[1]).repeat(lengths)

        candidates = np.full((len(parts), width), blank)
        filled = np.arange(width, dtype=np.int32) < lengths.astype(np.int32)[:, None]
        candidates[filled] = self.inherited.take(entries)
        return candidates

    def grouped(
        self, parts: Indices, pieces: Callable[[int], int]
    ) -> Iterator[tuple[Indices, int]]:
        """The parts in groups with lists of similar length, and the width that each group needs.

        `pieces` tells how many pieces a part with a list of some width is cut into next.
        """
        parts = parts[np.argsort(-self.lengths[parts])]
        widths = padded(self.lengths[parts])
        while len(parts):
            width = int(widths[0])
            most = max(CELLS // (pieces(width) * width), 1)
            blanks = np.cumsum(width - widths[:most])
            count = np.searchsorted(blanks, PADDING // pieces(width), side="right")
            yield parts[:count], width
            parts, widths = parts[count:], widths[count:]


def padded(lengths: Indices) -> Indices:
    """Room for a list and a blank or more. numpy is quickest at sorting multiples of 16."""
    return (lengths | 15) + 1
