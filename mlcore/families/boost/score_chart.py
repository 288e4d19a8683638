"""The score at the query, as each round raises or lowers it."""

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix
from mlcore.families.ensemble.stages import EnsembleFit
from mlcore.figures import style
from mlcore.figures.blocks import Chart
from mlcore.figures.plane import path
from mlcore.figures.style import Trace
from mlcore.figures.training_curves import training_chart


def score_chart(fitted: EnsembleFit, scores: Matrix, followed: int) -> Chart:
    """`scores` are [round, class]. The player's dot moves along the `followed` class's line."""
    rounds, name = range(len(scores)), fitted.class_names[followed]
    curve = {f"score of {name}": scores[:, followed].tolist()}
    chart = training_chart("round", rounds, "score at ★", curve)
    (line, dot), layout = chart.figure["data"], chart.figure["layout"]
    line["line"] |= {"shape": "hv", "color": style.MUTED, "width": 1}
    pushes = np.diff(scores[:, followed])
    line["hovertext"] = ["start", *(f"push {words.number(push, 3)}" for push in pushes)]
    line["hovertemplate"] = "round %{x}: %{hovertext}<br>score %{y:.3f}<extra></extra>"
    del line["hoverinfo"]
    if len(fitted.slots) == 2:
        traces = [line, *_correction_bars(fitted, scores[:, 1])]
    else:
        line["line"] |= {"color": style.colour(fitted.slots[followed]), "width": 2.5}
        traces = [*_other_classes(fitted, scores, followed), line]
    layout["yaxis"] |= {"zeroline": True, "zerolinecolor": style.MUTED}
    figure = {"data": [*traces, dot], "layout": layout | {"showlegend": False}}
    return Chart(figure, chart.says, 190 if len(fitted.slots) == 2 else 140)


def _correction_bars(fitted: EnsembleFit, score: Matrix) -> list[Trace]:
    """A bar for each round, in the colour of the class that it favours."""
    width, rises = float(np.clip(240 / len(score), 1.2, 14)), np.diff(score) > 0
    traces = []
    for slot, these in zip(fitted.slots.tolist(), (~rises, rises), strict=True):
        ends = [[(at + 1, score[at]), (at + 1, score[at + 1])] for at in np.flatnonzero(these)]
        bars = path(list(np.array(ends)))
        name = f"towards {fitted.samples.classes[slot]}"
        traces.append(style.line(name, bars["x"], bars["y"], style.colour(slot), width))
    return traces


def _other_classes(fitted: EnsembleFit, scores: Matrix, followed: int) -> list[Trace]:
    """A line for each other class."""
    rounds, traces = list(range(len(scores))), []
    for place, slot in enumerate(fitted.slots.tolist()):
        if place != followed:
            name, values = fitted.samples.classes[slot], scores[:, place].round(4).tolist()
            trace = style.line(name, rounds, values, style.colour(slot), 1.5)
            trace["line"]["shape"] = "hv"
            traces.append(trace | {"hoverinfo": "y+name"})
    return traces
