"""One step of the solver, with its actual numbers. They follow the iteration player."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlcore.families.logistic import boundary, log
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.settings import settings_of
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Placeholder, Remark
from mlcore.figures.markup import Html
from mlcore.models.logistic import Step
from mlcore.progress import in_turn
from mlcore.scene.scene import Scene
from mlcore.words import significant

MOST_WEIGHTS = 30
QUICK = 10_000_000  # Past this many rows × weights × iterations, all the Hessians take a while.
Grid = list[list[str]]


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


def _written(fitted: LogisticFit, step: Step) -> _Written:
    update, descent = log.update_from(fitted, step), fitted.model.solver == "gradient"
    solvable = update.direction is not None and not descent and len(update.weights) <= MOST_WEIGHTS
    digits = log.digits_to_solve(update.hessian) if solvable else log.DIGITS
    absent = np.full(len(update.weights), math.nan)
    direction = absent if update.direction is None else update.direction
    following = update.following.weights.ravel() if update.following else absent
    vectors = np.column_stack([update.weights, update.gradient, direction, following])
    return _Written(
        str(step.iteration),
        [
            list(map(significant, row, (log.DIGITS, digits, log.DIGITS, log.DIGITS)))
            for row in vectors[:MOST_WEIGHTS].tolist()
        ],
        [
            [significant(value, digits) for value in row]
            for row in update.hessian[:MOST_WEIGHTS, :MOST_WEIGHTS].tolist()
        ],
        _outcome(update, descent),
    )


def _step(fitted: LogisticFit, frames: list[_Written], at: int) -> Html:
    spec, all_names = settings_of(fitted), log.weight_names(fitted)
    names, descent = all_names[:MOST_WEIGHTS], spec.solver == "gradient"
    gradient, hessian = "Φᵀ(z − t)", "ΦᵀRΦ"
    if spec.l2:
        gradient, hessian = f"{gradient} + nλDw", f"{hessian} + nλD"
    factor = f"({gradient})" if spec.l2 else gradient
    formula = f"w ← w − rate · {factor} / n" if descent else f"w ← w − ({hessian})⁻¹{factor}"
    ignored = ", which gradient descent ignores" if descent else ""
    parts = [
        markup.heading("From iteration " + _playing([frame.iteration for frame in frames], at)),
        markup.paragraph(Html("<big>{}</big>").format(formula), "formula"),
        markup.paragraph(_legend(fitted, gradient), "quiet"),
        markup.table(
            "The weights, their gradient and the step",
            ["term", "w", "gradient g", "g / n" if descent else "H⁻¹g", "next w"],
            _rows(names, [frame.vectors for frame in frames], at),
            "step",
        ),
        markup.paragraph(_playing([frame.outcome for frame in frames], at)),
        markup.heading(f"The curvature (Hessian), H = {hessian}{ignored}"),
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


def _outcome(update: log.Update, descent: bool) -> str:
    following = update.following
    if following is None:
        return "No step follows this one. Step back with the player under the plot to see one."
    if following.restarted:
        return "No share of Newton's step lowered the loss, so it started again from zero."
    length = significant(following.step_length or 0, log.DIGITS)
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
    return Html('<span style="width:{}ch">{}</span>').format(width, _playing(texts, at))


def _playing(texts: Sequence[str], at: int) -> Html:
    """The text of iteration `at`. It carries that of every other, for `player.js` to show."""
    return Html('<span data-frames="{}">{}</span>').format("|".join(texts), texts[at])
