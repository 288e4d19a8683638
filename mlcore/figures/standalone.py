"""Our figures as plotly's own, for use outside the app, where there is no theme and no toolbar."""

import json
from typing import Any

from plotly.subplots import make_subplots

from mlcore.figures import style
from mlcore.figures.style import Figure

SIDE = 520  # pixels


def plotly_figure(figures: list[Figure], titles: list[str]) -> Any:
    """Square plots side by side, with the first one's legend."""
    side = SIDE if len(figures) == 1 else SIDE * 2 // 3
    titles = [style.plain(title, 80) for title in titles]
    whole = make_subplots(cols=len(figures), subplot_titles=titles)
    for column, figure in enumerate(map(_in_light_colours, figures), 1):
        place, layout = {"row": 1, "col": column}, figure["layout"]
        for trace in figure["data"]:
            whole.add_trace(trace | {"showlegend": column == 1 and bool(trace["x"])}, **place)
        for image in layout["images"]:
            whole.add_layout_image(image, **place)
        whole.update_xaxes(layout["xaxis"], **place).update_yaxes(layout["yaxis"], **place)
    own = figures[0]["layout"]["margin"]  # It has room for the names of any levels.
    margin = {
        "l": max(own["l"], 60),
        "r": 240,
        "t": 50,
        "b": max(own["b"], 50),
        "autoexpand": False,
    }
    size = {"width": side * len(figures) + 300, "height": side + 100, "margin": margin}
    return whole.update_layout(plot_bgcolor="white", **size).update_annotations(font_size=13)


def _in_light_colours(figure: Figure) -> Figure:
    text = json.dumps(figure).replace(f'"{style.INK}"', '"#31333f"')
    light: Figure = json.loads(text.replace(f'"{style.PAPER}"', '"white"'))
    return light
