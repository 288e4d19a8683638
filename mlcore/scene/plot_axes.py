"""How a column's values lie along an axis of the plot: as they are, by their log, or as levels."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.arrays import Vector
from mlcore.data.samples import Samples

WIDEST_PILED = 40  # Over a wider range, jitter would not show.
_LARGEST_POWER = 300


@dataclass(frozen=True)
class Axis:
    levels: tuple[str, ...] = ()  # Level i lies at i.
    shift: float | None = None  # On a log axis, x lies at log₁₀(x + shift), so that 0 has a place.
    piled: bool = False  # It holds levels or a few whole numbers, so samples hide each other.
    jittered: bool = False  # They are spread out, so all of the band around a number stands for it.

    @property
    def is_linear(self) -> bool:
        return not (self.levels or self.jittered) and self.shift is None

    def places(self, values: Vector) -> Vector:
        if self.shift is None:
            return values
        return np.log10(np.maximum(values + self.shift, 10.0**-_LARGEST_POWER))

    def values(self, places: Vector) -> Vector:
        if self.levels:
            return np.asarray(np.rint(places).clip(0, len(self.levels) - 1) + 0.0)
        if self.shift is None:
            return np.asarray(np.rint(places) + 0.0) if self.jittered else places
        return np.asarray(10 ** places.clip(-_LARGEST_POWER, _LARGEST_POWER) - self.shift)


def axis_of(samples: Samples, column: int, log: bool, jitter: bool = False) -> Axis:
    axis = samples.memo(f"axis {column} {log}", (), lambda: _axis(samples, column, log))
    return replace(axis, jittered=jitter and axis.piled)


def suits_log(samples: Samples, column: int) -> bool:
    """Is it a column of numbers, with some positive and none negative?"""
    if samples.columns[column].levels:
        return False
    values = samples.X[:, column]
    return bool((values > 0).any() and not (values < 0).any())


def _axis(samples: Samples, column: int, log: bool) -> Axis:
    values = samples.X[:, column]
    if log and suits_log(samples, column):
        return Axis(shift=float(values[values > 0].min()) if (values == 0).any() else 0.0)
    levels, known = samples.columns[column].levels, values[~np.isnan(values)]
    few = len(known) and known.max() <= known.min() + WIDEST_PILED
    return Axis(levels, piled=bool(levels or (few and (np.floor(known) == known).all())))
