"""The classic iris lecture: its scene, its test flowers and its results."""

import numpy as np

from mlcore.analysis.scorecard import scorecard
from mlcore.arrays import Indices
from mlcore.data.bundled import LECTURE_TEST_ROWS
from mlcore.families.knn import NearestNeighbours
from mlcore.scene import sources
from mlcore.scene.changes import changed, with_data
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

LECTURE_KS = (1, 3)
FIRST_FLOWER = 108  # Its neighbours are easy to see, and do not all vote alike.


def opening() -> Scene:
    """Iris on the lecture's split: standardised, Euclidean, three equal votes."""
    scene = with_data(Scene(models=(NearestNeighbours(k=3, p=2),)), "iris").but(
        held=LECTURE_TEST_ROWS
    )
    return at_flower(scene, FIRST_FLOWER)


def at_flower(scene: Scene, row: int) -> Scene:
    """The scene with this flower as its query."""
    return changed(scene, query=sources.samples_of(scene).X[row].tolist())


def flower_of(scene: Scene) -> int:
    """The test flower nearest to the query on the plot; of several there, the most like it."""
    rows = np.array(LECTURE_TEST_ROWS)
    x0, x1, y0, y1 = sources.view_of(scene)
    gaps = sources.samples_of(scene).X[rows] - sources.query_of(scene)
    on_screen = np.hypot(*(sources.on_plane(scene, gaps) / (x1 - x0, y1 - y0)).T)
    return int(rows[np.lexsort((np.abs(gaps).sum(axis=1), on_screen))[0]])


def split_by_class(scene: Scene) -> list[tuple[Indices, Indices]]:
    """Each species' training rows and test rows."""
    samples, held = sources.samples_of(scene), sources.held_mask(scene)
    species = (samples.y == slot for slot in range(len(samples.classes)))
    return [(np.flatnonzero(rows & ~held), np.flatnonzero(rows & held)) for rows in species]


def mistakes(scene: Scene) -> dict[int, int]:
    """The slot that each misclassified test flower is given, by its row."""
    card = scorecard(fit(scene))
    wrong = card.predicted != card.truth
    return dict(zip(card.rows[wrong].tolist(), card.predicted[wrong].tolist(), strict=True))


def accuracy(scene: Scene) -> str:
    """Such as "42/45 = 0.9333"."""
    right, total = scorecard(fit(scene)).counts
    return f"{right}/{total} = {right / total:.4f}"


def accuracies_by_k(scene: Scene) -> dict[int, list[str]]:
    """Standardised and not, for the lecture's values of k and the scene's."""
    return {
        k: [accuracy(scene.but(k=k, standardise=on)) for on in (True, False)]
        for k in sorted({*LECTURE_KS, scene.settings["k"]})
    }


def next_mistake(scene: Scene) -> Scene:
    """The scene at the next misclassified flower, starting over after the last."""
    rows, now = list(mistakes(scene)), flower_of(scene)
    return at_flower(scene, min(rows, key=lambda row: (row <= now, row), default=now))
