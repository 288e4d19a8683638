"""The samples that a scene's data settings stand for, and the features that are in use."""

import numpy as np

from mlcore.arrays import Mask
from mlcore.data import bundled
from mlcore.data.generators import GENERATORS, Line
from mlcore.data.pattern import Pattern
from mlcore.data.samples import Samples
from mlcore.scene.scene import COMPLICATIONS, TABLES, Scene

# The example in the README of php-ml.
EXAMPLE = Samples(
    np.array([[1, 3], [1, 4], [2, 4], [3, 1], [4, 1], [4, 2]]), np.repeat([0, 1], 3), ("a", "b")
)
BLANK = Samples(np.empty((0, 2)), np.empty(0, dtype=np.intp), ("a", "b"))
FRESH_POINTS = 10_000


def is_table(scene: Scene) -> bool:
    """Do the features have units of their own, unlike points in a plane?"""
    return scene.data in TABLES


def samples_of(scene: Scene) -> Samples:
    """The scene's own samples if it has any, and otherwise those that its settings name."""
    if scene.samples is not None:
        return scene.samples
    if pattern := pattern_of(scene):
        return pattern.samples(scene.n)
    if scene.data in bundled.BUNDLED:
        return bundled.load(scene.data)
    return EXAMPLE if scene.data == "example" else BLANK


def pattern_of(scene: Scene) -> Pattern | None:
    """The process that made the scene's points, though the user may have edited them since."""
    if scene.data not in GENERATORS:
        return None
    complications = {name: getattr(scene, name) for name in COMPLICATIONS}
    return Pattern(scene.data, scene.noise, scene.seed, scene.classes, **complications)


def stretch_of(scene: Scene) -> float:
    """What x has been multiplied by. Only a pattern is stretched."""
    return scene.stretch if scene.data in GENERATORS else 1.0


def fresh_samples(scene: Scene) -> Samples | None:
    """New points of the scene's pattern, if it has one."""
    pattern = pattern_of(scene)
    return pattern.fresh(FRESH_POINTS) if pattern else None


def line_of(scene: Scene) -> Line | None:
    """The line that labelled the points, if one did."""
    pattern = pattern_of(scene)
    return pattern.line if pattern else None


def flipped(scene: Scene) -> Mask:
    """Which samples have the label of the other side of the true line."""
    samples, line = samples_of(scene), line_of(scene)
    if line is None:
        return np.zeros(len(samples), dtype=bool)
    with np.errstate(all="ignore"):
        side = line[0] * samples.X[:, 0] + line[1] * samples.X[:, 1] + line[2] > 0
    wrong: Mask = (samples.y < 2) & (side != (samples.y == 1))
    return wrong


def features_of(scene: Scene) -> list[int]:
    """The columns that the user lets the model see."""
    return list(scene.features or range(len(samples_of(scene).columns)))


def named_features(scene: Scene) -> dict[str, list[int]]:
    """Those columns by the user's name for each. A category saved in format 1 has several."""
    columns, named = samples_of(scene).columns, dict[str, list[int]]()
    for place in features_of(scene):
        named.setdefault(columns[place].source, []).append(place)
    return named


def width_of(scene: Scene) -> int:
    """How many inputs the features give a model, at most."""
    columns = samples_of(scene).columns
    return sum(columns[at].width for at in features_of(scene))


def level_groups(samples: Samples) -> dict[str, list[int]]:
    """The 0/1 columns that stand for each category, in a table saved in format 1."""
    groups: dict[str, list[int]] = {}
    for index, column in enumerate(samples.columns):
        if column.level is not None:
            groups.setdefault(column.source, []).append(index)
    return groups
