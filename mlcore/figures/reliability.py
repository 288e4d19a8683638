"""The reliability diagram, and what it shows in words."""

from typing import Any

import numpy as np
from scipy.special import bdtr

from mlcore import words
from mlcore.analysis.reliability import Reliability
from mlcore.arrays import Vector
from mlcore.evaluation import Bins
from mlcore.figures import markup, style
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.style import Figure
from mlcore.scene.fitted import Fitted

LEVEL = 0.01  # of an exact binomial test, on each side
SMALL_GAP = 0.03  # between a mean probability and the share that came true
SMALL_BIN_GAP = 0.1  # the same, in a single bin
ENOUGH_ROWS = 1_000  # With fewer, a gap of `SMALL_GAP` could go unseen.
_ROWS = {"fresh": "fresh point", "test": "test sample", "folds": "sample"}


def diagram(fitted: Fitted[Any], found: Reliability) -> Figure:
    bins, share = found.bins, fitted.spec.share_name
    x, y, (low, high) = bins.predicted.tolist(), bins.observed.tolist(), bins.intervals.tolist()
    colour, across, up = style.ACCENT, f"{share} of the most likely class", "share that are right"
    if len(found.slots) == 2:
        name = style.told_apart(fitted.samples.classes, 16)[found.slots[1]]
        colour = style.colour(int(found.slots[1]))
        across, up = f"{share} of {name}", f"share that are {name}"
    bars = style.line(
        "95% interval",
        [end for at in x for end in (at, at, None)],
        [end for ends in zip(low, high, strict=True) for end in (*ends, None)],
        colour,
        1,
    )
    dots = style.line("bins", x, y, colour) | {
        "mode": "lines+markers",
        "marker": {"size": 8, "color": colour},
        "hoverinfo": "text",
        "hovertext": [_bin_in_words(found, at) for at in range(len(x))],
    }
    counts = style.line("count", _apart(x), [1.08] * len(x), colour) | {
        "mode": "text",
        "text": [f"{count:,}" for count in bins.counts],
        "textfont": {"size": 11, "color": style.INK},
        "cliponaxis": False,
    }
    diagonal = style.line("calibrated", [0, 1], [0, 1], style.MUTED, 1, "dot")
    scale = {"tickformat": ".0%", "tickvals": [0, 0.2, 0.4, 0.6, 0.8, 1]}
    return style.figure(
        [diagonal, bars, dots, counts],
        style.axis(across, range=[-0.05, 1.05], **scale),
        style.axis(up, range=[-0.04, 1.13], **scale),
        font=style.LARGE_FONT,
        margin={"l": 64, "r": 8, "t": 8, "b": 44},
    )


def _apart(places: list[float], gap: float = 0.085) -> list[float]:
    """Moved just enough for labels not to overlap."""
    steps = gap * np.arange(len(places))
    pushed = np.maximum.accumulate(places - steps)
    return list(map(float, np.minimum(pushed, 1 - steps[-1]) + steps))


def _bin_in_words(found: Reliability, at: int) -> str:
    bins = found.bins
    low, high = map(words.percent, bins.intervals[:, at])
    return (
        f"predicted {words.percent(bins.predicted[at])}<br>"
        f"observed {bins.hits[at]:,} of {bins.counts[at]:,} = {words.percent(bins.observed[at])}"
        f"<br>95% interval: {low} to {high}"
    )


def verdict(fitted: Fitted[Any], found: Reliability) -> Html:
    """It names a fault only if that is both larger than chance and large enough to matter."""
    rows, likeliest = f"these {_ROWS[found.source]}s", found.of_likeliest(1)
    sureness = _clear_gaps(likeliest, SMALL_GAP)[0]
    if len(found.slots) == 2:
        second = found.of_second(1)
        if abs(lean := _clear_gaps(second, SMALL_GAP)[0]) > abs(sureness):
            return Html(
                "<b>Too {} for {tag}.</b> It gives {tag} {} on average, but {} of {} are {tag}."
            ).format(
                "high" if lean > 0 else "low",
                *_percents(second, 0),
                rows,
                tag=markup.class_tag(fitted.samples, int(found.slots[1])),
            )
    if sureness:
        return Html(
            "<b>{}.</b> It gives its most likely class {} on average, and that class is right "
            "for {} of {}."
        ).format(
            "Overconfident" if sureness > 0 else "Underconfident", *_percents(likeliest, 0), rows
        )
    bins, gaps = found.bins, _clear_gaps(found.bins, SMALL_BIN_GAP)
    if gaps.any():
        at = int(np.argmax(np.abs(gaps) * bins.counts))
        return Html(
            "<b>Miscalibrated in places.</b> In one bin it predicts {} on average, and {} is "
            "observed ({:,} of {:,})."
        ).format(*_percents(bins, at), bins.hits[at], bins.counts[at])
    error = words.percent(bins.error)
    if len(found.truth) < ENOUGH_ROWS:
        return Html(
            "<b>Too few samples to tell.</b> No large distance from the diagonal is beyond "
            "chance, but {} could be too few to show a real one."
        ).format(words.counted(len(found.truth), _ROWS[found.source]))
    title = "Well calibrated" if bins.error < SMALL_GAP else "Roughly calibrated"
    return Html("<b>{}.</b> On average, a bin is {} percentage points from the diagonal.").format(
        title, error.removesuffix("%")
    )


def _clear_gaps(bins: Bins, least: float) -> Vector:
    """Predicted minus observed, or 0 where that is small or may be chance, in so many tries."""
    p, n, gaps = bins.predicted.clip(0, 1), bins.counts, bins.predicted - bins.observed
    chance = np.minimum(bdtr(bins.hits, n, p), bdtr(n - bins.hits, n, 1 - p))
    return np.where((np.abs(gaps) >= least) & (chance < LEVEL / len(n)), gaps, 0.0)


def _percents(bins: Bins, at: int) -> tuple[str, str]:
    return words.percent(bins.predicted[at]), words.percent(bins.observed[at])


def tiles(found: Reliability) -> Html:
    summed = "" if len(found.slots) == 2 else ", summed over classes"
    return markup.tiles(
        [
            (words.percent(found.bins.error), explained("calibration error (mean gap)")),
            (f"{found.brier:.3f}", explained(f"Brier score (squared error{summed})")),
        ]
    )


def method_note(fitted: Fitted[Any], found: Reliability) -> str:
    used = words.counted(len(found.truth), _ROWS[found.source])
    if len(found.truth) < found.available:
        used = f"{len(found.truth):,} of the {found.available:,} {_ROWS[found.source]}s"
    if found.source == "folds":
        used += ", each predicted by a model trained on the other folds"
    whose = "" if len(found.slots) == 2 else "their most likely class's "
    return (
        f"Shown for {used}, in bins by {whose}{fitted.spec.share_name}. Each bin has its count "
        "above it, and a 95% interval. A calibrated model follows the dotted line."
    )
