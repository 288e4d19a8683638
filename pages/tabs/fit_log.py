"""The loss curve and the iteration log."""

from functools import partial

from mlcore import words
from mlcore.figures import markup
from mlcore.figures.loss import loss_figure
from mlcore.figures.markup import Html
from mlcore.scene import boundary, log
from mlcore.scene.fitted import fit_key, fit_logistic
from mlcore.scene.settings import ABOUT
from mlcore.words import number
from pages.runtime import component
from pages.runtime.workspace import Workspace
from pages.widgets import downloads, text

MOST_WEIGHTS = 30  # Columns on screen. The CSV has them all.
_MARKS = {"shortened step": "½", "restarted from zero": "↺", "textbook rule would stop": "◀"}


def show(workspace: Workspace) -> None:
    scene, fitted = workspace.scene, workspace.fitted()
    if scene.solver == "hand":
        text.show(
            markup.paragraph(
                "You are the solver: move the three weights to lower the loss.", "quiet"
            )
        )
        return
    key = fit_key(scene)
    component.mount(workspace.memo("loss", key, partial(_curve, workspace)), "loss")
    text.show(workspace.memo("log", key, partial(_table, workspace)))
    downloads.button("Download the log", partial(log.log_csv, fitted), "iterations.csv")


def _curve(workspace: Workspace) -> bytes:
    scene, steps = workspace.scene, workspace.fitted().model.steps_
    newton = (
        () if scene.solver == "newton" else fit_logistic(scene.but(solver="newton")).model.steps_
    )
    figure = loss_figure(steps, ABOUT["solver"].choices[scene.solver], newton)
    first, last = number(steps[0].objective), number(steps[-1].objective)
    says = f"The loss goes from {first} to {last} in {words.counted(len(steps) - 1, 'iteration')}."
    return component.encode("chart", figure=figure, says=says, height=130)


def _table(workspace: Workspace) -> Html:
    scene, fitted = workspace.scene, workspace.fitted()
    names = log.weight_names(fitted)
    weights = [
        Html("w<sub>{}</sub>").format("0" if name == "intercept" else name)
        for name in names[:MOST_WEIGHTS]
    ]
    measures = ["loss", *["+ L2"] * bool(scene.l2), "|gradient|", "step", "|Δw|²/|w|²"]
    weights_first, rows, used = len(names) <= 3, [], set()
    for step in fitted.model.steps_:
        marks = log.marks(fitted, step)
        used.update(marks)
        values = [number(weight, 3) for weight in step.weights.ravel()[:MOST_WEIGHTS].tolist()]
        cells = [
            number(step.loss, 6),
            *[number(step.objective, 6)] * bool(scene.l2),
            _brief(step.gradient_norm),
        ]
        cells += [_brief(step.step_length), _brief(step.change)]
        first = " ".join([*(_MARKS[mark] for mark in marks), str(step.iteration)])
        attributes = Html(' tabindex="0" data-iteration="{}"').format(step.iteration)
        rows.append(
            markup.row(
                [first, *([*values, *cells] if weights_first else [*cells, *values])], attributes
            )
        )
    header = ["iteration", *([*weights, *measures] if weights_first else [*measures, *weights])]
    notes = [
        f"{sign} {mark}" + (" (|Δw|²/|w|² < 1e−5)" if sign == "◀" else "") + "."
        for mark, sign in _MARKS.items()
        if mark in used
    ]
    notes.append(f"Loss and gradient are means over the {len(fitted.train):,} training samples.")
    if cutoff := fitted.threshold:
        notes.append(
            "The threshold changes no weight and no loss. It puts the boundary where the sum with "
            f"this log's weights is ln({number(cutoff)} / {number(1 - cutoff)}) = "
            f"{number(boundary.cut(fitted), 3)}, instead of 0."
        )
    if scene.standardise:
        notes.append("These weights are for the standardised features.")
    if len(names) > MOST_WEIGHTS:
        notes.append(f"The download has all {len(names):,} weights.")
    return (
        markup.table("The iteration log", header, rows, "log")
        + markup.paragraph(Html("<b>Why it stopped.</b> {}").format(fitted.model.reason_))
        + markup.paragraph(" ".join(notes), "quiet")
    )


def _brief(value: float | None) -> str:
    return "" if value is None else number(value, 3 if value >= 0.01 else 1)
