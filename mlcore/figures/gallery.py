"""What the gallery shows: a small map and a score for each family, and the samples on them."""

import base64
from dataclasses import dataclass

import numpy as np

from mlcore import words
from mlcore.analysis.comparison import Results
from mlcore.analysis.fresh import BEST, fresh_score, scored_pattern
from mlcore.analysis.tuning import tunings
from mlcore.figures import style
from mlcore.figures.images import class_image
from mlcore.figures.maps import class_map, map_key
from mlcore.figures.markings import bayes_lines
from mlcore.scene import sources
from mlcore.scene.edits import is_editable
from mlcore.scene.scene import Scene
from mlcore.scene.spec import ModelSpec

SIZE = 256  # pixels a side
MOST_MARKS = 400


@dataclass(frozen=True)
class Tile:
    """A family's map and score, or why it has none. An empty one stands for no samples."""

    image: str = ""  # a data address
    score: str = ""
    scored_on: str = ""
    fresh: str = ""  # the accuracy on fresh points
    caveat: str = ""
    refusal: str = ""


def tile_of(scene: Scene, results: Results) -> Tile:
    fitted = results.fitted
    size = min(fitted.spec.map_side(fitted), SIZE)
    indices = fitted.memo("tile", map_key(scene), lambda: class_map(scene, fitted, size))
    fresh = fresh_score(scene, fitted)
    return Tile(
        class_image(indices, fitted.slots.tolist(), sources.view_of(scene))["source"],
        words.percent(results.card.scores.accuracy),
        "test" if len(fitted.test) else "training",
        f"{words.percent(fresh.accuracy)} fresh" if fresh else "",
        fitted.spec.caveat(fitted),
    )


def names_of(spec: ModelSpec) -> dict[str, str]:
    """What a tile calls its model: in full, and for where there is little room."""
    equations = {name: spec.equation(name, getattr(spec, name)) for name in spec.own_in_use()}
    tunable = [equations[name] for name in tunings(spec) if name in equations]
    return {
        "family": spec.name,
        "title": spec.title,
        "short_title": spec.short_title or spec.title,
        "settings": ", ".join(equations.values()),
        "summary": ", ".join(spec.summary() or tunable),
    }


def hint(scene: Scene) -> str:
    """What to say under the plot."""
    if scene.shows("brush") and is_editable(sources.samples_of(scene)):
        return "Choose Brush and draw here: every small map follows."
    return "Every small map shows this view."


def marks(scene: Scene) -> str:
    """The samples and the query, as the data address of an SVG to lay over any of the maps."""
    samples, (x0, x1, y0, y1) = sources.samples_of(scene), sources.view_of(scene)
    rows = np.flatnonzero(~sources.dropped_mask(scene))
    rows = rows[:: 1 + len(rows) // (MOST_MARKS + 1)]
    points = np.vstack([sources.sample_points(scene, rows), sources.query_point(scene)])
    with np.errstate(over="ignore"):
        places = ((points - (x0, y1)) / (x1 - x0, y0 - y1)).clip(-1, 2) * SIZE
    places, held = places.round().astype(int), sources.held_mask(scene)[rows]
    size, texts = 16 if len(rows) <= 30 else 12 if len(rows) <= 120 else 9, [_truth(scene)]
    for slot in np.unique(samples.y[rows]).tolist():
        for test, paint in ((False, 'fill="{}"'), (True, 'fill="none" stroke="{}"')):
            these = places[:-1][(samples.y[rows] == slot) & (held == test)]
            look = paint.format(style.colour(slot))
            texts.append(_glyphs(these.tolist(), style.glyph(slot), size, look))
    texts.append(_glyphs(places[-1:].tolist(), "★", 24, 'fill="white" stroke="black"'))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIZE} {SIZE}" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(texts)}</svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _truth(scene: Scene) -> str:
    if not (lines := bayes_lines(scene)):
        return ""
    x0, x1, y0, y1 = sources.view_of(scene)
    pieces = (((line - (x0, y1)) / (x1 - x0, y0 - y1) * SIZE).round(1) for line in lines)
    steps = "".join("M" + " ".join(map(str, piece.ravel().tolist())) for piece in pieces)
    look = f'fill="none" stroke="{style.TRUE_LINE}" stroke-width="3" stroke-dasharray="9 6"'
    return f'<path d="{steps}" {look}/>'


def _glyphs(places: list[list[int]], glyph: str, size: int, look: str) -> str:
    """One glyph at each place. SVG takes a position for every character of a text."""
    xs = " ".join(str(x) for x, _ in places)
    ys = " ".join(str(y + size // 3) for _, y in places)
    return f'<text x="{xs}" y="{ys}" font-size="{size}" {look}>{glyph * len(places)}</text>'


def caption(scene: Scene) -> str:
    """What the scores are, and how far to trust them."""
    says = _sample_caption(scene)
    if (pattern := scored_pattern(scene)) and sources.training_count(scene):
        best = words.percent(pattern.best_accuracy())
        says += (
            f" “Fresh” is on new points, where a score above {best}, the {BEST}, is due to chance."
        )
    return says


def _sample_caption(scene: Scene) -> str:
    train, test = sources.training_rows(scene), sources.held_rows(scene)
    if not len(train):
        return "There are no training samples yet. Choose Add or Brush, and draw two classes."
    if not len(test):
        return (
            "No samples are held out, so each score is the accuracy on the training samples, "
            "which is too high for a model that memorises them. Move Test share for a fair score."
        )
    y = sources.samples_of(scene).y
    baseline = float(np.mean(y[test] == np.bincount(y[train]).argmax()))
    return (
        f"Each score is the accuracy on the {words.counted(len(test), 'test sample')}, where "
        f"always guessing the most common class gets {words.percent(baseline)}. A small lead can "
        "be chance, and other settings can change the order."
    )
