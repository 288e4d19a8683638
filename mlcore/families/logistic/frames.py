"""The plot at each iterate: its shading, its boundary, and how faint each sample is."""

import base64
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from contourpy import LineType, contour_generator

from mlcore.arrays import Matrix
from mlcore.families.logistic.boundary import LogisticFit, cut, score_batches
from mlcore.families.logistic.fit_tab import live_texts
from mlcore.figures.answer import Frame
from mlcore.figures.images import shaded_images
from mlcore.figures.plane import drawn_rows, path
from mlcore.models.logistic import Step, softmax
from mlcore.scene import sources
from mlcore.scene.scene import Scene, View

LEAST_OPACITY = 0.3  # So that no point vanishes.


def frames(scene: Scene, fitted: LogisticFit) -> list[Frame]:
    """For each iterate: the shading, the boundary, and a byte of opacity for each drawn row."""
    steps = fitted.model.steps_
    pictures = _pictures(scene, fitted, steps[:-1], 80 if len(steps) <= 30 else 48)
    pictures += _pictures(scene, fitted, steps[-1:], 160)
    rows = drawn_rows(len(fitted.samples))
    own = fitted.samples.y[rows, None] == fitted.model.classes_
    opacities = [
        np.rint(255 * np.maximum((softmax(scores) * own).sum(axis=2), LEAST_OPACITY))
        for scores in score_batches(fitted, fitted.samples.X[rows], steps)
    ]
    faintness = np.vstack(opacities).astype(np.uint8, order="C")
    for picture, opacity, texts in zip(pictures, faintness, live_texts(scene, fitted), strict=True):
        picture.update({"opacity": base64.b64encode(opacity).decode(), "texts": texts})
    return pictures


def _pictures(scene: Scene, fitted: LogisticFit, steps: Sequence[Step], size: int) -> list[Frame]:
    """Shading and boundary from a grid whose outermost points lie on the edges of the view."""
    view = x0, x1, y0, y1 = sources.view_of(scene)
    xs, ys = np.linspace(x0, x1, size), np.linspace(y0, y1, size)
    grid = sources.from_plane(scene, np.column_stack([np.tile(xs, size), np.repeat(ys, size)]))
    dx, dy = (xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2
    extent = (x0 - dx, x1 + dx, y0 - dy, y1 + dy)
    slots = fitted.model.classes_.tolist()
    pictures: list[Frame] = []
    for batch in score_batches(fitted, grid, steps):
        classes_first = np.ascontiguousarray(np.moveaxis(batch, 2, 0))
        scores = classes_first.clip(-1e150, 1e150).reshape(len(slots), -1, size, size)
        if len(slots) == 2:
            odds = scores[1] - cut(fitted)
            predicted, lead = odds > 0, np.abs(np.tanh(odds / 2))  # |p − (1 − p)| at 0.5
            straight = fitted.model.degree == 1 and sources.is_linear(scene)
            stride = size - 1 if straight else 1  # Four corners fix a line.
            margins = [odds[:, ::stride, ::stride]]
        else:
            predicted, top = scores.argmax(axis=0), scores.max(axis=0)
            wins = predicted == np.arange(len(slots)).reshape(-1, 1, 1, 1)
            second = np.where(wins, -np.inf, scores).max(axis=0)
            lead = -np.expm1(second - top) / np.exp(scores - top).sum(axis=0)
            margins = [
                own - np.where(won, second, top)
                for own, won in zip(scores, wins, strict=True)
                if won.any()
            ]
        images = shaded_images(predicted, lead, slots, extent)
        lines = zip(*(_zero_lines(margin, view) for margin in margins), strict=True)
        for image, by_class in zip(images, lines, strict=True):
            line = path(list(chain(*by_class)))
            pictures.append({"image": image, "x": line["x"], "y": line["y"]})
    return pictures


def _zero_lines(grids: Matrix, view: View) -> list[list[Matrix]]:
    """For each of several even grids over the view, where its values pass through 0."""
    count, size, _ = grids.shape
    x0, x1, y0, y1 = view
    cell = np.array([x1 - x0, y1 - y0]) / (size - 1)
    decimals = min(4 - int(np.log10(min(x1 - x0, y1 - y0))), 300)
    rounded = 0 <= decimals < 12 and max(map(abs, view)) < 1e15
    # One search serves them all, stacked with a row of gaps between.
    stack = np.pad(grids, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, size)
    pieces: Any = contour_generator(z=stack, line_type=LineType.Separate).lines(0)
    found: list[list[Matrix]] = [[] for _ in range(count)]
    for piece in pieces:
        grid = int((piece[0, 1] + 0.5) // (size + 1))
        place = (piece - (0, grid * (size + 1))) * cell + (x0, y0)
        found[grid].append(place.round(decimals) if rounded else place)
    return found
