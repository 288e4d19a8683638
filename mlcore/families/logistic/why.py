"""Why this answer: score, sigmoid and probability at the query, and the S-curve.

Of three or more classes, the score is one class's log-odds against all the rest. Its sigmoid is
that class's softmax probability: eᵃ / (eᵃ + r) = σ(a − ln r).
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix, Vector
from mlcore.families.logistic import boundary, waterfall
from mlcore.families.logistic.boundary import LogisticFit, against_rest, followed_class
from mlcore.figures import markup, style
from mlcore.figures.blocks import Block, Chart, staged, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.plane import markers
from mlcore.figures.style import Figure
from mlcore.models.logistic import Step, softmax
from mlcore.models.logistic_algorithm import design_matrix, sigmoid
from mlcore.scene import curve, sources
from mlcore.scene.scene import Scene

MOST_WRITTEN = 3  # terms besides the intercept
MOST_DRAWN = 300  # samples
NARROWEST, WIDEST = 6, 15  # The chart's scores run this far either side of 0.


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    query, at = sources.query_of(scene), boundary.step_at(fitted, scene.iteration).iteration
    subject = followed_class(fitted, query)
    scores = np.vstack([*boundary.scores_by_step(fitted, query[None], fitted.model.steps_)])
    yield threshold_remarks(scene, fitted)
    yield _three_steps(fitted, query, scores, subject, at)
    table = sources.is_table(scene)
    if not curve.is_drawn(scene):  # Otherwise the main plot shows it.
        figure, note = fitted.memo("s-curve", subject, partial(_s_curve, fitted, subject))
        figure = _with_star(figure, against_rest(scores, subject))
        yield Chart(staged(figure, at), f"The S-curve, with ★ on it. {note}", 170 if table else 340)
        yield markup.paragraph(note, "quiet")
    if table:
        yield waterfall.html(scene, fitted)


def _three_steps(fitted: LogisticFit, query: Vector, scores: Matrix, subject: int, at: int) -> Html:
    name, steps = style.told_apart(fitted.class_names, 20)[subject], fitted.model.steps_
    odds, shares = against_rest(scores, subject).tolist(), softmax(scores)[:, subject].tolist()
    if len(fitted.slots) == 2:
        formula, sums = _formula(fitted), [_weighted_sum(fitted, query, step) for step in steps]
    else:
        formula = f"{name} against the rest: its score − ln Σ exp(other scores)"
        parts = zip(scores[:, subject].tolist(), odds, strict=True)
        sums = [_added([own, each - own], []) for own, each in parts]
    written = [_score(each) for each in odds]
    totals = [f"{each} = {total}" for each, total in zip(sums, written, strict=True)]
    powers = [_score(-each) for each in odds]
    chances = [_chance(share) for share in shares]
    percents = [fitted.spec.percent(share) for share in shares]
    names = [each.replace("|", "¦") for each in style.told_apart(fitted.class_names, 20)]
    verdicts = [
        _verdict(fitted, names, called, subject) for called in boundary.chosen(fitted, scores)
    ]

    follow = partial(markup.following, at=at)
    html = Html(
        '<ol class="three-steps">'
        '<li><b>Score</b><span><span class="quiet">{}</span><br>{}</span></li>'
        "<li><b>Sigmoid</b><span>1 / (1 + e<sup>{}</sup>) {}</span></li>"
        "<li><b>Probability</b><span><b>{}</b> for {}{}</span></li></ol>"
    )
    tag = markup.class_tag(fitted.samples, int(fitted.slots[subject]))
    return explained(html).format(
        formula, *map(follow, (totals, powers, chances, percents)), tag, follow(verdicts)
    )


def _in_users_units(fitted: LogisticFit) -> bool:
    with np.errstate(all="ignore"):
        return fitted.model.degree == 1 and np.abs(boundary.unscaling(fitted)).max() < 1e6


def _formula(fitted: LogisticFit) -> str:
    _, *terms = boundary.terms(fitted)
    scaled = ", standardised" if fitted.spec.standardise and not _in_users_units(fitted) else ""
    if len(terms) > MOST_WRITTEN:
        return f"intercept + the sum of weight × value over {len(terms):,} terms{scaled}"
    products = (f"weight × {term}" for term in style.told_apart(terms, 20))
    return " + ".join(["intercept", *products]) + scaled


@np.errstate(all="ignore")
def _weighted_sum(fitted: LogisticFit, query: Vector, step: Step) -> str:
    weights, values = step.weights, fitted.inputs(query[None])
    if fitted.spec.standardise and _in_users_units(fitted):
        weights = boundary.unscaling(fitted) @ weights
        values = fitted.encoding.transform(query[None])
    values = design_matrix(values, fitted.model.degree)[0, 1:]
    if len(values) > MOST_WRITTEN:
        return _added([weights[0], float(weights[1:] @ values)], [])
    return _added(weights.tolist(), values.tolist())


def _added(weights: list[float], values: list[float]) -> str:
    """Such as "1 − 2 × 0.5", with enough digits to give the sum to three decimals.

    The last weights are multiplied by `values`.
    """
    if not np.isfinite([*weights, *values]).all():
        return "terms too large to write out"
    plain = len(weights) - len(values)

    def total(digits: int) -> float:
        both = zip(weights, [1.0] * plain + values, strict=True)
        return sum(float(f"{w:.{digits}g}") * float(f"{x:.{digits}g}") for w, x in both)

    enough = (each for each in range(4, 16) if _score(total(each)) == _score(total(17)))
    written = partial(words.significant, digits=next(enough, 16))
    factors = [f"({written(x)})" if x < 0 else written(x) for x in values]
    return words.weighted_sum(weights, [""] * plain + factors, written).replace("·", " × ")


def _score(value: float) -> str:
    return words.number(round(value, 3), 3)


def _chance(share: float) -> str:
    if 0.0005 <= share < 0.9995:
        return f"= {share:.3f}"
    return "< 0.001" if share < 0.5 else "> 0.999"


def _verdict(fitted: LogisticFit, names: list[str], called: int, subject: int) -> str:
    if len(names) == 2:
        side = "above" if called else "not above"
        why = f"{side} the threshold of {words.percent(fitted.model.threshold)}"
    else:
        why = "and no class has more" if called == subject else "but another class has more"
    return f", {why}, so the model predicts {names[called]}."


def _s_curve(fitted: LogisticFit, subject: int) -> tuple[Figure, str]:
    """The chart without its star, and the words under it."""
    slot, train = int(fitted.slots[subject]), fitted.train
    by_class = train[np.argsort(fitted.samples.y[train], kind="stable")]
    rows = by_class[np.linspace(0, len(train) - 1, min(len(train), MOST_DRAWN)).round().astype(int)]
    batches = boundary.score_batches(fitted, fitted.samples.X[rows], fitted.model.steps_)
    odds = np.vstack([against_rest(batch, subject) for batch in batches])
    reach = math.ceil(np.clip(np.abs(odds).max(), NARROWEST, WIDEST))
    across = np.linspace(-reach, reach, 121)
    traces = [
        style.line("sigmoid", across.tolist(), sigmoid(across).tolist(), style.FITTED_LINE, 3)
    ]
    notes = []
    if len(fitted.slots) == 2:
        cut, threshold = boundary.cut(fitted), fitted.model.threshold
        x, y = [-reach, reach, None, cut, cut], [threshold, threshold, None, 0, 1]
        traces.insert(0, style.line("threshold", x, y, style.MUTED, 1.2, "dash"))
        label = {"x": -reach, "y": threshold, "xanchor": "left", "showarrow": False}
        side = "top" if threshold > 0.7 else "bottom"
        notes.append(label | {"yanchor": side, "text": "threshold", "font": {"color": style.MUTED}})
    stages = {}
    for each in np.unique(fitted.samples.y[rows]).tolist():
        own = odds[:, fitted.samples.y[rows] == each].clip(-reach, reach).round(2)
        stages[f"class{each}"] = [{"x": scores} for scores in own.tolist()]
        heights = np.full((own.shape[1], 2), float(each == slot))
        trace = markers(f"class{each}", "", heights, style.symbol(each), 8)
        trace["marker"] |= {"color": style.colour(each), "opacity": 0.5, "line": {"width": 0}}
        traces.append(trace)
    name, short = fitted.samples.classes[slot], style.told_apart(fitted.samples.classes, 14)[slot]
    figure = style.figure(
        traces,
        style.axis("score (log-odds)", range=[-1.04 * reach, 1.04 * reach]),
        style.axis(f"P({short})", range=[-0.12, 1.12], tickvals=[0, 0.5, 1]),
        annotations=notes,
    )
    which = "Each training sample" if len(rows) == len(train) else ""
    which = which or f"Each of {len(rows)} of the {len(train):,} training samples"
    note = f"{which} sits at its score: at 1 if it is {name}, and otherwise at 0."
    if reach == WIDEST:
        note += f" Scores beyond ±{reach} are drawn at the edge."
    return figure | {"stages": stages, "reach": reach}, note


def _with_star(figure: Figure, odds: Vector) -> Figure:
    star = markers("star", "query", np.empty((0, 2)), "star", 18)
    star["marker"] |= {"color": style.PAPER, "line": {"width": 1.8, "color": style.INK}}
    across, up = odds.clip(-figure["reach"], figure["reach"]), sigmoid(odds.clip(-700, 700))
    places = [{"x": [x], "y": [y]} for x, y in zip(across.tolist(), up.tolist(), strict=True)]
    stages = figure["stages"] | {"star": places}
    return {"data": [*figure["data"], star], "layout": figure["layout"], "stages": stages}
