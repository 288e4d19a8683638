"""What each picture of tuning shows, in a sentence or two from its own numbers."""

import math

import numpy as np

from mlcore import words
from mlcore.analysis.fresh import exceeds_bayes
from mlcore.analysis.grid_search import Cell, Grid
from mlcore.analysis.trials import Curve, Fresh
from mlcore.analysis.tuning import Sweep
from mlcore.words import percent

CLOSE = 0.01  # Accuracies that differ by less are much the same.


def fresh_verdict(sweep: Sweep, now: object, advice: bool) -> str:
    """Do the fresh points confirm the value that cross-validation chose?"""
    if not (fresh := sweep.fresh):
        return ""
    if not advice:
        if now not in sweep.values:
            return ""
        got = fresh.accuracy[sweep.values.index(now)]
        return f"On fresh points it gets {percent(got)}.{_above_bayes(fresh, got)}"
    chosen, top = sweep.values.index(sweep.best), int(np.nanargmax(fresh.accuracy))
    names = sweep.equation(sweep.best), sweep.equation(sweep.values[top])
    return _agreement(names, sweep.validated[chosen], fresh.accuracy[chosen], fresh)


def _agreement(names: tuple[str, str], validated: float, got: float, fresh: Fresh) -> str:
    """`names` are those of the best by cross-validation, and of the best on fresh points."""
    top = float(np.nanmax(fresh.accuracy))
    error = math.sqrt((top * (1 - top) + got * (1 - got)) / fresh.count)  # of their difference
    if top - got > max(CLOSE, 2 * error):
        said = f"Fresh points disagree: {names[0]} gets {percent(got)}, and {names[1]} gets "
        said += f"{percent(top)}."
    else:
        said = f"Fresh points agree: {names[0]} gets {percent(got)} on them, at or near the top."
    return said + _above_bayes(fresh, validated, top)


def _above_bayes(fresh: Fresh | None, *scores: float) -> str:
    """A sentence to add, if one of the scores reads higher than the Bayes accuracy."""
    if fresh and exceeds_bayes(max(scores), fresh.bayes):
        return f" A score above the Bayes accuracy, {percent(fresh.bayes)}, is due to chance."
    return ""


def grid_verdict(grid: Grid, fresh: Fresh | None, now: Cell | None, advice: bool) -> str:
    if now and np.isnan(grid.validated[now]):
        now = None
    if not advice:
        if not now:
            return "Your settings are not shown."
        new = f", and gets {percent(fresh.accuracy[now])} on fresh points" if fresh else ""
        return (
            f"Your {grid.equations(now)} has a cross-validated accuracy of "
            f"{percent(grid.validated[now])}{new}."
        )
    best = grid.best(grid.validated)
    said = f"Cross-validation picks {grid.equations(best)}, at {percent(grid.validated[best])}"
    if now == best:
        said += ", as you have"
    elif now and grid.validated[now] >= grid.validated[best] - 1e-12:
        said += "; your settings tie with that"
    elif now and not fresh:
        said += f"; your settings get {percent(grid.validated[now])}"
    if not fresh:
        return f"{said}."
    names = "that choice", grid.equations(grid.best(fresh.accuracy))
    return f"{said}. {_agreement(names, grid.validated[best], fresh.accuracy[best], fresh)}"


def learning_conclusion(curve: Curve) -> str:
    fresh, sizes = curve.fresh, curve.values
    scores = fresh.accuracy if fresh else curve.validated
    kind = "Accuracy on fresh points" if fresh else "Cross-validated accuracy"
    last = f"{percent(scores[-1])} with {sizes[-1]:,}"
    if len(sizes) == 1:
        return f"{kind} is {last}. A curve needs more samples."
    first = f"{percent(scores[0])} with {words.counted(sizes[0], 'sample')}"
    said = f"{kind} goes from {first} to {last}."
    if fresh and fresh.bayes - scores[-1] <= CLOSE:
        above = ", and above it only by chance" if exceeds_bayes(scores[-1], fresh.bayes) else ""
        return f"{said} That is about the best possible, {percent(fresh.bayes)}{above}."
    if scores[-1] - scores[-2] > CLOSE:
        return f"{said} It is still rising, so more samples may help."
    if fresh:
        return (
            f"{said} More samples add little or nothing, and the best possible is "
            f"{percent(fresh.bayes)}. Try other settings, or another model."
        )
    return f"{said} More samples add little or nothing."


def useless_conclusion(curve: Curve) -> str:
    fresh, counts = curve.fresh, curve.values
    scores = fresh.accuracy if fresh else curve.validated
    kind = "accuracy on fresh points" if fresh else "cross-validated accuracy"
    most = words.counted(counts[-1], "useless feature")
    if len(counts) == 1:
        return f"With {most}, {kind} is {percent(scores[0])}."
    before = f"{percent(scores[0])} with {counts[0] or 'none'}"
    said = f"With {most}, {kind} is {percent(scores[-1])}, against {before}."
    said += _above_bayes(fresh, scores[0], scores[-1])
    lost = scores[0] - scores[-1]
    if lost > max(5 * CLOSE, 0 if fresh else curve.spread[-1]):
        return f"{said} The noise hides the pattern: this is the curse of dimensionality."
    if abs(lost) <= 2 * CLOSE:
        return f"{said} The noise makes little difference to this model here."
    return said


def sample_note(rows: int, training_rows: int) -> list[str]:
    if rows >= training_rows:
        return []
    return [f"To save time, this uses {rows:,} of the {training_rows:,} training samples."]


def curve_notes(curve: Curve, training_rows: int, noun: str) -> list[str]:
    """What a curve against a count of `noun` leaves out."""
    notes = sample_note(curve.rows, training_rows)
    if curve.left_out:
        counts = words.listed([f"{count:,}" for count in curve.left_out])
        notes.append(f"Not shown: {counts} {noun}. {next(iter(curve.left_out.values()))}")
    return notes
