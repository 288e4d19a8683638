"""The main plot of any model, and the words around it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mlcore import words
from mlcore.figures import maps, style
from mlcore.figures.answer import Answer, Frame, StageAnswer, Stages, plain_answer
from mlcore.figures.blocks import threshold_rule
from mlcore.figures.curve_plot import curve_plot
from mlcore.figures.plane import KeyEntry, drawn_rows, plane, query_trace
from mlcore.figures.rows import feature_values
from mlcore.figures.style import Figure, Trace
from mlcore.scene import curve, sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

STAR = KeyEntry("★", "", "query")
_MAP = "The background shows the prediction for a new point."


@dataclass(frozen=True)
class Plot:
    """With `stages`, the figure waits for a frame to fill in its background and boundary."""

    figure: Figure
    headline: str
    says: str
    key: list[KeyEntry]
    stages: Stages | None = None


def marked(plot: Plot, traces: Sequence[Trace], key: Sequence[KeyEntry] = ()) -> Plot:
    """The plot with more lines, beneath the samples. They stay as they are while a player runs."""
    figure = plot.figure | {"data": [*traces, *plot.figure["data"]]}
    return replace(plot, figure=figure, key=[*plot.key, *key])


def plot_of(scene: Scene, fitted: Fitted[Any]) -> Plot:
    answer = fitted.spec.explain(scene, fitted) or plain_answer(scene, fitted)
    stages = fitted.spec.stages(scene, fitted)
    if curve.is_drawn(scene):
        key = [STAR, *answer.key]
        return Plot(curve_plot(scene, answer.under), "", answer.background, key, stages)
    if stages:
        figure = plane(scene, under=answer.under, over=[*answer.over, query_trace(scene)])
    else:
        figure = _mapped(scene, fitted, answer)
    says = answer.background or f"{_MAP} {threshold_rule(fitted)}".strip()
    headline = answer.sentence if scene.shows("answer") else ""
    return Plot(figure, headline, says + slice_note(scene, fitted), [STAR, *answer.key], stages)


def samples_only(scene: Scene, headline: str, images: Sequence[dict[str, Any]] = ()) -> Plot:
    """With no model's answer. `images` are a stand-in for its map."""
    if curve.is_drawn(scene):
        figure = curve_plot(scene)
    else:
        figure = plane(scene, images, over=[query_trace(scene)])
    return Plot(figure, headline, headline if images else "The samples, with no model yet.", [STAR])


def still_figure(scene: Scene, fitted: Fitted[Any]) -> Figure:
    """The plot at the stage that the scene shows, for where there is no player."""
    plot = plot_of(scene, fitted)
    if stages := plot.stages:
        at = stages.numbers.index(stages.shown(scene))
        frame = still_frame(scene, fitted, stages) or stages.frames()[at]
        _fill(plot.figure, frame, shown_answers(scene, stages)[at], len(fitted.samples))
    return plot.figure


def still_frame(scene: Scene, fitted: Fitted[Any], stages: Stages) -> Frame | None:
    """The stage on screen, if it can be drawn without the others."""
    if stages.still is None:
        return None
    at = stages.shown(scene)
    return fitted.memo("still", (maps.map_key(scene), at, scene.focus), partial(stages.still, at))


def shown_answers(scene: Scene, stages: Stages) -> list[StageAnswer]:
    """Each stage's answer, unless the scene hides them."""
    silent = StageAnswer(headline="", caption="")
    return stages.answers() if scene.shows("answer") else [silent] * len(stages.numbers)


def slice_note(scene: Scene, fitted: Fitted[Any]) -> str:
    """What to add when the model's features are not just the two on the plot."""
    note, chosen = "", sources.features_of(scene)
    if others := sorted(set(fitted.columns) - set(scene.axes)):
        values = feature_values(fitted.samples, others, sources.query_of(scene), digits=4)
        shown = [
            f"{style.shortened(name, 24)} = {style.shortened(value, 24)}"
            for name, value in values.items()
        ]
        note += f" Shown for ★'s values: {words.listed(shown, 2)}."
    if unused := [fitted.samples.names[axis] for axis in scene.axes if axis not in chosen]:
        note += f" The model does not use {words.listed(unused)}."
    return note


def _mapped(scene: Scene, fitted: Fitted[Any], answer: Answer) -> Figure:
    if answer.images:
        images = answer.images()
    else:
        images = [fitted.memo("map", maps.map_key(scene), lambda: maps.map_image(scene, fitted))]
    names = style.told_apart(fitted.samples.classes, 20)
    name = style.plain(names[answer.slot]) if scene.shows("answer") else ""
    star = query_trace(scene, name, answer.slot)
    return plane(scene, images, answer.under, [*answer.over, star])


def _fill(figure: Figure, frame: Frame, answer: StageAnswer, rows: int) -> None:
    """What `player.js` does in the page."""
    figure["layout"]["images"] = [frame["image"]]
    opacity, sizes = np.ones(rows), np.ones(rows)
    if "opacity" in frame:
        opacity[drawn_rows(rows)] = np.array([*base64.b64decode(frame["opacity"])]) / 255
    if "sizes" in frame:
        sizes[drawn_rows(rows)] = np.array([*base64.b64decode(frame["sizes"])]) / 100
    for trace in figure["data"]:
        trace |= frame.get("lines", {}).get(trace.get("uid"), {})
        if trace.get("uid") == "query":
            trace["text"] = [answer["caption"]]
            trace["y"] = [answer.get("height", trace["y"][0])]
            trace["marker"]["color"] = answer.get("colour", style.PAPER)
        elif "customdata" in trace:
            trace["marker"]["opacity"] = opacity[trace["customdata"]].tolist()
            if "sizes" in frame:
                scaled = trace["marker"]["size"] * sizes[trace["customdata"]]
                trace["marker"]["size"] = scaled.tolist()
