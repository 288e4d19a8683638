"""How a fit scores at each of its stages."""

from collections.abc import Mapping, Sequence

from mlcore import words
from mlcore.figures import style
from mlcore.figures.blocks import Chart
from mlcore.figures.curves import now_dot

_LINES = ((style.INK, "solid"), (style.MUTED, "dash"))  # Colours stand for classes and signs.


def training_chart(
    noun: str, numbers: Sequence[int], measure: str, curves: Mapping[str, Sequence[float]]
) -> Chart:
    """One or two named curves of one measure. The page keeps a dot on the first, at its stage."""
    traces = [
        style.line(name, list(numbers), list(values), colour, 2, dash) | {"hoverinfo": "x+y+name"}
        for (name, values), (colour, dash) in zip(curves.items(), _LINES, strict=False)
    ]
    traces[0]["uid"] = "by-stage"
    traces.append(now_dot([], []) | {"uid": "now", "showlegend": False})
    first, last = numbers[0], max(numbers[-1], numbers[0] + 1)
    room = 0.03 * (last - first)
    whole = {"dtick": 1} if last - first < 10 else {}
    ticks = {"tickformat": "d", "ticklabelstandoff": 4, **whole}  # Clear of a dot on the axis.
    figure = style.figure(
        traces,
        style.axis(noun, range=[first - room, last + room], **ticks),
        style.axis(measure, nticks=5, rangemode="tozero"),
        showlegend=True,
        margin={"l": 52, "r": 8, "t": 8, "b": 38},
    )
    ends = [f"{words.number(values[-1])} ({name})" for name, values in curves.items()]
    return Chart(figure, f"The {measure} at each {noun}. It ends at {words.listed(ends)}.", 160)
