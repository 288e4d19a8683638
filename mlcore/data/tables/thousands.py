"""The fast path for thousands separators, which works on the bytes of many cells at once.

Taking a separator out would move every later cell. So it changes places with the digits before it
and becomes a leading zero: 12,345 turns into 012345, and each cell keeps its length.
"""

import numpy as np
from numpy.typing import NDArray

from mlcore.arrays import Indices, Mask

Bytes = NDArray[np.uint8]

_LONGEST = 32  # bytes in a cell, which bounds the number of passes
_BATCH = 16_000  # cells, so that all the passes run in the processor's cache
_MARGIN = np.zeros(4, np.uint8)


def ungrouped(raw: Bytes, bounds: Indices, group: str) -> Bytes | None:
    """The cells without `group`; None unless it always parts a leading number into threes."""
    if np.diff(bounds).max() > _LONGEST:
        return None
    bare = np.empty_like(raw)
    for first in range(0, len(bounds) - 1, _BATCH):
        part = bounds[first : first + _BATCH + 1]
        start, stop = part[0], part[-1]
        if (text := _ungrouped(raw[start:stop], part - start, group)) is None:
            return None
        bare[start:stop] = text
    return bare


def _ungrouped(raw: Bytes, bounds: Indices, group: str) -> Bytes | None:
    """Masks are shifted by slicing. The margins keep every cell clear of their ends."""
    text = np.concatenate([_MARGIN, raw, _MARGIN])
    inside = np.ones(len(text), dtype=bool)  # all but the first byte of each cell
    inside[np.add(bounds, len(_MARGIN), dtype=np.intp)] = False
    marks, digits = text == ord(group), _is_digit(text)

    later, joined = digits & inside, digits[:-1] & inside[1:]  # not first, and not last
    three_after = later[2:-3] & later[3:-2] & later[4:-1] & ~later[5:]
    if (marks[1:-4] & ~(joined[:-4] & three_after)).any():
        return None

    text *= (~marks).view(np.uint8)
    while True:  # Each round takes every separator past one group.
        ones = joined & marks[1:]
        tens = joined[:-1] & ones[1:]
        hundreds = joined[:-2] & tens[1:]
        if (joined[:-3] & hundreds[1:]).any():
            return None
        moving = ones[:-2] | tens[:-1] | hundreds
        carried = text[:-3] * moving.view(np.uint8)
        text[:-3] -= carried
        text[1:-2] += carried
        marks[:-3] |= moving
        marks[1:-2] &= ~moving

        behind = marks[1:] & inside[1:] & ~marks[:-1]
        if behind.any():
            behind &= inside[:-1] | ((text[:-1] != ord("-")) & (text[:-1] != ord("+")))
        if not behind.any():
            break
        joined = _is_digit(text[:-1]) & inside[1:]
        if (behind & ~joined).any():
            return None

    if (marks[:-1] & (text[1:] == ord("0"))).any():
        return None
    text += marks.view(np.uint8) * np.uint8(ord("0"))
    return text[len(_MARGIN) : -len(_MARGIN)]


def _is_digit(text: Bytes) -> Mask:
    return (text >= ord("0")) & (text <= ord("9"))
