"""Checks that a scene's settings fit its samples."""

from mlcore.data.generators import GENERATORS
from mlcore.errors import InputError, quoted
from mlcore.scene.pin import unpack
from mlcore.scene.scene import Scene
from mlcore.scene.sources.samples import is_table, samples_of


def checked(scene: Scene) -> Scene:
    """The scene, if its settings fit its samples."""
    samples = samples_of(scene)
    width = len(samples.columns)
    expected = 2 + scene.useless if scene.data in GENERATORS else 2
    if not is_table(scene) and width != expected:
        raise InputError(
            f"data is {scene.data}, which has {expected} features, but the samples have {width}."
        )
    if scene.data == "upload" and scene.samples is None:
        raise InputError("data is upload, but no table came with it.")
    for name, columns in (
        ("features", scene.features or ()),
        ("axes", scene.axes),
        ("log", scene.log),
    ):
        if max(columns, default=0) >= width:
            raise InputError(
                f"{name} names column {max(columns)}, but the columns run from 0 to {width - 1}."
            )
    if scene.axes[0] == scene.axes[1] and width > 1:
        raise InputError(f"axes names column {scene.axes[0]} twice. Choose two different columns.")
    if not is_table(scene) and max(scene.axes) > 1:
        raise InputError("axes names a useless feature, but a pattern's plot shows x and y.")
    lengths = (width,) if is_table(scene) else (2, width)
    if scene.query is not None and len(scene.query) not in lengths:
        raise InputError(f"query needs {width} numbers, one a feature, but has {len(scene.query)}.")
    for column, value in zip(samples.columns, scene.query or (), strict=False):
        if column.levels and value not in range(len(column.levels)):
            raise InputError(
                f"query has {value:g} for {quoted(column.name)}, whose levels are numbered from 0 "
                f"to {len(column.levels) - 1}."
            )
    if scene.pin:
        unpack(scene.pin)
    if scene.row is not None and scene.row >= len(samples):
        raise InputError(f"row is {scene.row}, but there are {len(samples)} samples.")
    if scene.held and scene.held[-1] >= len(samples):
        raise InputError(f"held names row {scene.held[-1]}, but there are {len(samples)} samples.")
    return scene
