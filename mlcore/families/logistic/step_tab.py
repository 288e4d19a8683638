"""One step of the solver, with its actual numbers. They follow the iteration player."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlcore.arrays import Matrix, Vector
from mlcore.families.logistic import boundary, log
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Placeholder, Remark
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.weighting import for_each_class, weights_of
from mlcore.models.logistic import Step
from mlcore.progress import in_turn
from mlcore.scene.scene import Scene
from mlcore.words import significant

MOST_WEIGHTS = 30
DIGITS, MOST_DIGITS = 6, 15  # significant ones
QUICK = 10_000_000  # Past this many rows × weights × iterations, all the Hessians take a while.
Grid = list[Sequence[str]]


@dataclass(frozen=True)
class _Written:
    """All that changes from one iteration to the next."""

    iteration: str
    vectors: Grid  # for each weight: w, g, the direction and the next w
    hessian: Grid
    outcome: str


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    steps, at = fitted.model.steps_, boundary.step_at(fitted, scene.iteration).iteration
    at_the_end = 0 < at == len(steps) - 1 and scene.shows("player")
    yield [Remark(button="Show the first step", settings={"iteration": 0})] if at_the_end else []
    slow = len(fitted.train) * steps[0].weights.size * len(steps) > QUICK
    if slow and "steps" not in fitted.memo:
        yield Placeholder(_step(fitted, [_written(fitted, steps[at])], 0))
    frames = fitted.memo("steps", (), lambda: in_turn(partial(_written, fitted), steps))
    yield fitted.memo("step", at, partial(_step, fitted, frames, at))


def direction(step: Step, following: Step | None) -> Vector | None:
    """H⁻¹g for Newton, g/n for gradient descent. It is read off the step that the solver took."""
    if not following or not following.step_length or following.restarted:
        return None
    with np.errstate(all="ignore"):
        return (step.weights - following.weights).ravel() / following.step_length


def _written(fitted: LogisticFit, step: Step) -> _Written:
    model, descent = fitted.model, fitted.model.solver == "gradient"
    following = model.steps_[step.iteration + 1] if step.iteration < model.n_iter_ else None
    (gradient, hessian), taken = model.derivatives(step.weights), direction(step, following)
    solvable = taken is not None and not descent and len(gradient) <= MOST_WEIGHTS
    digits = _digits_to_solve(hessian) if solvable else DIGITS
    absent = np.full(len(gradient), math.nan)
    columns = [
        _cells(step.weights.ravel(), DIGITS),
        _cells(gradient, digits),
        _cells(absent if taken is None else taken, DIGITS),
        _cells(following.weights.ravel() if following else absent, DIGITS),
    ]
    return _Written(
        str(step.iteration),
        list(zip(*columns, strict=True)),
        [_cells(row, digits) for row in hessian[:MOST_WEIGHTS]],
        _outcome(following, descent),
    )


def _cells(values: Vector, digits: int) -> list[str]:
    return [significant(value, digits) for value in values[:MOST_WEIGHTS].tolist()]


def _digits_to_solve(hessian: Matrix) -> int:
    """How many digits of H and g it takes to get H⁻¹g to about five.

    Solving loses as many digits as the condition number has, once H is scaled to a unit diagonal.
    """
    with np.errstate(all="ignore"):
        size = np.sqrt(hessian.diagonal())
        scaled = hessian / size / size[:, None]
    if not np.isfinite(scaled).all():
        return DIGITS
    lost = math.log10(min(np.linalg.cond(scaled), 10.0**MOST_DIGITS))
    return min(DIGITS + int(lost), MOST_DIGITS)


def _step(fitted: LogisticFit, frames: list[_Written], at: int) -> Html:
    spec, all_names = settings_of(fitted), log.weight_names(fitted)
    names, descent = all_names[:MOST_WEIGHTS], spec.solver == "gradient"
    gradient, hessian = "Φᵀ(z − t)", "ΦᵀRΦ"
    if spec.class_weight:
        gradient, hessian = "ΦᵀS(z − t)", "ΦᵀSRΦ"
    if spec.l2:
        gradient, hessian = f"{gradient} + nλDw", f"{hessian} + nλD"
    factor = f"({gradient})" if spec.l2 else gradient
    formula = f"w ← w − rate · {factor} / n" if descent else f"w ← w − ({hessian})⁻¹{factor}"
    ignored = ", which gradient descent ignores" if descent else ""
    parts = [
        markup.heading(
            "From iteration " + markup.following([frame.iteration for frame in frames], at)
        ),
        markup.paragraph(Html("<big>{}</big>").format(formula), "formula"),
        markup.paragraph(_legend(fitted, gradient), "quiet"),
        markup.table(
            "The weights, their gradient and the step",
            ["term", "w", explained("gradient g"), "g / n" if descent else "H⁻¹g", "next w"],
            _rows(names, [frame.vectors for frame in frames], at),
            "step",
        ),
        markup.paragraph(markup.following([frame.outcome for frame in frames], at)),
        markup.heading(explained(f"The curvature (Hessian), H = {hessian}{ignored}")),
        markup.table(
            "The Hessian",
            ["term", *names],
            _rows(names, [frame.hessian for frame in frames], at),
            "step",
        ),
    ]
    if len(all_names) > MOST_WEIGHTS:
        parts.append(
            markup.paragraph(
                f"The first {MOST_WEIGHTS} of {len(all_names):,} weights are shown.", "quiet"
            )
        )
    return Html().join(parts)


def _legend(fitted: LogisticFit, gradient: str) -> str:
    spec = settings_of(fitted)
    classes = len(fitted.model.classes_)
    legend = (
        f"Φ has a row for each of the n = {len(fitted.train):,} training samples: a 1, then its "
        f"{'standardised ' if spec.standardise else ''}terms. z is the model's probability and t "
        f"the label, 0 or 1. The gradient g = {gradient} points uphill; R = diag(z(1 − z)). "
        "g and H are sums here; the log shows |g| / n."
    )
    if spec.class_weight:
        weights = for_each_class(fitted, weights_of(fitted))
        legend += f" S is diagonal too, with each sample's class weight: {weights}."
    if spec.l2:
        legend += (
            f" λ = {spec.l2:g} is the L2 penalty, and D is the identity matrix with a 0 for the "
            "intercept."
        )
    if classes > 2:
        legend += " g has a part for each class but the first, and H a block for each pair."
    if classes > 2 and spec.l2:
        legend += (
            f" D is multiplied by {classes - 1}/{classes} in a class's own block, and by "
            f"−1/{classes} in the others."
        )
    return legend


def _outcome(following: Step | None, descent: bool) -> str:
    if following is None:
        return "No step follows this one. Step back with the player under the plot to see one."
    if following.restarted:
        return "No fraction of Newton's step lowered the loss, so it started again from zero."
    length = significant(following.step_length or 0, DIGITS)
    if descent:
        return f"next w = w − {length} · g / n."
    if following.step_length == 1:
        return "next w = w − H⁻¹g, the full step."
    return f"The full step would have raised the loss, so next w = w − {length} · H⁻¹g."


def _rows(names: list[str], grids: list[Grid], at: int) -> list[Html]:
    """A table's rows, given its cells at each iteration."""
    return [
        markup.row([name, *(_cell(cell, at) for cell in zip(*row, strict=True))])
        for name, *row in zip(names, *grids, strict=True)
    ]


def _cell(texts: Sequence[str], at: int) -> Html:
    """As wide as its longest text, so that the columns stand still during Play."""
    width = max(map(len, texts))
    return Html('<span style="width:{}ch">{}</span>').format(width, markup.following(texts, at))
