"""Each class's prior × density along a line through the query, parallel to one side of the plot."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlcore.arrays import Vector
from mlcore.families.gaussian import plot
from mlcore.families.gaussian.densities import ClassGaussian, bells_of, engine_input
from mlcore.figures import style
from mlcore.figures.plane import markers, plot_axis
from mlcore.figures.style import Figure
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

_AROUND_THE_PEAK = np.linspace(-4, 4, 49)  # standard deviations


def curves_figure(scene: Scene, fitted: Fitted[Any], side: int, index: int) -> Figure:
    """The curves span the view. Their heights are shares of the tallest, as any could underflow."""
    axis, (low, high) = sources.axes_of(scene)[side], sources.view_of(scene)[2 * side :][:2]
    query = sources.query_of(scene)
    rows = np.tile(query, (61, 1))
    rows[:, scene.axes[side]] = replace(axis, jittered=False).values(np.linspace(low, high, 61))
    evenly = fitted.estimator.scaled(fitted.inputs(rows))[:, index]
    z = engine_input(fitted, query)
    curves = [
        _along(bell, prior, z, index, evenly)
        for bell, prior in zip(bells_of(fitted), fitted.estimator.priors, strict=True)
    ]
    tallest = max(logs.max() for _, logs in curves)
    star = float(axis.places(query[[scene.axes[side]]])[0])
    lines, dots = [], []
    for slot, (values, logs) in zip(fitted.slots.tolist(), curves, strict=True):
        x, y = plot.places(scene, fitted, side, index, values), np.exp(logs - tallest)
        name, colour = fitted.samples.classes[slot], style.colour(slot)
        line = style.line(name, x.tolist(), y.round(5).tolist(), colour)
        lines.append(line | {"uid": f"curve{slot}", "fill": "tozeroy", "fillcolor": f"{colour}1f"})
        at = np.array([[star, y[value]] for value in np.flatnonzero(values == z[index])[:1]])
        dot = markers(f"product{slot}", name, at.reshape(-1, 2), style.symbol(slot), 11)
        dot["marker"] |= {"color": colour, "line": {"width": 1, "color": style.PAPER}}
        dots.append(dot)
    dots.sort(key=lambda dot: dot["y"])  # The largest product is drawn on top.
    rule = style.line("query", [star, star], [0, 1.1], style.INK, 1.2, "dot")
    return style.figure(
        [*lines, rule, markers("star", "query", np.array([[star, 1.1]]), "star", 13), *dots],
        plot_axis(scene, side),
        style.axis("prior × density", range=[-0.05, 1.18], showticklabels=False, showgrid=False),
        margin={"l": 24, "r": 8, "t": 2, "b": 36},
    )


def _along(
    bell: ClassGaussian, prior: float, z: Vector, index: int, evenly: Vector
) -> tuple[Vector, Vector]:
    """Values of one input, with the others at `z`'s, and the log of the product up to a constant.

    Along a line it is again a Gaussian. That may be narrow, so it gets points around its peak.
    """
    step = (np.arange(len(z)) == index).astype(float)
    start, slope = bell.turned(np.array([np.where(step, 0, z - bell.mean), step]))
    peak, width = -(start @ slope) / (slope @ slope), 1 / np.linalg.norm(slope)
    values = np.array([*evenly, *(bell.mean[index] + peak + width * _AROUND_THE_PEAK), z[index]])
    values = np.unique(values[(evenly[0] <= values) & (values <= evenly[-1])])
    squares = ((start + np.outer(values - bell.mean[index], slope)) ** 2).sum(axis=1)
    return values, np.log(prior) - 0.5 * (squares + np.log(bell.variances).sum())
