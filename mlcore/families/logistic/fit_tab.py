"""The Fit tab: the equations, how near the truth they are, what went wrong, and the log."""

import math
from collections.abc import Iterator
from functools import partial

from mlcore import words
from mlcore.data.generators import Line
from mlcore.families.logistic import boundary, empty_cells, log
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.loss_figure import loss_chart
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Download, Remark, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.models.messages import SEPARATED
from mlcore.scene import sources
from mlcore.scene.scene import Scene

SUGGESTED_L2 = 0.01


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    yield _summary(scene, fitted)
    yield [*threshold_remarks(scene, fitted), *_remarks(scene, fitted)]
    if settings_of(fitted).by_hand:
        says = explained("You are the solver: move the three weights to lower the loss.")
        yield markup.paragraph(says, "quiet")
        return
    yield fitted.memo("loss", (), partial(loss_chart, scene, fitted))
    at = boundary.step_at(fitted, scene.iteration).iteration
    yield (
        fitted.memo("log", (), partial(log.table, fitted))
        + fitted.memo("log weights", at, partial(log.listed_weights, fitted, at))
        + log.ending(fitted)
    )
    yield Download("Download the log", partial(log.log_csv, fitted), "iterations.csv")


def live_texts(scene: Scene, fitted: LogisticFit) -> list[dict[str, str]]:
    """For each iterate, the summary's values that follow the player."""
    return fitted.memo("texts", sources.pattern_of(scene), partial(_texts, scene, fitted))


def _texts(scene: Scene, fitted: LogisticFit) -> list[dict[str, str]]:
    truth, names = sources.line_of(scene), fitted.feature_names
    accuracies = boundary.fresh_accuracies(scene, fitted)
    told = []
    for step in fitted.model.steps_:
        line = boundary.fitted_line(fitted, step)
        values = {
            "loss": words.number(step.loss),
            "equation": _equation(line, names),
            "angle": f"{boundary.angle_between(truth, line):.1f}°" if truth and line else "–",
            "fresh": words.percent(accuracies[step.iteration]) if accuracies else "",
        }
        if fitted.threshold:
            values["boundary"] = _equation(line, names, boundary.cut(fitted))
        told.append(values)
    return told


def _equation(line: Line | None, names: list[str], level: float = 0) -> str:
    """ax + by + c = level, scaled so that a² + b² = 1."""
    if not line:
        return "no line yet"
    a, b, c, level = (value / math.hypot(*line[:2]) for value in (*line, level))
    return f"{words.weighted_sum((a, b, c), [*names, ''])} = {words.number(level, 3)}"


def _summary(scene: Scene, fitted: LogisticFit) -> Html:
    now = live_texts(scene, fitted)[boundary.step_at(fitted, scene.iteration).iteration]
    truth, straight = sources.line_of(scene), boundary.is_straight(fitted)
    loss = "weighted loss" if fitted.model.class_weight else "loss"
    lines, tiles = [], [("loss", f"{loss} on the training points")]
    if truth:
        lines.append((style.TRUE_LINE, "True", _equation(truth, fitted.samples.names[:2])))
    moved = words.percent(fitted.threshold) if fitted.threshold else ""
    usual, explanation = markup.live("equation", now["equation"]), Html()
    if straight and moved:
        lines.append(("transparent", "At 50%", usual))
        lines.append((style.FITTED_LINE, f"At {moved}", markup.live("boundary", now["boundary"])))
        says = (
            "A different threshold shifts the line, but does not change the model. The plot "
            f"draws it at {moved}."
        )
        explanation = markup.paragraph(says, "quiet")
    elif straight:
        lines.append(
            (style.FITTED_LINE, "Yours" if settings_of(fitted).by_hand else "Fitted", usual)
        )
    if truth and straight:
        tiles.insert(0, ("angle", "angle between the lines"))
    if now["fresh"]:
        at = f", at a threshold of {moved}" if moved else ""
        of = "" if scene.samples is None else " of the unedited pattern"
        tiles.insert(-1, ("fresh", f"accuracy on {sources.FRESH_POINTS:,} fresh points{of}{at}"))
    equation = Html('<span style="border-color:{}">{}</span><span class="formula">{}</span>')
    equations = Html(" ").join(equation.format(*line) for line in lines)
    figures = markup.tiles(
        (markup.live(name, now[name]), explained(title)) for name, title in tiles
    )
    return Html('<div class="equations">{}</div>').format(equations) + explanation + figures


def _remarks(scene: Scene, fitted: LogisticFit) -> Iterator[Remark]:
    terms, ending = boundary.terms(fitted), boundary.ending(fitted)
    if ending == "diverged":
        yield Remark(f"{fitted.model.reason_} Do not trust these weights.", "warning")
    for group in fitted.model.collinear_[:3]:
        names = words.listed([terms[term] for term in group])
        remark = (
            "These terms carry the same information (they are collinear), so they share their "
            "weight"
        )
        yield Remark(explained(remark) + f": {names}.")
    if ending == "separated":
        fewer = " With fewer features, the classes may overlap." if len(fitted.columns) > 2 else ""
        button = "Add L2" if scene.shows("l2") and scene.shows("advice") else ""
        about = "A penalty on large weights stops them from growing without end."
        says = SEPARATED + fewer
        if limit := empty_cells.limit_of(fitted):
            cause = empty_cells.described(limit, fitted.samples.target)
            says = (
                f"{cause} The model is overconfident for such rows, but its other weights are not "
                "affected."
            )
        yield Remark(says, "warning", button, {"l2": SUGGESTED_L2}, about)
