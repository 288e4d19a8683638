"""The Fit tab: the summary, the loss curve and the iteration log."""

from collections.abc import Iterator
from functools import partial

from mlcore import words
from mlcore.families.logistic import boundary, fit_summary, log
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.loss_figure import loss_figure
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Chart, Download, threshold_remarks
from mlcore.figures.markup import Html
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene
from mlcore.words import number

MOST_WEIGHTS = 30  # Columns on screen. The CSV has them all.
_MARKS = {"shortened step": "½", "restarted from zero": "↺", "textbook rule would stop": "◀"}


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    yield fit_summary.summary(scene, fitted)
    yield [*threshold_remarks(scene, fitted), *fit_summary.remarks(scene, fitted)]
    if settings_of(fitted).by_hand:
        says = "You are the solver: move the three weights to lower the loss."
        yield markup.paragraph(says, "quiet")
        return
    yield fitted.memo("loss", (), partial(_curve, scene, fitted))
    yield fitted.memo("log", (), partial(_table, fitted))
    yield Download("Download the log", partial(log.log_csv, fitted), "iterations.csv")


def _curve(scene: Scene, fitted: LogisticFit) -> Chart:
    solver, steps = fitted.model.solver, fitted.model.steps_
    newton = () if solver == "newton" else fit(scene.but(solver="newton")).model.steps_
    figure = loss_figure(steps, fitted.spec.written("solver", solver), newton)
    first, last = number(steps[0].objective), number(steps[-1].objective)
    says = f"The loss goes from {first} to {last} in {words.counted(len(steps) - 1, 'iteration')}."
    return Chart(figure, says, 130)


def _table(fitted: LogisticFit) -> Html:
    names = log.weight_names(fitted)
    weights = [
        Html("w<sub>{}</sub>").format("0" if name == "intercept" else name)
        for name in names[:MOST_WEIGHTS]
    ]
    measures = ["loss", *(["+ L2"] if fitted.model.l2 else []), "|gradient|", "step", "|Δw|²/|w|²"]
    weights_first, rows, used = len(names) <= 3, [], set()
    for step in fitted.model.steps_:
        marks = log.marks(fitted, step)
        used.update(marks)
        values = [number(weight, 3) for weight in step.weights.ravel()[:MOST_WEIGHTS].tolist()]
        losses = [step.loss, step.objective] if fitted.model.l2 else [step.loss]
        cells = [number(loss, 6) for loss in losses]
        cells += map(_brief, (step.gradient_norm, step.step_length, step.change))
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
    if fitted.spec.standardise:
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
