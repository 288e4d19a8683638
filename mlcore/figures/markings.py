"""Lines that do not depend on the present model: the Bayes boundary, and the pinned one."""

import zlib
from functools import lru_cache

import numpy as np

from mlcore.arrays import Matrix
from mlcore.data.pattern import Pattern
from mlcore.figures.contours import boundary, smoothed, zero_lines
from mlcore.scene import curve, sources
from mlcore.scene.pin import Pin, unpack
from mlcore.scene.scene import Scene, View

GRID = 300  # points a side
_FARTHEST = 1_000  # Much further from a pattern, rounding error would decide the most likely class.


def bayes_lines(scene: Scene) -> list[Matrix] | None:
    """The Bayes boundary in the scene's view, if the scene asks for it and has a pattern."""
    pattern = sources.pattern_of(scene) if scene.truth else None
    if pattern is None:
        return None
    x0, x1, y0, y1 = view = sources.view_of(scene)
    if scene.axes == (0, 1):
        return _bayes_lines(pattern, view)
    return [line[:, ::-1] for line in _bayes_lines(pattern, (y0, y1, x0, x1))]


@lru_cache(maxsize=64)
def _bayes_lines(pattern: Pattern, view: View) -> list[Matrix]:
    """Where the most likely class changes: log P(class | x) − log P(best rival | x) = 0."""
    reach = _FARTHEST * np.array([pattern.stretch, pattern.stretch, 1, 1])
    x0, x1, y0, y1 = np.clip(view, -reach, reach).tolist()
    if x0 == x1 or y0 == y1:
        return []
    posterior = pattern.posterior_grid(np.linspace(x0, x1, GRID), np.linspace(y0, y1, GRID))
    logs = np.log(np.moveaxis(posterior, -1, 0).clip(1e-300))
    likeliest = logs.argmax(axis=0)
    # Each class meets only the later ones, as dashes that were drawn twice would fill each other.
    leads = [
        np.where(likeliest < each, np.nan, logs[each] - logs[each + 1 :].max(axis=0))
        for each in range(len(logs) - 1)
    ]
    found = zero_lines(np.array(leads), (x0, x1, y0, y1))
    return [smoothed(line, view) for lines in found for line in lines]


def is_true_line(scene: Scene, lines: list[Matrix]) -> bool:
    """Do these lines all lie along the one that labelled the points, to a cell of the grid?"""
    if (line := sources.line_of(scene)) is None or not lines:
        return False
    normal, (x0, x1, y0, y1) = np.array(line[:2])[list(scene.axes)], sources.view_of(scene)
    cell = np.abs(normal) @ [x1 - x0, y1 - y0] / GRID
    return bool(np.abs(np.vstack(lines) @ normal + line[2]).max() < 1.5 * cell)


def plane_number(scene: Scene) -> int:
    """A checksum of what the plot's axes stand for."""
    sides = 2
    if curve.is_drawn(scene):  # Its second axis is the probability.
        scene, sides = curve.across(scene), 1
    names = [sources.samples_of(scene).names[at] for at in scene.axes[:sides]]
    scales = [(axis.levels, axis.shift) for axis in sources.axes_of(scene)[:sides]]
    return zlib.crc32(ascii((scene.data, names, scales, float(sources.stretch_of(scene)))).encode())


def pin_of(scene: Scene) -> Pin | None:
    """The pinned boundary, unless it was taken on other data or axes."""
    pin = unpack(scene.pin) if scene.pin else None
    return pin if pin and pin.plane == plane_number(scene) else None


@lru_cache(maxsize=32)
def pinned_lines(pin: Pin) -> list[Matrix]:
    return [smoothed(line, pin.view) for line in boundary(pin.slots, pin.view)]
