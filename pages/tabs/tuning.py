"""The Tune tab: accuracy against one setting, on folds of the training rows."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mlcore import words
from mlcore.analysis.full_sweep import full_sweep
from mlcore.analysis.trials import known_pattern
from mlcore.analysis.tuning import Sweep, sweep, sweep_key, tunable, tunings
from mlcore.figures import markup, tuning_sentences
from mlcore.figures.blocks import threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.tuning import sweep_figure
from mlcore.scene import sources
from mlcore.scene.scene import Scene
from mlcore.scene.spec import USUAL_THRESHOLD
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.tabs import blocks
from pages.widgets import text
from pages.widgets.form import Form

_MOST_TIES = 3  # that are named
_SAYS = (
    "Cross-validation scores each fifth of the training samples with a model trained on the "
    "rest; the band is ±1 standard deviation between those folds. Training accuracy is too high "
    "for a model that overfits. Test samples are not used."
)


def show(workspace: Workspace) -> None:
    scene = workspace.scene
    names = tunable(scene) or list(tunings(scene.spec))
    if not names:
        text.show(markup.paragraph("This model has no settings to tune.", "quiet"))
        return
    offered = [name for name in names if scene.shows(name)] or names
    name = next((name for name in scene.tuned if name in offered), offered[0])
    key = Form.of(workspace).key("tuned", name, partial(_choose, workspace))
    top = st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    )
    top.segmented_control(
        "Setting to tune",
        offered,
        default=name,
        required=True,
        format_func=partial(_title, scene),
        label_visibility="collapsed",
        key=key,
    )
    found = _sweep(workspace, name)
    now, free, advice = scene.settings[name], scene.shows(name), scene.shows("advice")
    if free and advice:
        top.button(
            f"Use {found.equation(found.best)}",
            key=f"{workspace.name}-use-best",
            on_click=partial(workspace.set, **{name: found.best}),
        )
    verdict = (
        f"{_verdict(found, now, advice)} {tuning_sentences.fresh_verdict(found, now, advice)}"
    ).strip()
    how = " Click the chart to try a value." if free else ""
    text.show(markup.paragraph(verdict if found.fresh else verdict + how))
    says = f"Training and cross-validated accuracy for each {scene.spec.symbol(name)}. {verdict}"
    figure = sweep_figure(found, now, mark_best=advice)
    height, clicks = 360 if found.fresh else 300, workspace.name if free else None
    component.chart(figure, f"{workspace.name}-sweep", says, height, clicks)
    notes = _notes(found, sources.training_count(scene), advice)
    text.show(
        markup.paragraph(explained(_key(scene, found, how)), "quiet"), *map(markup.note, notes)
    )
    if scene.spec.threshold != USUAL_THRESHOLD:  # Only then is the scene's own fit needed.
        blocks.remarks(workspace, threshold_remarks(scene, workspace.fitted()))


def _choose(workspace: Workspace, name: str | None) -> None:
    """A second setting is kept, for the heat map."""
    if name:
        tuned = workspace.scene.tuned
        others = [each for each in tuned if each != name] if len(tuned) == 2 else []
        workspace.set(tuned=(name, *others[-1:]))


def _sweep(workspace: Workspace, name: str) -> Sweep:
    scene, key = workspace.scene, sweep_key(workspace.scene, name)
    found = workspace.scene_memo(f"sweep-{name}", key, partial(sweep, scene, name))
    if not scene.shows("fresh"):  # As in an exercise, whose text describes the usual range.
        return found
    full = partial(full_sweep, scene, found)
    return workspace.scene_memo(f"full-sweep-{name}", (key, known_pattern(scene)), full)


def _key(scene: Scene, found: Sweep, how: str) -> str:
    """What the curves are, and why one ends early or jumps."""
    said = _SAYS
    if found.fresh:
        said = (
            f"{how} Cross-validation, with a band of ±1 standard deviation between its folds, "
            f"estimates what {found.fresh.count:,} fresh points show."
        ).strip()
    if np.isnan(found.validated).any():
        most = min(len(train) for train, _ in found.parts)
        said += f" Cross-validation trains on only {most:,} samples, so its curve ends sooner."
    if found.counts_rows and found.values[-1] == found.rows:
        sizes = np.bincount(sources.samples_of(scene).y[found.parts[0][0]])
        if (sizes == sizes.max()).sum() > 1 and found.training[-1] > found.training[-2:][0]:
            said += " When all vote, the classes tie and the nearest decides."
    return said


def _title(scene: Scene, name: str) -> str:
    """With the symbol that the chart uses, unless the title has it."""
    title, symbol = scene.about(name).title, scene.spec.symbol(name)
    return title if symbol.lower() in title.lower() else f"{title}, {symbol}"


def _verdict(found: Sweep, now: Any, advice: bool) -> str:
    validated = zip(found.values, found.validated, strict=True)
    shares = {value: words.percent(share) for value, share in validated if not np.isnan(share)}
    if not advice:
        yours = f"Your {found.equation(now)}"
        return (
            f"{yours} has a cross-validated accuracy of {shares[now]}."
            if now in shares
            else f"{yours} is not shown."
        )
    best = f"{found.equation(found.best)} is best in cross-validation, at {shares[found.best]}"
    if now == found.best:
        return f"Your {best}."
    if shares.get(now) == shares[found.best]:
        tied = f"Your {found.equation(now)} ties for best, at {shares[now]}"
        level = [value for value in shares if shares[value] == shares[now] and value != now]
        level.sort(key=lambda value: value != found.best)  # The one that the button offers leads.
        named = [found.equation(value) for value in level]
        if len(named) > _MOST_TIES:
            named[1:] = [f"{len(named) - 1} other values"]
        return f"{tied}, with {words.listed(named)}."
    yours = f"; your {found.equation(now)} gets {shares[now]}" if now in shares else ""
    if len(found.family.symbol(found.name)) > 1:  # A word takes a capital, but k and p do not.
        best = best[0].upper() + best[1:]
    return f"{best}{yours}."


def _notes(found: Sweep, training_rows: int, advice: bool) -> list[str]:
    notes = []
    if found.rows < training_rows:
        notes.append(
            f"To save time, this uses a sample of {found.rows:,} of the {training_rows:,} "
            "training samples. With all of them, the best value may differ."
        )
    if found.left_out:
        first, reason = next(iter(found.left_out.items()))
        more = f" and {len(found.left_out) - 1} more" if len(found.left_out) > 1 else ""
        notes.append(f"Not shown: {found.equation(first)}{more}. {reason}")
    limits = found.family.declared()[found.name].limits
    last = found.tuning.values[-1]
    if found.counts_rows and found.values[-1] > last:
        last = found.values[-1]
        if last < found.rows:
            notes.append(f"To save time, this stops at {found.equation(last)}.")
    if advice and limits and found.best == last < limits[1]:
        notes.append("The best value is the last one tried, so a larger one may do better still.")
    return notes
