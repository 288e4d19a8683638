"""The marks along an axis of the plot: levels, a log scale, or large numbers."""

from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from mlcore import words
from mlcore.figures import style
from mlcore.scene.plot_axes import Axis

ACROSS_ROOM, UP_ROOM = 60, 54  # letters that fit end to end along each axis
SIDEWAYS_ROOM = 12  # and in the margin, at right angles to it
FEWEST_LETTERS = 6  # With less room than this along the axis, names are turned sideways.
LETTER_PIXELS = 6.5
MOST_TICKS = 8
_UNITS = {"k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}  # as plotly writes them


def ticks(axis: Axis, low: float, high: float, upright: bool, room: int) -> dict[str, Any]:
    """What a plotly axis needs beyond its range. plotly marks a plain axis by itself."""
    if axis.levels:
        return _levels(axis, low, high, upright, room)
    if axis.shift is not None:
        return _logarithmic(axis, low, high)
    if axis.piled and 1.5 < high - low < 12:
        return {"dtick": 1}
    return {"exponentformat": "B"} if _takes_unit(max(abs(low), abs(high))) else {}


def extra_margin(axis: Axis, upright: bool, room: int) -> int:
    """Pixels for names that are turned sideways. It ignores the view, so a zoom moves nothing."""
    if not axis.levels or _room_along(axis.levels, upright):
        return 0
    letters = min(max(map(_width, axis.levels)), room)
    return round(LETTER_PIXELS * max(letters - 2, 0))


def _levels(axis: Axis, low: float, high: float, upright: bool, room: int) -> dict[str, Any]:
    shown = [place for place in range(len(axis.levels)) if low <= place <= high]
    names = [axis.levels[place] for place in shown]
    along = _room_along(names, upright)
    return {
        "tickvals": shown,
        "ticktext": [style.plain(name, ACROSS_ROOM) for name in _shortened(names, along or room)],
        "tickangle": -90 if bool(along) == upright else 0,
        "showgrid": False,
    }


def _room_along(names: Sequence[str], upright: bool) -> int:
    """The letters that each name may take along the axis, or 0 if that would be too few."""
    along = (UP_ROOM if upright else ACROSS_ROOM) // max(len(names), 1)
    return along if along >= min(max(map(_width, names), default=0), FEWEST_LETTERS) else 0


def _width(name: str) -> int:
    """In Latin letters. A Chinese, Japanese or Korean character is as wide as two."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name)


def _shortened(names: Sequence[str], room: int) -> list[str]:
    """Cut at the end, the start or the middle: whichever tells most of the names apart."""

    def cut(head: float) -> list[str]:
        return [
            style.shortened(name, max(room * len(name) // max(_width(name), 1), 2), head)
            for name in names
        ]

    return max(map(cut, (1, 0, 0.5)), key=lambda short: len(set(short)))


def _takes_unit(value: float) -> bool:
    return 1e4 <= value < 1e15


def _written(value: float) -> str:
    if not _takes_unit(value):
        return words.significant(value, 4)
    unit = [unit for unit, size in _UNITS.items() if size <= value][-1]
    return words.significant(value / _UNITS[unit], 4) + unit


def _logarithmic(axis: Axis, low: float, high: float) -> dict[str, Any]:
    """Round values: the finest set of which not too many are in view."""
    first, last = (int(np.clip(end, -300, 300)) for end in (low - 2, high + 1))
    for digits in (np.arange(1, 10), np.array([1, 2, 5]), np.array([1])):
        values = np.outer(10.0 ** np.arange(first, last + 1), digits).ravel()
        values = np.append([0.0] if axis.shift else [], values[values >= (axis.shift or 0)])
        values = values[(low <= axis.places(values)) & (axis.places(values) <= high)]
        if len(values) <= MOST_TICKS:
            break
    if len(values) < 3:  # The view spans little of a power of ten.
        values = axis.values(np.linspace(low, high, 7)[1:-1])
    values = values[:: -(-len(values) // MOST_TICKS)]
    return {
        "tickvals": axis.places(values).tolist(),
        "ticktext": [_written(value) for value in values],
    }
