"""Colours, markers and axes that every figure shares."""

import html
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

Figure = dict[str, Any]
Trace = dict[str, Any]

INK = "var(--st-text-color)"  # The page swaps these two for the theme's colours.
PAPER = "var(--st-background-color)"
GRID = "rgba(128,128,128,0.16)"
MUTED = "#868b94"
ACCENT = "#2B7BD6"
TRUE_LINE = "#9b51e0"
FITTED_LINE = "#f0a000"
PINNED_LINE = "#787d87"
LONGEST_TITLE = 36  # Characters along an axis.

# Told apart under the common colour deficiencies, on light and dark, and from the two lines.
_COLOURS = (
    *("#2B7BD6", "#E0483E", "#009E73", "#B8860B", "#CC79A7"),
    *("#3FB5E0", "#8C6D52", "#7F9F1F", "#7A7FE8", "#808891"),
)
_MARKERS = {
    "circle": "●",
    "square": "■",
    "triangle-up": "▲",
    "diamond": "◆",
    "cross": "✚",
    "triangle-down": "▼",
    "pentagon": "⬟",
    "triangle-left": "◀",
    "hexagram": "✶",
    "triangle-right": "▶",
}


def colour(slot: int) -> str:
    """The colour of the class in this slot."""
    return _COLOURS[slot % 10]


def symbol(slot: int) -> str:
    """Its marker. The second ten classes pair the same colours with other markers."""
    return list(_MARKERS)[(slot + slot // 10 * 3) % 10]


def glyph(slot: int) -> str:
    """Its marker as a character."""
    return _MARKERS[symbol(slot)]


def shortened(text: str, limit: int, head: float = 1) -> str:
    """At most `limit` characters, with the share `head` of them from the text's start."""
    if len(text) <= limit:
        return text
    first = round((limit - 1) * head)
    return f"{text[:first]}…{text[len(text) - (limit - 1 - first) :]}"


def told_apart(names: Sequence[str], limit: int) -> list[str]:
    """Each name shortened. Those that would then look alike lose their common start instead."""
    short = [shortened(name, limit) for name in names]
    alike = defaultdict(list)
    for place, text in enumerate(short):
        alike[text].append(place)
    for places in alike.values():
        whole = [names[place] for place in places]
        if len(set(whole)) == 1 or limit < 4:
            continue
        common = commonprefix(whole)  # noqa: RUF071 - These are no paths.
        start = common.rfind(" ") + 1  # Of the first word that differs.
        if len(common) - start > limit // 2:
            start = len(common) - 1
        rests = told_apart([name[start:] for name in whole], limit - 1)
        for place, rest in zip(places, rests, strict=True):
            short[place] = "…" + rest.removeprefix("…")
    return short


def plain(text: str, limit: int = 40) -> str:
    """A user's text for a name, title or hover label, where plotly reads tags and templates."""
    return html.escape(shortened(text, limit), quote=False).replace("%", "&#37;")


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": plain(title, LONGEST_TITLE), "standoff": 4},
        "gridcolor": GRID,
        "zeroline": False,
        "fixedrange": True,
        "exponentformat": "e",
        **more,
    }


LARGE_FONT = {"color": INK, "size": 14}  # For a chart that has a tab to itself.


def figure(
    traces: list[Trace], xaxis: dict[str, Any], yaxis: dict[str, Any], **more: Any
) -> Figure:
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "font": {"color": INK, "size": 12},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 48, "r": 8, "t": 8, "b": 36},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "dragmode": False,
        **more,
    }
    return {"data": traces, "layout": layout}


def line(name: str, x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid") -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": plain(name),
        "x": x,
        "y": y,
        "line": {"color": colour, "width": width, "dash": dash},
        "hoverinfo": "skip",
    }


def moving(line: Trace, uid: str) -> Trace:
    """Marks a line, or rings, as moving with the query or the model. The page redraws it alone."""
    return line | {"uid": uid, "meta": "moving"}
