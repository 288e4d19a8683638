"""Training and cross-validated accuracy against one setting. A click on it adopts a value."""

import math

import numpy as np

from mlcore import words
from mlcore.analysis.tuning import Sweep
from mlcore.figures import style
from mlcore.figures.curves import now_dot
from mlcore.figures.style import Figure, Trace


def sweep_figure(sweep: Sweep, now: object, mark_best: bool = True) -> Figure:
    """The values stand evenly, at 1, 2, 3…, so that 0 and ∞ have a place."""
    places = list(range(1, len(sweep.values) + 1))
    training = style.line("training", places, sweep.training.tolist(), style.MUTED, 2, "dash")
    traces = [_band(sweep, places), training, _validated(sweep, places)]
    best = sweep.values.index(sweep.best)
    ring = {"symbol": "diamond-open", "size": 17, "color": style.INK, "line": {"width": 1.5}}
    if mark_best:
        dot = now_dot([best + 1], [float(sweep.validated[best])])
        traces.append(dot | {"name": "best", "marker": ring})
    if now in sweep.values:
        at = sweep.values.index(now)
        traces.append(now_dot([at + 1], [float(sweep.validated[at])]))
    labels = [style.plain(sweep.family.written(sweep.name, value)) for value in sweep.values]
    ticks = places if len(places) <= 15 else [1, *places[4::5]]
    if 8 < len(places) <= 15 and len("".join(labels)) > 40:
        halves = places[::2], [1, *places[1:-1:2], places[-1]]  # One may be the powers of ten.
        ticks = min(halves, key=lambda half: np.mean([len(labels[at - 1]) for at in half]))
    title, effect = sweep.family.symbol(sweep.name), sweep.tuning.effect
    across = style.axis(
        f"{title} ({effect})" if effect else title,
        range=[0.7 - len(places) / 60, len(places) + 0.3 + len(places) / 60],
        tickvals=ticks,
        automargin=True,
        ticktext=[labels[place - 1] for place in ticks],
    )
    return style.figure(
        traces,
        across,
        style.axis("accuracy", tickformat=".1~%", range=_range(sweep), automargin=True),
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
        | {"itemclick": False, "itemdoubleclick": False},
        margin={"l": 52, "r": 8, "t": 28, "b": 36},
        hovermode="x",
        hoverdistance=-1,
    )


def _validated(sweep: Sweep, places: list[int]) -> Trace:
    told = zip(sweep.values, sweep.validated, sweep.training, strict=True)
    line = style.line("cross-validated", places, sweep.validated.tolist(), style.ACCENT, 2.5)
    return line | {
        "mode": "lines+markers",
        "marker": {"size": 6 if len(places) <= 15 else 4},
        "customdata": [{sweep.name: "inf" if v == math.inf else v} for v in sweep.values],
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{style.plain(sweep.equation(value))}</b>"
            f"<br>cross-validated {words.percent(validated)}<br>training {words.percent(training)}"
            for value, validated, training in told
        ],
    }


def _band(sweep: Sweep, places: list[int]) -> Trace:
    edge = np.r_[sweep.validated + sweep.spread, (sweep.validated - sweep.spread)[::-1]]
    outline = style.line("spread", places + places[::-1], edge.clip(0, 1).tolist(), style.ACCENT, 0)
    return outline | {
        "fill": "toself",
        "fillcolor": style.ACCENT,
        "opacity": 0.18,
        "showlegend": False,
    }


def _range(sweep: Sweep) -> list[float]:
    low = max(min((sweep.validated - sweep.spread).min(), sweep.training.min()), 0)
    high = min(max((sweep.validated + sweep.spread).max(), sweep.training.max()), 1)
    margin = max((high - low) * 0.06, 0.004)
    return [float(min(low, high - 0.02) - margin), float(high + margin)]
