"""A logistic fit in words: the probe's probability, the equations, and how near the truth it is."""

from functools import partial

import streamlit as st

from mlcore import words
from mlcore.data.generators import Line
from mlcore.figures import markup, style
from mlcore.figures.markup import Html
from mlcore.models.logistic import softmax
from mlcore.scene import boundary, sources
from mlcore.scene.fitted import fit_key
from pages.runtime.workspace import Workspace
from pages.widgets import text, threshold

SUGGESTED_L2 = 0.01


def probes(workspace: Workspace) -> list[dict[str, str]]:
    """For each iterate, the probe's caption on the plot and the sentence above it."""
    scene, fitted = workspace.scene, workspace.fitted()
    if not scene.shows("answer"):
        return [{"caption": "", "headline": ""}] * len(fitted.model.steps_)
    names, told = fitted.class_names, []
    so = f"so at a threshold of {words.percent(fitted.threshold)}" if fitted.threshold else "so"
    for scores in boundary.scores_by_step(
        fitted, sources.query_of(scene)[None], fitted.model.steps_
    ):
        shares, called = softmax(scores)[0], int(boundary.chosen(fitted, scores)[0])
        subject = 1 if len(names) == 2 else called
        chance = words.probability(shares[subject])
        relation = f"{chance[0]} {chance[1:]}" if chance[0] in "<>" else f"= {chance}"
        told.append(
            {
                "caption": f"P({style.plain(names[subject], 16)}) {style.plain(relation)}",
                "headline": f"At ★ the chance of {names[subject]} is {chance}, "
                f"{so} the model says {names[called]}.",
            }
        )
    return told


def texts(workspace: Workspace) -> list[dict[str, str]]:
    """For each iterate, the summary's live values."""
    scene = workspace.scene
    return workspace.memo(
        "texts", (fit_key(scene), scene.data, scene.n, scene.noise), partial(_texts, workspace)
    )


def _texts(workspace: Workspace) -> list[dict[str, str]]:
    scene, fitted = workspace.scene, workspace.fitted()
    steps, truth = fitted.model.steps_, sources.line_of(scene)
    accuracies = boundary.fresh_accuracies(scene, fitted, steps)
    told = []
    for step in steps:
        line = boundary.fitted_line(fitted, step.weights)
        values = {
            "loss": words.number(step.loss),
            "equation": _equation(line, fitted.feature_names),
        }
        if fitted.threshold:
            level = boundary.threshold_level(fitted, step.weights)
            values["boundary"] = _equation(line, fitted.feature_names, level)
        values["angle"] = f"{boundary.angle_between(truth, line):.1f}°" if truth and line else "–"
        values["fresh"] = words.percent(accuracies[step.iteration]) if accuracies else ""
        told.append(values)
    return told


def _equation(line: Line | None, names: list[str], equals: float = 0) -> str:
    if not line:
        return "no line yet"
    return f"{words.weighted_sum(line, [*names, ''])} = {words.number(equals, 3)}"


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    step = boundary.shown_step(scene, fitted)
    now = texts(workspace)[step.iteration]
    truth = sources.line_of(scene)
    straight = step.weights.shape == (3,) and fitted.columns == [0, 1]
    lines, tiles = [], [("loss", "loss on the training points")]
    if truth:
        lines.append(
            (style.TRUE_LINE, "True", _equation(boundary.unit_line(truth), fitted.samples.names))
        )
    moved = words.percent(fitted.threshold) if fitted.threshold else ""
    usual, explanation = markup.live("equation", now["equation"]), Html()
    if straight and moved:
        lines.append(("transparent", "At 50%", usual))
        lines.append((style.FITTED_LINE, f"At {moved}", markup.live("boundary", now["boundary"])))
        says = f"One model, two thresholds: its line only shifts. The plot draws it at {moved}."
        explanation = markup.paragraph(says, "quiet")
    elif straight:
        lines.append((style.FITTED_LINE, "Yours" if scene.solver == "hand" else "Fitted", usual))
    if truth and straight:
        tiles.insert(0, ("angle", "between the lines"))
    if now["fresh"]:
        at = f", at a threshold of {moved}" if moved else ""
        tiles.insert(-1, ("fresh", f"right on {boundary.FRESH_POINTS:,} fresh points{at}"))
    equation = Html('<span style="border-color:{}">{}</span><span class="formula">{}</span>')
    tile = Html("<div><b>{}</b> <span>{}</span></div>")
    text.show(
        Html('<div class="equations">{}</div>').format(
            Html(" ").join(equation.format(*line) for line in lines)
        ),
        explanation,
        Html('<div class="tiles">{}</div>').format(
            Html().join(tile.format(markup.live(name, now[name]), title) for name, title in tiles)
        ),
    )
    with st.container(key="remarks"):
        threshold.note(workspace, "fit")
        _remarks(workspace)


def _remarks(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    terms = boundary.terms(fitted)
    ending = None if scene.solver == "hand" else boundary.ending(fitted)
    if ending == "diverged":
        text.show(markup.note(f"{fitted.model.reason_} Do not trust these weights.", "warning"))
    for group in fitted.model.collinear_[:3]:
        names = words.listed([terms[term] for term in group])
        remark = "These terms say the same thing (they are collinear), so they share their weight"
        text.show(markup.note(f"{remark}: {names}."))
    if ending == "separated":
        remark = (
            "The classes are separated: a boundary can leave no point on its wrong side, for all "
            "of them or for some. Larger weights then always lower the loss, so they would grow "
            "without end."
        ) + " With fewer features, the classes may overlap." * (len(fitted.columns) > 2)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.show(markup.note(remark, "warning"))
            if scene.shows("l2") and scene.shows("advice"):
                st.button(
                    "Add L2",
                    on_click=partial(workspace.set, l2=SUGGESTED_L2),
                    help="A penalty on large weights gives the fit a finite best.",
                )
