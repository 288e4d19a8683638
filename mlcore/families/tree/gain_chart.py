"""The gain of each candidate cut at one node: a panel for each of the best few features."""

from typing import Any

import numpy as np

from mlcore import words
from mlcore.arrays import Indices, Vector
from mlcore.families.tree.cuts import Cuts
from mlcore.families.tree.plot import CHOSEN
from mlcore.figures import style
from mlcore.figures.blocks import Chart
from mlcore.figures.style import Trace
from mlcore.scene.fitted import Fitted

MOST_PANELS = 3
MOST_LEVELS = 4
MOST_POINTS = 250
_GAP = 0.06


def by_feature(fitted: Fitted[Any], found: list[Cuts], used: int) -> dict[str, list[Cuts]]:
    """Under the user's names, the best first. Of inputs that tie, the one `used` comes first."""
    grouped: dict[str, list[Cuts]] = {}
    for cuts in sorted(found, key=lambda each: (each.feature != used, -each.gains.max())):
        grouped.setdefault(fitted.encoding.inputs[cuts.feature].source, []).append(cuts)
    return grouped


def chart(fitted: Fitted[Any], grouped: dict[str, list[Cuts]], made: float | None) -> Chart:
    """`made` is the place of the cut that the node makes, if it makes one."""
    best_few = list(grouped.items())[:MOST_PANELS]
    shown, top = sorted(best_few, key=lambda item: item[1][0].feature), best_few[0][1][0]
    width, traces, axes = (1 + _GAP) / len(shown), [], {}
    titles = style.told_apart(
        [name for name, _ in shown], min(48 // len(shown), style.LONGEST_TITLE)
    )
    for panel, (title, (_, inputs)) in enumerate(zip(titles, shown, strict=True)):
        number, best = str(panel + 1) if panel else "", inputs[0]
        if fitted.encoding.inputs[best.feature].level is None:
            trace, ticks, at = _curve(best), {"nticks": 4}, made
        else:
            trace, ticks, at = *_levels(fitted, inputs[:MOST_LEVELS]), 0
        traces.append(trace | {"xaxis": f"x{number}"})
        if best is top and made is not None:
            traces.append(_marked(at, best.gains.max()) | {"xaxis": f"x{number}"})
        domain = [panel * width, min((panel + 1) * width - _GAP, 1)]
        axes[f"xaxis{number}"] = style.axis(title, domain=domain, anchor="y", tickangle=0, **ticks)
    up = style.axis("gain", range=[0, 1.15 * max(top.gains.max(), 1e-3)], nticks=4)
    figure = style.figure(traces, axes.pop("xaxis"), up, **axes)
    figure["layout"]["margin"] = {"l": 58, "r": 8, "t": 2, "b": 38}
    bests = [f"{words.number(inputs[0].gains.max())} for {name}" for name, inputs in best_few]
    return Chart(figure, f"The gain of each split. The best is {words.listed(bests)}.", 135)


def _curve(cuts: Cuts) -> Trace:
    kept = _thinned(cuts.gains)
    trace = style.line("gain", cuts.places[kept].tolist(), cuts.gains[kept].tolist(), style.MUTED)
    return trace | {
        "mode": "lines+markers" if len(kept) <= 40 else "lines",
        "marker": {"size": 5},
        "hoverinfo": "all",
        "hovertemplate": "a split at %{x:.4~g} gains %{y:.4~f}<extra></extra>",
    }


def _thinned(gains: Vector) -> Indices:
    """Of very many cuts, the best of each short run."""
    runs = np.array_split(np.arange(len(gains)), min(len(gains), MOST_POINTS))
    return np.array([run[gains[run].argmax()] for run in runs])


def _levels(fitted: Fitted[Any], inputs: list[Cuts]) -> tuple[Trace, dict[str, Any]]:
    """A category has one cut for each level: that level against the rest."""
    names = [str(fitted.encoding.inputs[each.feature].level) for each in inputs]
    places, heights = list(range(len(inputs))), [float(each.gains.max()) for each in inputs]
    trace = style.line("gain", places, heights, style.MUTED) | {
        "mode": "markers",
        "marker": {"size": 8, "color": style.MUTED},
        "hoverinfo": "all",
        "hovertext": [style.plain(name) for name in names],
        "hovertemplate": "%{hovertext} or not gains %{y:.4~f}<extra></extra>",
    }
    labels = [style.plain(name) for name in style.told_apart(names, 16 // len(names))]
    return trace, {"tickvals": places, "ticktext": labels, "range": [-0.5, len(names) - 0.5]}


def _marked(place: float | None, gain: float) -> Trace:
    trace = style.line("chosen cut", [place, place], [0, float(gain)], CHOSEN, 2.5)
    return trace | {
        "uid": "made",
        "mode": "lines+markers",
        "marker": {"size": [0, 11], "opacity": 1},
    }
