"""A figure for the back of the room: larger type and marks, and margins with room for them."""

from typing import Any

from mlcore.figures.style import Figure, Trace

TYPE, MARKS = 1.6, 1.35


def enlarged(figure: Figure) -> Figure:
    layout = figure["layout"]
    margin = {side: round(TYPE * width) for side, width in layout["margin"].items()}
    layout = layout | {"font": _scaled(layout["font"], "size", TYPE), "margin": margin}
    return {"data": [*map(_trace, figure["data"])], "layout": layout}


def _trace(trace: Trace) -> Trace:
    parts = {"textfont": ("size", TYPE), "marker": ("size", MARKS), "line": ("width", MARKS)}
    return trace | {
        name: _scaled(trace[name], *how) for name, how in parts.items() if name in trace
    }


def _scaled(part: dict[str, Any], name: str, factor: float) -> dict[str, Any]:
    size = part.get(name)
    return part | {name: factor * size} if isinstance(size, int | float) else part
