"""Boosting on the plot: the probability, and each sample sized by how wrong it still is."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mlcore.families.ensemble.stages import EnsembleFit, Player, answers, frame_images, still_image
from mlcore.figures.answer import Answer, Frame, Stages, row_bytes
from mlcore.figures.blocks import threshold_rule
from mlcore.figures.plane import drawn_rows
from mlcore.scene.scene import Scene

_RIGHT_AREA, _WRONG_AREA = 0.3, 3.2  # times a mark's usual area


def answer(fitted: EnsembleFit) -> Answer:
    says = "A larger marker means a larger remaining error. The next tree corrects those"
    says += ", but never sees the hollow ones." if len(fitted.test) else "."
    return Answer(background=f"{says} {threshold_rule(fitted)}".strip())


def stages(scene: Scene, fitted: EnsembleFit) -> Stages:
    numbers = Player.of(scene, fitted).stages

    def frames() -> list[Frame]:
        pairs = zip(frame_images(scene, fitted, numbers), _sizes(fitted, numbers), strict=True)
        return [{"image": image, "sizes": sizes} for image, sizes in pairs]

    def still(number: int) -> Frame:
        return {"image": still_image(scene, fitted, number), "sizes": _sizes(fitted, [number])[0]}

    return Stages("round", numbers, frames, partial(answers, scene, fitted, numbers), still)


def _sizes(fitted: EnsembleFit, rounds: Sequence[int]) -> list[str]:
    """A mark's area grows evenly with 1 − the probability of the sample's own class."""
    model, rows = fitted.model, drawn_rows(len(fitted.samples))
    own = fitted.samples.y[rows] == fitted.slots[:, None]
    staged = model.scores(fitted.inputs(fitted.samples.X[rows]), rounds)
    right = [(shares * own).sum(axis=0) for shares in map(model.shares, staged, rounds)]
    areas = np.interp(right, (0, 1), (_WRONG_AREA, _RIGHT_AREA))
    return [row_bytes(100 * np.sqrt(each)) for each in areas]
