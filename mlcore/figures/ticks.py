"""The marks along an axis of the plot that holds categories or a log scale."""

from typing import Any

import numpy as np

from mlcore import words
from mlcore.figures import style
from mlcore.scene.plot_axes import Axis

ACROSS_ROOM, UP_ROOM = 60, 54  # characters that fit end to end along each axis
SIDEWAYS_ROOM = 5  # and in the margin, at right angles to it
MOST_TICKS = 8


def ticks(axis: Axis, low: float, high: float, upright: bool) -> dict[str, Any]:
    """What a plotly axis needs beyond its range. plotly marks a plain axis by itself."""
    if axis.levels:
        return _levels(axis, low, high, upright)
    if axis.shift is not None:
        return _logarithmic(axis, low, high)
    return {"dtick": 1} if axis.piled and 1.5 < high - low < 12 else {}


def _levels(axis: Axis, low: float, high: float, upright: bool) -> dict[str, Any]:
    shown = [place for place in range(len(axis.levels)) if low <= place <= high]
    along = (UP_ROOM if upright else ACROSS_ROOM) // max(len(shown), 1)
    longest = max((len(axis.levels[place]) for place in shown), default=0)
    fits = along >= min(longest, SIDEWAYS_ROOM + 1)
    return {
        "tickvals": shown,
        "ticktext": [
            style.plain(axis.levels[at], along if fits else SIDEWAYS_ROOM) for at in shown
        ],
        "tickangle": -90 if fits == upright else 0,
        "showgrid": False,
    }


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
        "ticktext": [words.significant(value, 4) for value in values],
    }
