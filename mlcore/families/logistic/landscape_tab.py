"""The Landscape tab: the loss over two weights, with paths and a bowl that follow the player."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix
from mlcore.families.logistic import boundary, log
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.landscape import SIDE, Landscape, Quadratic, landscape_of
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Chart, Click, staged
from mlcore.figures.contours import zero_lines
from mlcore.figures.glossary import explained
from mlcore.figures.images import png_sources
from mlcore.figures.plane import Path, markers, path
from mlcore.figures.style import Figure, Trace
from mlcore.models.logistic import LogisticRegression
from mlcore.progress import in_turn
from mlcore.scene.scene import Scene, View

LEVELS = 10
SHADES = 64
NEWTON, DESCENT, BOWL = style.FITTED_LINE, "#00a583", style.TRUE_LINE
_KEY = markup.paragraph(
    markup.Html(
        '<b style="color:{}">━</b> Newton &ensp;<b style="color:{}">━</b> Gradient descent &ensp;'
        '<b style="color:{}">╍</b> Newton\'s bowl'
    ).format(NEWTON, DESCENT, BOWL),
    "quiet",
)


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    land, at = landscape_of(scene, fitted), boundary.step_at(fitted, scene.iteration).iteration
    figure = fitted.memo("landscape figure", tuple(land.terms), partial(_figure, land))
    click, conclusion = _click(scene, land), _conclusion(land)
    moves = "set your line" if settings_of(fitted).by_hand else "start somewhere else"
    invitation = markup.Html(" <b>Click to {}.</b>").format(moves) if click else ""
    yield _KEY
    yield Chart(staged(figure, at), f"The loss over two weights. {conclusion}", 360, click)
    yield (
        markup.paragraph(explained(conclusion) + invitation)
        + markup.paragraph(markup.following(_step_sentences(land), at), "quiet")
        + markup.paragraph(explained(_slice_note(land)), "quiet")
    )


def _click(scene: Scene, land: Landscape) -> Click | None:
    across, up = land.terms
    if settings_of(land.fitted).by_hand:
        return Click(f"w{across}", f"w{up}")
    start = {"start": "chosen", "term_x": across, "term_y": up}
    return Click("start_x", "start_y", start) if scene.shows("start") else None


def _conclusion(land: Landscape) -> str:
    start = words.number(land.newton.steps_[0].objective)
    rate = words.short(land.descent.learning_rate)
    return (
        f"From a loss of {start}, Newton's method {_outcome(land.newton)}. "
        f"Gradient descent, at rate {rate}, {_outcome(land.descent)}."
    )


def _outcome(model: LogisticRegression) -> str:
    if model.diverged_:
        return "diverges"
    loss, steps = words.number(model.steps_[-1].objective), words.counted(model.n_iter_, "step")
    if model.status_ == "converged":
        return f"reaches the minimum, {loss}, in {steps}"
    return f"is at {loss} after {steps}"


def _step_sentences(land: Landscape) -> list[str]:
    """For each stage of the player, what Newton does with its bowl."""
    told, steps = [], land.newton.steps_
    for at in range(land.fitted.model.n_iter_ + 1):
        if at >= land.newton.n_iter_:
            told.append(f"Newton's path ends at iteration {land.newton.n_iter_}.")
            continue
        if steps[at + 1].restarted:
            does = "finds no better point, and starts again from zero"
        elif (share := steps[at + 1].step_length or 0) == 1:
            does = "and jumps to its minimum, ✕"
        else:
            does = f"and goes {words.significant(share, 3)} of the way to its minimum, ✕"
        told.append(
            f"At iteration {at} Newton's method approximates the loss by a bowl (a quadratic), "
            f"{does}."
        )
    return told


def _slice_note(land: Landscape) -> str:
    fitted, names = land.fitted, log.weight_names(land.fitted)
    penalty = ", with its penalty" if fitted.model.l2 else ""
    told = [f"Stronger blue is a lower loss{penalty}."]
    if land.best.status_ == "separated":
        told.append("The classes are separated, so it has no lowest point.")
    if others := [name for term, name in enumerate(names) if term not in land.terms]:
        held = "The intercept is" if others == ["intercept"] else ""
        held = held or f"The other {len(others):,} weights are"
        best = "best" if land.best.status_ == "converged" else "final"
        best = f"its {best} value" if len(others) == 1 else f"their {best} values"
        told.append(
            f"{held} held at {best} (for the approximation, at its own minimum), and the paths "
            "are projected onto this slice."
        )
    if fitted.spec.standardise:
        told.append("The features are standardised.")
    if len(land.rows) < len(fitted.train):
        told.append(
            f"The shading and the approximation's shape use {len(land.rows):,} of the "
            f"{len(fitted.train):,} training rows."
        )
    return " ".join(told)


@np.errstate(all="ignore")
def _figure(land: Landscape) -> Figure:
    view, count = land.view, land.fitted.model.n_iter_ + 1
    lowest = min(land.height(*land.place(land.best.weights_)), land.heights.min())
    rises = np.nan_to_num(land.heights - lowest, nan=0, posinf=0)
    # By its square root, a bowl has evenly spaced contours.
    depth = np.sqrt(rises / (rises.max() or 1))
    first_contours = rises.max() * (np.array([1, 2]) / LEVELS) ** 2
    levels = zero_lines(depth - np.arange(1, LEVELS)[:, None, None] / LEVELS, view)
    contours = path([piece for level in levels for piece in level])
    bowls = in_turn(land.bowl, range(min(count, land.newton.n_iter_ + 1)))
    stages: dict[str, list[Path]] = {
        "bowl": [_rings(bowl, first_contours.tolist(), view) for bowl in bowls],
        "bottom": [_line([bowl.bottom[None]], view) for bowl in bowls],
    }
    traces = [
        _trace("contours", "", "rgba(128,128,128,0.55)", 1) | contours,
        _trace("bowl", "Newton's approximation", BOWL, 1.6, "dash"),
    ]
    for uid, name, model, colour in (
        ("descent", "Gradient descent", land.descent, DESCENT),
        ("newton", "Newton", land.newton, NEWTON),
    ):
        points = land.path(model)
        reached = range(min(count, len(points)))
        stages[uid] = [_line([points[: at + 1]], view) for at in reached]
        stages[f"{uid}-now"] = [_line([points[[at]]], view) for at in reached]
        dots: Trace = {"mode": "lines+markers", "marker": {"size": 6 if len(points) < 40 else 4}}
        whole = _trace(f"{uid}-whole", "", colour, 1.5) | _line([points], view)
        traces += [whole | dots | {"opacity": 0.4}, _trace(uid, name, colour, 2.5) | dots]
    traces += [
        _mark("descent-now", "circle", 11, DESCENT),
        _mark("newton-now", "circle", 11, NEWTON),
        _mark("bottom", "x-thin-open", 10, style.INK),
    ]
    across, up = (log.weight_names(land.fitted)[term] for term in land.terms)
    figure = style.figure(
        traces,
        style.axis(_title(across), range=view[:2], showgrid=False),
        style.axis(_title(up), range=view[2:], showgrid=False),
        images=[_shading(depth, view)],
        margin={"l": 52, "r": 8, "t": 4, "b": 36, "autoexpand": False},
    )
    return figure | {"stages": stages}


def _title(name: str) -> str:
    return name if name.endswith("intercept") else f"weight of {name}"


def _trace(uid: str, name: str, colour: str, width: float, dash: str = "solid") -> Trace:
    return style.line(name, [], [], colour, width, dash) | {"uid": uid}


def _mark(uid: str, symbol: str, size: int, colour: str) -> Trace:
    trace = markers(uid, "", np.empty((0, 2)), symbol, size)
    trace["marker"] |= {"color": colour, "line": {"width": 1.8, "color": style.INK}}
    return trace


def _rings(bowl: Quadratic, rises: list[float], view: View) -> Path:
    """At the heights of the landscape's first contours, and through the point if that is higher."""
    here = bowl.rise(bowl.point)
    return _line([bowl.ring(rise) for rise in [*rises, *[here] * (here > max(rises))]], view)


def _line(pieces: list[Matrix], view: View) -> Path:
    """With no more digits than can be seen. A point that is very far off is drawn in its direction,
    at a distance that the browser can draw."""
    low, span = np.array(view[::2]), np.diff(view)[::2]
    shares = [(piece - low) / span for piece in pieces]
    near = [each / np.maximum(np.abs(each).max(axis=1, keepdims=True) / 50, 1) for each in shares]
    decimals = min(5 - int(np.log10(span.min())), 300)
    return path([(low + each * span).round(decimals) for each in near])


def _shading(depth: Matrix, view: View) -> dict[str, Any]:
    x0, x1, y0, y1 = view
    dx, dy = (x1 - x0) / (SIDE - 1), (y1 - y0) / (SIDE - 1)
    palette = [(style.ACCENT, opacity) for opacity in np.linspace(0.5, 0, SHADES).tolist()]
    (source,) = png_sources(np.rint(depth[None, ::-1] * (SHADES - 1)), palette)
    place = {"x": x0 - dx / 2, "y": y1 + dy / 2, "sizex": SIDE * dx, "sizey": SIDE * dy}
    return {
        "source": source,
        "xref": "x",
        "yref": "y",
        "sizing": "stretch",
        "layer": "below",
    } | place
