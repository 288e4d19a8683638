"""The forest on the plot: its vote share, and one chosen tree with the rows that it drew."""

from functools import partial

import numpy as np

from mlcore.arrays import Matrix
from mlcore.families.ensemble.small_maps import steps_on_map
from mlcore.families.ensemble.stages import EnsembleFit, Player, answers, frame_images, still_image
from mlcore.families.forest.model import draws
from mlcore.figures import maps, style
from mlcore.figures.answer import Answer, Frame, Stages, row_bytes
from mlcore.figures.blocks import threshold_rule
from mlcore.figures.plane import KeyEntry, Path, drawn_rows, path
from mlcore.scene import sources
from mlcore.scene.scene import Scene

_OUTLINE_SIZE = 256
_FAINT = 50  # of 255


def chosen_tree(scene: Scene, fitted: EnsembleFit) -> int | None:
    """The tree in focus, counted from 1, if there is one of that number."""
    return scene.focus if scene.focus and scene.focus <= fitted.model.length else None


def answer(scene: Scene, fitted: EnsembleFit) -> Answer:
    if (tree := chosen_tree(scene, fitted)) is None:
        says = f"A stronger colour means a larger majority. {threshold_rule(fitted)}"
        return Answer(background=says.strip())
    edges = fitted.memo("edges", (maps.map_key(scene), tree), lambda: _edges(scene, fitted, tree))
    line = style.line(f"tree {tree}", edges["x"], edges["y"], style.FITTED_LINE, 2)
    return Answer(
        under=[style.moving(line, "tree")],
        key=[KeyEntry("━", style.FITTED_LINE, f"tree {tree}")],
        background=f"The line is the boundary of tree {tree}. It did not train on the faint "
        "samples, and drew the large ones more than once.",
    )


def stages(scene: Scene, fitted: EnsembleFit) -> Stages:
    numbers = Player.of(scene, fitted).stages

    def frames() -> list[Frame]:
        return [{"image": image} for image in frame_images(scene, fitted, numbers)]

    told = partial(answers, scene, fitted, numbers)
    return Stages("tree", numbers, frames, told, partial(_still, scene, fitted))


def _still(scene: Scene, fitted: EnsembleFit, trees: int) -> Frame:
    frame = Frame(image=still_image(scene, fitted, trees))
    if tree := chosen_tree(scene, fitted):
        counts = np.zeros(len(fitted.samples))
        counts[fitted.train] = draws(fitted.model, tree)
        counts = counts[drawn_rows(len(counts))]
        frame["opacity"] = row_bytes(np.where(counts, 255.0, _FAINT))
        frame["sizes"] = row_bytes(100 * np.sqrt(counts.clip(1, 6)))
    return frame


def _edges(scene: Scene, fitted: EnsembleFit, tree: int) -> Path:
    """The straight lines along which one tree changes its answer."""
    classes = steps_on_map(scene, fitted, [tree], _OUTLINE_SIZE)[:, 0].argmax(axis=0)
    x0, x1, y0, y1 = sources.view_of(scene)
    pixel = np.array([x1 - x0, y1 - y0]) / _OUTLINE_SIZE
    lines = [*_level_edges(classes), *_level_edges(classes.T)[..., ::-1]]
    return path([(x0, y0) + line * pixel for line in lines])


def _level_edges(classes: Matrix) -> Matrix:
    """[line, end, (x, y)] in pixels, for each run where one row of pixels differs from the next."""
    differs = np.pad(classes[1:] != classes[:-1], 1)
    y, x = np.nonzero(differs[:, 1:] != differs[:, :-1])
    return np.column_stack([x, y]).reshape(-1, 2, 2).astype(float)
