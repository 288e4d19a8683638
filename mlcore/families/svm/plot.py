"""The margin, the ringed support vectors, and a line from the query to the strongest pulls."""

from functools import partial

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix
from mlcore.families.svm import sentences
from mlcore.families.svm.model import Svm
from mlcore.families.svm.pulls import LISTED, Explanation, Support, explanation
from mlcore.figures import maps, style
from mlcore.figures.answer import Answer
from mlcore.figures.contours import zero_lines
from mlcore.figures.plane import KeyEntry, drawn_rows, markers, path, sample_size, spokes
from mlcore.figures.style import Trace
from mlcore.models.fast import svm_maps, svm_rows
from mlcore.scene import sources
from mlcore.scene.scene import Scene

_SIDE = 96  # of the grid that the lines are traced on
_LEVELS = np.array([0, -1, 1])
MOST_RINGS = 1_000  # More would hide the samples.


def answer(scene: Scene, fitted: Svm) -> Answer:
    why = explanation(scene, fitted)
    support, key = why.support, (maps.map_key(scene), why.support.place)
    lines, rings = fitted.memo(
        "margin", key, lambda: (_lines(scene, fitted, support), _rings(scene, fitted, support))
    )
    entries = [KeyEntry("┅", "", "margin")] if lines else []
    if rings:
        entries.append(KeyEntry("◯", "", words.counted(len(support.rows), "support vector")))
    return Answer(
        int(fitted.slots[why.winner]),
        sentences.headline(fitted, why),
        [*lines, *_spokes(scene, why)],
        rings,
        entries,
        sentences.under_plot(fitted, support, bool(lines), bool(rings)),
    )


def has_lines(scene: Scene) -> bool:
    """Between two categories there is no place for the boundary or the margin."""
    return not all(axis.levels or axis.jittered for axis in sources.axes_of(scene))


def _lines(scene: Scene, fitted: Svm, support: Support) -> list[Trace]:
    """Where the pair's score is 0, −1 and +1."""
    if not has_lines(scene):
        return []
    machine = fitted.model.machine

    def ask(X: Matrix) -> Matrix:
        return np.asarray(svm_rows.scores_of(machine, X)[support.place])

    quick = partial(svm_maps.pair_scores, machine, place=support.place)
    scores = maps.on_map(scene, fitted, _SIDE, ask, quick)
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = (x1 - x0) / _SIDE / 2, (y1 - y0) / _SIDE / 2  # The scores are at the cells' centres.
    grids = np.where(np.abs(scores) < 1e300, scores, np.nan) - _LEVELS[:, None, None]
    boundary, *edges = map(path, zero_lines(grids, (x0 + x, x1 - x, y0 + y, y1 - y)))
    line = style.line("boundary", boundary["x"], boundary["y"], style.INK, 2)
    lines = [style.moving(line, "boundary")]
    for edge, slot, side in zip(edges, support.slots, ("first", "second"), strict=True):
        name = f"margin of {fitted.samples.classes[slot]}"
        line = style.line(name, edge["x"], edge["y"], style.colour(slot), 1.6, "dash")
        lines.append(style.moving(line, f"margin-{side}"))
    return lines


def _rings(scene: Scene, fitted: Svm, support: Support) -> list[Trace]:
    drawn = drawn_rows(len(fitted.samples))
    shown = np.isin(support.rows, drawn)
    if shown.sum() > MOST_RINGS:
        return []
    bold = support.on_margin & (not fitted.model.stopped_early)
    kinds = [
        ("inside", "support vector", ~bold, 1, 0.5),
        ("on-margin", "support vector on the margin", bold, 2, 0.9),
    ]
    rings = []
    for uid, name, these, width, opacity in kinds:
        points = sources.sample_points(scene, support.rows[these & shown])
        ring = markers(uid, name, points, "circle-open", sample_size(len(drawn)) + 7)
        ring["marker"]["line"]["width"] = width
        rings.append(style.moving(ring, uid) | {"opacity": opacity})
    return rings


def _spokes(scene: Scene, why: Explanation) -> list[Trace]:
    """There are always `LISTED`, though some may be empty: a new one would redraw the plot."""
    sizes = np.abs(why.pulls)
    drawn = [] if why.overflows else [at for at in why.strongest if sizes[at] >= 0.0005]
    lines = []
    for rank in range(LISTED):
        these = np.array(drawn[rank : rank + 1], dtype=np.intp)
        line = spokes(scene, why.support.rows[these], "contribution", 0.75)
        for at in these:
            slot = why.support.slots[int(why.pulls[at] > 0)]
            width = round(float(0.8 + 3.2 * sizes[at] / max(sizes.max(), 0.25)), 1)
            line["line"] |= {"color": style.colour(slot), "width": width}
        lines.append(line | {"uid": f"pull{rank}", "showlegend": rank == 0})
    return lines
