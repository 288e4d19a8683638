"""Cross-validation on the main plot, a fold at a time, and the table of the folds' scores."""

from functools import partial

import numpy as np

from mlcore import words
from mlcore.analysis.folds import FittedFold
from mlcore.analysis.fresh import exceeds_bayes
from mlcore.figures import markup, style
from mlcore.figures.answer import Frame, StageAnswer, Stages, row_bytes
from mlcore.figures.curve_plot import curve_plot
from mlcore.figures.images import class_image
from mlcore.figures.markup import Html
from mlcore.figures.plane import KeyEntry, drawn_rows, markers, plane, query_trace, sample_size
from mlcore.figures.playground import STAR, Plot, slice_note
from mlcore.figures.refit_maps import slot_map, usual_side
from mlcore.progress import in_turn
from mlcore.scene import curve, sources
from mlcore.scene.scene import Scene

LIT, FAINT = 255, 60  # A sample's opacity, when it is in the fold and when it is not.
MANY_ROWS = 2_000  # With more, the maps have half the detail.


def fold_plot(scene: Scene, folds: list[FittedFold]) -> Plot:
    width = 1.4 * sample_size(len(sources.samples_of(scene))) + 9
    rings = markers("wrong", "wrong answer", np.empty((0, 2)), "circle-open", width)
    if curve.is_drawn(scene):
        figure = curve_plot(scene, [rings])
    else:
        figure = plane(scene, under=[rings], over=[query_trace(scene)])
    for trace in figure["data"]:
        if trace.get("uid", "").startswith("test"):
            trace["marker"]["color"] = style.MUTED
    says = "The bright samples are this fold. The model was trained on the faint ones only."
    if len(sources.held_rows(scene)):
        says += " The grey test samples are not used."
    if fitted := next((fold.model.fitted for fold in folds if fold.model.fitted), None):
        says += slice_note(curve.as_drawn(scene), fitted)
    stages = Stages(
        "fold",
        range(1, len(folds) + 1),
        lambda: in_turn(partial(_frame, scene, _side(folds)), folds),
        lambda: [_answer(scene, folds, at) for at in range(len(folds))],
        setting="fold",
    )
    return Plot(figure, "", says, [STAR, KeyEntry("◯", "", "wrong in this fold")], stages)


def _side(folds: list[FittedFold]) -> int:
    side = usual_side([fold.model for fold in folds])
    return side if len(folds[0].model.train) <= MANY_ROWS else max(side // 2, 2)


def _frame(scene: Scene, side: int, fold: FittedFold) -> Frame:
    samples, view = sources.samples_of(scene), sources.view_of(curve.as_drawn(scene))
    rows = drawn_rows(len(samples))
    lit = np.isin(rows, fold.held)
    x, y = curve.sample_points(scene)[np.intersect1d(rows, fold.held[~fold.right])].T
    return {
        "image": class_image(slot_map(scene, fold.model, side), range(len(samples.classes)), view),
        "lines": {"wrong": {"x": x.tolist(), "y": y.tolist()}},
        "opacity": row_bytes(np.where(lit, LIT, FAINT)),
        "sizes": row_bytes(np.where(lit, 130, 90)),
    }


def _answer(scene: Scene, folds: list[FittedFold], at: int) -> StageAnswer:
    fold = folds[at]
    slot = int(fold.model.predict(sources.query_of(scene)[None])[0])
    return {
        "headline": f"Fold {at + 1} of {len(folds)}: {_count(fold)} right "
        f"({words.percent(fold.accuracy)})",
        "caption": style.plain(style.told_apart(sources.samples_of(scene).classes, 20)[slot]),
        "colour": style.colour(slot),
    }


def _count(fold: FittedFold) -> str:
    return f"{fold.right.sum():,} of {len(fold.held):,}"


def fold_table(folds: list[FittedFold]) -> Html:
    """A row chooses its fold, and the player marks the row of the fold that it shows."""
    rows = [
        markup.row(
            [number, f"{len(fold.model.train):,}", _count(fold), words.percent(fold.accuracy)],
            Html(' tabindex="0" data-iteration="{}"').format(number),
        )
        for number, fold in enumerate(folds, 1)
    ]
    rows.append(markup.row(["Mean", "", "", words.percent(_mean(folds))], kind="total"))
    header = "Fold", "Trained on", "Right", "Accuracy"
    return markup.table("The score of each fold", header, rows, "named folds")


def fold_conclusion(folds: list[FittedFold], best: float | None = None) -> str:
    """`best` is the Bayes accuracy, if it is known."""
    scores = [fold.accuracy for fold in folds]
    low, high, mean = map(words.percent, (min(scores), max(scores), _mean(folds)))
    luck = ""
    if best is not None and exceeds_bayes(_mean(folds), best):
        luck = f" It is above the Bayes accuracy, {words.percent(best)}, only by chance."
    if low == high:
        return f"Every fold scores {mean}, so that is the cross-validated accuracy.{luck}"
    return (
        f"Single folds score from {low} to {high}. Their mean, {mean}, is more reliable: it is "
        f"the cross-validated accuracy.{luck}"
    )


def _mean(folds: list[FittedFold]) -> float:
    return float(np.mean([fold.accuracy for fold in folds]))
