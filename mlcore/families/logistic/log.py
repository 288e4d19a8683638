"""A logistic fit's iteration log, on screen and as a file."""

from mlcore.data.spreadsheet import to_csv
from mlcore.families.logistic.boundary import LogisticFit, cut, terms
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.models.logistic import Step
from mlcore.models.messages import SEPARATED
from mlcore.words import number

MOST_WEIGHTS = 30  # On screen. The CSV has them all.
MOST_COLUMNS = 3  # More weights than this would not fit in the table, so they are listed below it.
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


def _in_columns(names: list[str]) -> bool:
    return len(names) <= MOST_COLUMNS and all(len(name) <= 8 for name in names[1:])


def _symbol(name: str) -> Html:
    return Html("w<sub>{}</sub>").format("0" if name == "intercept" else name)


def listed_weights(fitted: LogisticFit, at: int) -> Html:
    """The weights that the table has no room for, at the iteration where the player is."""
    names, steps = weight_names(fitted), fitted.model.steps_
    if _in_columns(names):
        return Html()
    weights = [step.weights.ravel()[:MOST_WEIGHTS].tolist() for step in steps]
    entries = (
        Html("<div><dt>{}</dt><dd>{}</dd></div>").format(
            name, markup.following([number(value, 3) for value in values], at)
        )
        for name, values in zip(names, zip(*weights, strict=True), strict=False)
    )
    iteration = markup.following([str(step.iteration) for step in steps], at)
    kind = "long" if max(map(len, names)) > 12 else ""
    return markup.heading("Weights at iteration " + iteration) + Html(
        '<dl class="log-weights {}">{}</dl>'
    ).format(kind, Html().join(entries))


def table(fitted: LogisticFit) -> Html:
    names = weight_names(fitted)
    weights = list(map(_symbol, names)) if _in_columns(names) else []
    measures = ["loss", *(["+ L2"] if fitted.model.l2 else []), "|gradient|", "step", "|Δw|²/|w|²"]
    rows = []
    for step in fitted.model.steps_:
        marks = _marks(fitted, step)
        values = [number(weight, 3) for weight in step.weights.ravel()[: len(weights)].tolist()]
        losses = [step.loss, step.objective] if fitted.model.l2 else [step.loss]
        cells = [number(loss, 6) for loss in losses]
        cells += map(_brief, (step.gradient_norm, step.step_length, step.change))
        first = " ".join([*(_MARKS[mark] for mark in marks), str(step.iteration)])
        attributes = Html(' tabindex="0" data-iteration="{}"').format(step.iteration)
        rows.append(markup.row([first, *values, *cells], attributes))
    header = [explained("iteration"), *weights, *map(explained, measures)]
    return markup.table("The iteration log", header, rows, "log")


def ending(fitted: LogisticFit) -> Html:
    """Why the fit stopped, and how to read the log."""
    names = weight_names(fitted)
    used = {mark for step in fitted.model.steps_ for mark in _marks(fitted, step)}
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
    why = Html("<b>Why it stopped.</b> {}").format(explained(reason))
    return markup.paragraph(why) + markup.paragraph(explained(" ".join(notes)), "quiet")


def _brief(value: float | None) -> str:
    return "" if value is None else number(value, 3 if value >= 0.01 else 1)
