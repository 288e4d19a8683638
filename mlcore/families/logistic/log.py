"""A logistic fit's iteration log, on screen and as a file."""

from mlcore.data.spreadsheet import to_csv
from mlcore.families.logistic.boundary import LogisticFit, cut, terms
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.models.logistic import Step
from mlcore.models.messages import SEPARATED
from mlcore.words import number

MOST_WEIGHTS = 30  # Columns on screen. The CSV has them all.
_MARKS = {"shortened step": "½", "restarted from zero": "↺", "textbook rule would stop": "◀"}


def weight_names(fitted: LogisticFit) -> list[str]:
    """A name for each of the flattened weights."""
    classes = fitted.class_names[1:]
    return [
        f"{name}: {term}" if len(classes) > 1 else term
        for name in classes
        for term in terms(fitted)
    ]


def _marks(fitted: LogisticFit, step: Step) -> list[str]:
    """What is special about a row of the log."""
    model = fitted.model
    shortened = model.solver == "newton" and step.step_length is not None and step.step_length < 1
    flags = {
        "shortened step": shortened and not step.restarted,
        "restarted from zero": step.restarted,
        "textbook rule would stop": step.iteration == model.textbook_stop_,
    }
    return [mark for mark, holds in flags.items() if holds]


def log_csv(fitted: LogisticFit) -> bytes:
    steps = fitted.model.steps_
    header = ["iteration", *(f"w[{name}]" for name in weight_names(fitted))]
    header += ["loss", "loss with L2", "gradient norm", "step length", "|Δw|²/|w|²", "note"]
    rows = (
        [
            *(step.iteration, *step.weights.ravel().tolist(), step.loss, step.objective),
            *(step.gradient_norm, step.step_length, step.change),
            "; ".join(_marks(fitted, step) + ([fitted.model.reason_] if step is steps[-1] else [])),
        ]
        for step in steps
    )
    return to_csv(header, rows)


def table(fitted: LogisticFit) -> Html:
    names = weight_names(fitted)
    weights = [
        Html("w<sub>{}</sub>").format("0" if name == "intercept" else name)
        for name in names[:MOST_WEIGHTS]
    ]
    measures = ["loss", *(["+ L2"] if fitted.model.l2 else []), "|gradient|", "step", "|Δw|²/|w|²"]
    weights_first, rows, used = len(names) <= 3, [], set()
    for step in fitted.model.steps_:
        marks = _marks(fitted, step)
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
            f"{number(cut(fitted), 3)}, instead of 0."
        )
    if fitted.spec.standardise:
        notes.append("These weights are for the standardised features.")
    if len(names) > MOST_WEIGHTS:
        notes.append(f"The download has all {len(names):,} weights.")
    reason = fitted.model.reason_.replace(SEPARATED, "")  # A remark above the log has that.
    return (
        markup.table("The iteration log", header, rows, "log")
        + markup.paragraph(Html("<b>Why it stopped.</b> {}").format(reason))
        + markup.paragraph(" ".join(notes), "quiet")
    )


def _brief(value: float | None) -> str:
    return "" if value is None else number(value, 3 if value >= 0.01 else 1)
