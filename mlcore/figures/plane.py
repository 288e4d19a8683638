"""The square plot that every model is drawn on: samples, the query, the truth and the pin.

The page finds the traces that it animates by `uid`, and a sample's row in `customdata`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Indices, Labels, Matrix
from mlcore.figures import style
from mlcore.figures.markings import bayes_lines, is_true_line, pin_of, pinned_lines
from mlcore.figures.style import Figure, Trace
from mlcore.figures.ticks import SIDEWAYS_ROOM, extra_margin, ticks
from mlcore.scene import sources
from mlcore.scene.scene import Scene

Path = dict[str, list[float | None]]  # A line's x and y, with None between its pieces.

MAX_DRAWN = 5_000
FEW = 30  # Up to this many samples are drawn large, as each one matters.
MARGIN = {"l": 48, "r": 6, "t": 6, "b": 48}  # Equal both ways, so a square box has a square plot.


class KeyEntry(NamedTuple):
    mark: str
    colour: str
    meaning: str


def drawn_rows(count: int) -> Indices:
    """The rows that are plotted: all, or an even spread of `MAX_DRAWN`."""
    return np.linspace(0, count - 1, min(count, MAX_DRAWN)).round().astype(np.intp)


def plane(
    scene: Scene,
    images: Sequence[dict[str, Any]] = (),
    under: Sequence[Trace] = (),
    over: Sequence[Trace] = (),
    margin: dict[str, int] = MARGIN,
    room: int = SIDEWAYS_ROOM,
) -> Figure:
    """The scene's samples in its view, between the traces `under` and `over` them.

    The margin grows to give `room` letters to the names of many levels.
    """
    (across, up), (x_axis, y_axis) = scene.axes, sources.axes_of(scene)
    bottom = margin["b"] + extra_margin(x_axis, False, room)
    left = margin["l"] + extra_margin(y_axis, True, room)
    return style.figure(
        [*_pinned(scene), *under, *_truth(scene), *sample_traces(scene), *over],
        plot_axis(scene, 0, room),
        plot_axis(scene, 1, room) | {"visible": up != across},
        images=list(images),
        margin=margin | {"b": bottom, "l": left},
    )


def plot_axis(scene: Scene, side: int, room: int = SIDEWAYS_ROOM) -> dict[str, Any]:
    axis, (low, high, *_) = sources.axes_of(scene)[side], sources.view_of(scene)[2 * side :]
    log = "" if axis.shift is None else " (log scale)"
    names = style.told_apart(sources.samples_of(scene).names, style.LONGEST_TITLE - len(log))
    title = names[scene.axes[side]] + log
    return style.axis(title, range=[low, high], **ticks(axis, low, high, side == 1, room))


def sample_size(count: int) -> int:
    """The width of a sample's mark, in pixels, when this many are drawn."""
    return 13 if count <= FEW else 9 if count <= 300 else 7 if count <= 1500 else 4


def sample_traces(scene: Scene) -> list[Trace]:
    """A trace for each class's training rows, one for its test rows, and the flipped labels."""
    samples = sources.samples_of(scene)
    rows = drawn_rows(len(samples))
    rows = rows[~sources.dropped_mask(scene)[rows]]
    labelled = samples.table is not None or scene.jitter or not sources.is_linear(scene)
    points, slots = sources.sample_points(scene, rows), samples.y[rows]
    held, flipped = sources.held_mask(scene)[rows], sources.flipped(scene)[rows]
    size = sample_size(len(rows))
    traces = []
    for slot, name in enumerate(samples.classes):
        for test in (False, True):
            these = (slots == slot) & (held == test)
            if name and (these.any() or not test):
                uid = f"{'test' if test else 'class'}{slot}"
                symbol = f"{style.symbol(slot)}-open" if test else style.symbol(slot)
                trace = markers(uid, name, points[these], symbol, size)
                trace["marker"] |= {"color": style.colour(slot), "opacity": 1}
                trace["marker"]["line"] = {"width": 1.5 if test else 0.5, "color": style.PAPER}
                trace["name"] += " (test)" if test else ""
                trace["customdata"] = rows[these].tolist()
                if labelled:
                    trace["hovertext"] = _hover_texts(scene)[rows[these]].tolist()
                about = "%{hovertext}" if labelled else "row %{customdata}: (%{x}, %{y})"
                trace["hovertemplate"] = f"<b>{trace['name']}</b><br>{about}<extra></extra>"
                del trace["hoverinfo"]
                traces.append(trace)
    if flipped.any():
        traces.append(markers("flipped", "flipped label", points[flipped], "x-thin-open", size + 2))
    return traces


def _hover_texts(scene: Scene) -> Labels:
    """For each drawn row, its name and its true values on the two axes."""
    samples = sources.samples_of(scene)

    def written() -> Labels:
        texts = np.empty(len(samples), dtype=object)
        for row in drawn_rows(len(samples)).tolist():
            values = (samples.columns[at].written(samples.X[row, at]) for at in scene.axes)
            place = ", ".join(style.plain(value, 20) for value in values)
            texts[row] = f"row {style.plain(samples.row_name(row))}: ({place})"
        return texts

    return samples.memo("hover", scene.axes, written)


def markers(uid: str, name: str, points: Matrix, symbol: str, size: float) -> Trace:
    """Marks in the text colour, which hovering passes over."""
    return {
        "type": "scatter",
        "mode": "markers",
        "uid": uid,
        "name": style.plain(name),
        "x": points[:, 0].tolist(),
        "y": points[:, 1].tolist(),
        "marker": {"symbol": symbol, "size": size, "color": style.INK, "line": {"width": 1.2}},
        "hoverinfo": "skip",
    }


def query_trace(scene: Scene, text: str = "", slot: int | None = None) -> Trace:
    """A star in the colour of the class that it is given, with a caption while it is in view."""
    trace = markers("query", "query", sources.query_point(scene)[None], "star", 20)
    trace["marker"]["color"] = style.PAPER if slot is None else style.colour(slot)
    trace["marker"]["line"] = {"width": 1.8, "color": style.INK}
    x0, x1, y0, y1 = sources.view_of(scene)
    across, up = (trace["x"][0] - x0) / (x1 - x0), (trace["y"][0] - y0) / (y1 - y0)
    side = "right" if across < 0.15 else "left" if across > 0.85 else "center"
    return trace | {
        "mode": "markers+text" if 0 <= across <= 1 and 0 <= up <= 1 else "markers",
        "text": [text],
        "textposition": f"{'bottom' if _caption_below(scene, across, up) else 'top'} {side}",
        "textfont": {"size": 14, "weight": 700, "shadow": "auto"},
    }


def _caption_below(scene: Scene, across: float, up: float) -> bool:
    """The star's place is in shares of the view. Among few samples, its caption avoids them."""
    count = len(sources.samples_of(scene))
    if count > FEW or not 0.08 <= up <= 0.92:
        return up > 0.92
    x0, x1, y0, y1 = sources.view_of(scene)
    x, y = sources.sample_points(scene, np.arange(count)).T
    rise = ((y - y0) / (y1 - y0) - up)[np.abs((x - x0) / (x1 - x0) - across) < 0.08]
    above, below = (np.sum(np.abs(rise - middle) < 0.05) for middle in (0.075, -0.075))
    return bool(below < above)


def key_of(scene: Scene) -> list[KeyEntry]:
    """What the marks mean that all models share, and what the plot leaves out."""
    samples = sources.samples_of(scene)
    x0, x1, y0, y1 = sources.view_of(scene)
    points = sources.on_plane(scene, samples.X)
    outside = int(((points < (x0, y0)) | (points > (x1, y1))).any(axis=1).sum())
    held, flipped = len(sources.held_rows(scene)), int(sources.flipped(scene).sum())
    dropped = sources.dropped_mask(scene)
    filled = int((np.isnan(samples.X[:, scene.axes]).any(axis=1) & ~dropped).sum())
    jittered = any(axis.jittered for axis in sources.axes_of(scene))
    entries = [
        (len(samples) > MAX_DRAWN, "", "", f"{MAX_DRAWN:,} drawn, but all are used"),
        (outside, "", "", f"{outside:,} out of view"),
        (dropped.any(), "", "", f"{dropped.sum():,} left out for missing values"),
        (filled, "", "", f"{filled:,} with a missing value, drawn at the median"),
        (jittered, "", "", "jittered"),
        (held, "○", "", f"{held:,} held out to test"),
        (flipped, "✕", "", f"{flipped:,} flipped"),
    ]
    shown = [KeyEntry(*entry[1:]) for entry in entries if entry[0]]
    return [*shown, *_truth_key(scene), *_pin_key(scene)]


def _truth_key(scene: Scene) -> list[KeyEntry]:
    if (lines := bayes_lines(scene)) is None:
        return [KeyEntry("╍", style.TRUE_LINE, "true line")] if scene.data == "line" else []
    if not lines:
        return [KeyEntry("", "", "no Bayes boundary in view")]
    name = "true line = Bayes boundary" if is_true_line(scene, lines) else "Bayes boundary"
    return [KeyEntry("╍", style.TRUE_LINE, name)]


def _pin_key(scene: Scene) -> list[KeyEntry]:
    """On the page of the family that was pinned, its name is left out."""
    if (pin := pin_of(scene)) is None:
        return []
    label = pin.label
    if not scene.is_comparison:
        label = label.removeprefix(f"{scene.spec.short_title or scene.spec.title}, ")
    if not pinned_lines(pin):
        return [KeyEntry("", "", f"pinned: {label} (no boundary)")]
    return [KeyEntry("━", style.PINNED_LINE, f"pinned: {label}")]


def spokes(scene: Scene, rows: Indices, name: str, opacity: float) -> Trace:
    """A line from the query to each of these samples."""
    star, ends = sources.query_point(scene), sources.sample_points(scene, rows)
    lines = path([np.array([star, end]) for end in ends])
    trace = style.line(name, lines["x"], lines["y"], style.INK, 1.2)
    return style.moving(trace, "spokes") | {"opacity": opacity}


def path(pieces: Sequence[Matrix]) -> Path:
    """Several runs of points as one trace's x and y."""
    x: list[float | None] = []
    y: list[float | None] = []
    for piece in pieces:
        if np.isfinite(piece).all():
            x += [*piece[:, 0].tolist(), None]
            y += [*piece[:, 1].tolist(), None]
    return {"x": x, "y": y}


def _pinned(scene: Scene) -> list[Trace]:
    if (pin := pin_of(scene)) is None:
        return []
    line = path(pinned_lines(pin))
    trace = style.line(f"pinned: {pin.label}", line["x"], line["y"], style.PINNED_LINE, 2.5)
    return [trace | {"uid": "pin"}]


def _truth(scene: Scene) -> list[Trace]:
    """The Bayes boundary. Outliers can part it from the line that gave labels."""
    if (lines := bayes_lines(scene)) is None or is_true_line(scene, lines):
        return _true_line(scene)
    line = path(lines)
    trace = style.line("Bayes boundary", line["x"], line["y"], style.TRUE_LINE, 2.5, "dash")
    return [trace | {"uid": "truth"}]


def _true_line(scene: Scene) -> list[Trace]:
    if (line := sources.line_of(scene)) is None:
        return []
    a, b, c = line if scene.axes == (0, 1) else (line[1], line[0], line[2])
    x0, x1, y0, y1 = sources.view_of(scene)
    if abs(b) >= abs(a):
        x, y = [x0, x1], [-(a * x0 + c) / b, -(a * x1 + c) / b]
    else:
        x, y = [-(b * y0 + c) / a, -(b * y1 + c) / a], [y0, y1]
    return [style.line("true line", x, y, style.TRUE_LINE, 2.5, "dash")]
