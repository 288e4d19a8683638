"""The Tune tab: accuracy against one setting, on folds of the training rows."""

from functools import partial

import streamlit as st

from mlcore import words
from mlcore.analysis.tuning import TUNED, VALUES, Sweep, sweep, sweep_key
from mlcore.figures import markup
from mlcore.figures.tuning import NAMES, setting, sweep_figure
from mlcore.scene import sources
from mlcore.scene.settings import USUAL_THRESHOLD
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.widgets import text, threshold
from pages.widgets.form import Form

_TITLES = {"k": "Neighbours, k", "p": "Norm, p", "degree": "Degree", "l2": "L2 penalty"}
_SAYS = (
    "Cross-validation scores each fifth of the training samples with a model of the rest; the "
    "band is ±1 standard deviation between those folds. Training accuracy flatters a model that "
    "memorises. Test samples play no part."
)


def show(workspace: Workspace) -> None:
    scene = workspace.scene
    names = TUNED[scene.page]
    offered = [name for name in names if scene.shows(name)] or list(names)
    name = workspace.state["tuned"] if workspace.state.get("tuned") in offered else offered[0]
    top = st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    )
    top.segmented_control(
        "Setting to tune",
        offered,
        default=name,
        required=True,
        format_func=_TITLES.__getitem__,
        label_visibility="collapsed",
        key=Form.of(workspace).key(
            "tuned", name, lambda chosen: workspace.state.update(tuned=chosen)
        ),
    )
    found = workspace.memo(f"sweep-{name}", sweep_key(scene, name), partial(sweep, scene, name))
    now, free, advice = getattr(scene, name), scene.shows(name), scene.shows("advice")
    if free and advice:
        top.button(
            f"Use {setting(name, found.best)}",
            key=f"{workspace.name}-use-best",
            on_click=partial(workspace.set, **{name: found.best}),
        )
    verdict = _verdict(found, now, advice)
    text.show(markup.paragraph(verdict + " Click the chart to try a value." * free))
    says = f"Training and cross-validated accuracy for each {NAMES[name]}. {verdict}"
    figure = sweep_figure(found, now, mark_best=advice)
    component.chart(figure, f"{workspace.name}-sweep", says, 270, workspace.name if free else None)
    notes = _notes(found, sources.training_count(scene), advice)
    text.show(markup.paragraph(_SAYS, "quiet"), *map(markup.note, notes))
    if scene.threshold != USUAL_THRESHOLD:  # Only then is the scene's own fit needed.
        threshold.note(workspace, "tune")


def _verdict(found: Sweep, now: float, advice: bool) -> str:
    shares = dict(zip(found.values, map(words.percent, found.validated), strict=True))
    if not advice:
        yours = f"Your {setting(found.name, now)}"
        return f"{yours} validates at {shares[now]}." if now in shares else f"{yours} is not shown."
    best = f"{setting(found.name, found.best)} validates best, at {shares[found.best]}"
    if now == found.best:
        return f"Your {best}."
    if shares.get(now) == shares[found.best]:
        tied = f"Your {setting(found.name, now)} ties for best, at {shares[now]}"
        level = [value for value in shares if shares[value] == shares[now] and value != now]
        level.sort(key=lambda value: value != found.best)  # The one that the button offers leads.
        return f"{tied}, with {words.listed([setting(found.name, value) for value in level])}."
    yours = f"; your {setting(found.name, now)} gets {shares[now]}" if now in shares else ""
    return f"{best.replace('degree', 'Degree')}{yours}."


def _notes(found: Sweep, training_rows: int, advice: bool) -> list[str]:
    notes = []
    if found.rows < training_rows:
        notes.append(
            f"To be quick, this uses a sample of {found.rows:,} of the {training_rows:,} training "
            "samples. With all of them, the best value may differ."
        )
    if found.left_out:
        first, reason = next(iter(found.left_out.items()))
        more = len(found.left_out) - 1
        notes.append(
            f"Not shown: {setting(found.name, first)}{f' and {more} more' * bool(more)}. {reason}"
        )
    if advice and found.name == "k" and found.best == VALUES["k"][-1]:
        notes.append("The best k is the last one tried, so a larger one may do better still.")
    return notes
