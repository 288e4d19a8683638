"""Permutation importance as a list of bars, and in words."""

from typing import TypedDict

from mlcore import words
from mlcore.analysis.importance import Importance
from mlcore.errors import quoted


class Bar(TypedDict):
    """Places are percentages of the width that the bars share."""

    name: str
    columns: list[int]
    value: str
    spread: str
    clear: bool
    bar: list[float]
    whisker: list[float]


def bars(found: Importance) -> list[Bar]:
    """The longest first."""
    mean, spread, features = found.mean, found.spread, list(found.features.items())
    low = min((mean - spread).min(), 0)
    high = max((mean + spread).max(), 0.05)  # So that small falls look small.

    def span(*ends: float) -> list[float]:
        return [round(float(100 * (end - low) / (high - low)), 2) for end in sorted(ends)]

    return [
        Bar(
            name=features[at][0],
            columns=features[at][1],
            value=_points(mean[at]),
            spread=f"± {_points(spread[at])}",
            clear=bool(found.clear[at]),
            bar=span(0, mean[at]),
            whisker=span(mean[at] - spread[at], mean[at] + spread[at]),
        )
        for at in found.order
    ]


def verdict(found: Importance) -> str:
    """It names a winner only if that one is clearly above both 0 and the rest."""
    if not found.clear.any():
        return "No single feature clearly matters: every fall in accuracy could be chance."
    names, top = [quoted(name) for name in found.features], found.order[0]
    if len(found.leaders) > 1:
        rivals = words.listed([names[at] for at in found.leaders[1:]], most=2)
        return (
            f"Shuffling {names[top]} lowers the accuracy most, but not clearly more than {rivals}."
        )
    before, after = map(words.percent, (found.accuracy, found.accuracy - found.mean[top]))
    falls = f"accuracy falls from {before} to {after}"
    return f"This model relies most on {names[top]}: with it shuffled, {falls}."


def meaning(found: Importance) -> str:
    kind = "row" if found.folds else "test row"
    rows = f"the {words.counted(found.rows, kind)}"
    if found.rows < found.available:
        rows = f"a sample of {found.rows:,} of the {found.available:,} {kind}s"
    if found.folds:
        rows += ", each predicted by a model trained on the other folds"
    grey = "" if found.clear.all() else " A grey bar could be chance, with this many rows."
    return (
        "Permutation importance: a bar is the accuracy lost, in percentage points, when that "
        f"feature is shuffled among {rows}. Its line is ±1 standard deviation over "
        f"{found.repeats} shuffles.{grey}"
    )


def _points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:.1f}".replace("-", "−")
