"""The classes on the plot: each one's mean, and ellipses that hold shares of its Gaussian."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix, Vector
from mlcore.families.gaussian.densities import bells_of, user_units
from mlcore.families.gaussian.model import place_of
from mlcore.figures import style
from mlcore.figures.answer import Answer, plain_answer
from mlcore.figures.maps import model_axes
from mlcore.figures.plane import KeyEntry, markers, path
from mlcore.figures.style import Trace
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

SHARES = {0.5: 2.2, 0.95: 1.2}  # What each ellipse holds, and the width of its line.


def plotted_inputs(scene: Scene, fitted: Fitted[Any]) -> dict[int, int]:
    """The engine's input along each side (0 for x, 1 for y) that shows a number which it uses."""
    return {
        side: place
        for side, index in enumerate(model_axes(scene, fitted))
        if index is not None
        and fitted.encoding.inputs[index].level is None
        and (place := place_of(fitted.estimator, index)) is not None
    }


def ellipse(mean: Vector, covariance: Matrix, share: float, corners: int) -> Matrix:
    """In two dimensions, a Gaussian has the share 1 − exp(−d² / 2) within d standard deviations."""
    turn = np.linspace(0, 2 * np.pi, corners + 1)
    circle = np.sqrt(-2 * np.log(1 - share)) * np.column_stack([np.cos(turn), np.sin(turn)])
    return np.asarray(mean + circle @ np.linalg.cholesky(covariance).T)


def answer(scene: Scene, fitted: Fitted[Any]) -> Answer:
    sides = plotted_inputs(scene, fitted)
    under, over, key = list[Trace](), list[Trace](), list[KeyEntry]()
    if len(sides) == 2:
        under, over = _ellipses(scene, fitted, list(sides.values()))
        held = f"{words.listed(list(map(words.percent, SHARES)))} of each class's Gaussian"
        marginal = len(fitted.estimator.kept_) > 2
        held += ", over these two features (marginal)" if marginal else ""
        key = [KeyEntry("✛", "", "mean"), KeyEntry("◎", "", held)]
    else:
        if sides:
            under = _mean_lines(scene, fitted, *sides.popitem())
            key = [KeyEntry("╍", "", "mean")]
        key.append(KeyEntry("", "", "no ellipses: they need two numeric features in use"))
    return replace(plain_answer(scene, fitted), under=under, over=over, key=key)


def _ellipses(
    scene: Scene, fitted: Fitted[Any], inputs: list[int]
) -> tuple[list[Trace], list[Trace]]:
    def placed(Z: Matrix) -> Matrix:
        return np.column_stack([places(scene, fitted, at, inputs[at], Z[:, at]) for at in (0, 1)])

    bells, lines = bells_of(fitted), []
    corners = 720 if set(scene.log) & set(scene.axes) else 72  # Near 0, a log axis stretches it.
    for slot, bell in zip(fitted.slots.tolist(), bells, strict=True):
        for share, width in SHARES.items():
            points = ellipse(bell.mean[inputs], bell.covariance(inputs), share, corners)
            outline = path([placed(points)])
            name = f"{words.percent(share)} of {fitted.samples.classes[slot]}"
            line = style.line(name, outline["x"], outline["y"], style.colour(slot), width)
            lines.append(style.moving(line, f"ellipse{slot}-{share * 100:.0f}"))
    centres = placed(np.array([bell.mean[inputs] for bell in bells]))
    means = markers("means", "class mean", centres, "cross-thin-open", 15)
    means["marker"]["line"] = {"width": 2.5}
    return lines, [means]


def _mean_lines(scene: Scene, fitted: Fitted[Any], side: int, index: int) -> list[Trace]:
    means = np.array([bell.mean[index] for bell in bells_of(fitted)])
    low, high = sources.view_of(scene)[2 - 2 * side :][:2]
    across, lines = [2 * low - high, 2 * high - low], []
    for slot, at in zip(fitted.slots, places(scene, fitted, side, index, means), strict=True):
        x, y = ([float(at)] * 2, across)[:: -1 if side else 1]
        line = style.line("class mean", x, y, style.colour(slot), 2, "dash")
        lines.append(style.moving(line, f"mean{slot}"))
    return lines


def places(scene: Scene, fitted: Fitted[Any], side: int, index: int, z: Vector) -> Vector:
    """Where values of one of the engine's inputs lie along a side of the plot."""
    origin, unit = user_units(fitted, [index])
    with np.errstate(over="ignore"):
        return sources.axes_of(scene)[side].places(origin + unit * z)
