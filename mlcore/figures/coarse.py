"""A map that is quick for any scene, to show while the exact one is worked out.

It has few pixels, and comes of a small model: the scene's own, fitted on a sample of the rows.
"""

import math
from typing import Any

import numpy as np

from mlcore.analysis.trials import largest
from mlcore.analysis.tuning import sampled
from mlcore.figures.images import class_image
from mlcore.figures.maps import on_map
from mlcore.scene import curve, sources
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

SECONDS = 0.04  # for the fit, and again for the pixels
SAMPLE_SIZES = (100, 200, 400, 800)
FEWEST_PIXELS, MOST_PIXELS = 16, 64  # a side
SAYS = "Coarse map, from a smaller model. The exact one is on its way."


def is_offered(scene: Scene) -> bool:
    """A registered model's speed is unknown, so only far fewer rows can make it quicker."""
    if scene.spec.is_foreign and sources.training_count(scene) < 4 * SAMPLE_SIZES[0]:
        return False
    return not curve.is_drawn(scene)


def coarse_image(scene: Scene) -> dict[str, Any]:
    """The map as a layout image."""
    scene, rows = scene.with_model(scene.spec.quicker()), sources.training_rows(scene)
    sizes = SAMPLE_SIZES[:1] if scene.spec.is_foreign else SAMPLE_SIZES
    size = largest(sizes, lambda size: _seconds(_scaled(scene, size), size) <= SECONDS)
    fitted = fit(_shortened(_scaled(scene, size), size), sampled(scene, rows, size))
    affordable = math.sqrt(SECONDS / fitted.spec.prediction_seconds(fitted))
    side = int(np.clip(affordable, FEWEST_PIXELS, MOST_PIXELS))
    indices = np.searchsorted(fitted.slots, on_map(scene, fitted, side, fitted.model.predict))
    return class_image(indices.astype(np.uint8), fitted.slots.tolist(), sources.view_of(scene))


def _scaled(scene: Scene, size: int) -> Scene:
    """A setting that counts rows, such as k, keeps its share of them."""
    spec, share = scene.spec, min(1, size / max(sources.training_count(scene), 1))
    counts = [name for name, about in spec.declared().items() if about.at_most_rows]
    return scene.but(**{name: math.ceil(getattr(spec, name) * share) for name in counts})


def _shortened(scene: Scene, size: int) -> Scene:
    """With only as many trees, rounds or epochs as there is time for."""
    if not (name := scene.spec.length_setting):
        return scene
    share = min(1, 2 * SECONDS / _seconds(scene, size))
    return scene.but(**{name: math.ceil(getattr(scene.spec, name) * share)})


def _seconds(scene: Scene, size: int) -> float:
    rows = min(size, sources.training_count(scene))
    return scene.spec.fit_seconds(rows, sources.width_of(scene), sources.training_classes(scene))
