"""The formulas of the score and the kernel, worked for the strongest pull."""

import math
from functools import partial

import numpy as np

from mlcore import words
from mlcore.arrays import Vector
from mlcore.families.svm.model import Svm
from mlcore.families.svm.pulls import Explanation, Support, costs
from mlcore.families.svm.settings import AUTO, settings_of
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.scene import sources
from mlcore.scene.scene import Scene

_MOST_TERMS = 8


def steps(scene: Scene, fitted: Svm, why: Explanation) -> Html:
    spec, (first, second) = settings_of(fitted), why.support.slots
    tags = [markup.class_tag(fitted.samples, slot) for slot in (first, second)]
    says = Html(
        "A weight is α·y, where y is −1 for {} and +1 for {}. α is 0 for a sample beyond the "
        "margin, up to C on it, and C{} inside it or on the wrong side."
    ).format(*tags, "" if spec.class_weight else f" = {words.short(spec.c)}")
    if spec.class_weight:
        own = costs(fitted)[[why.support.pair.first, why.support.pair.second]]
        says += Html(
            " Each class has its own C, {0} × its class weight: {1} for {3} and {2} for {4}."
        ).format(words.short(spec.c), *map(_figure, own), *tags)
    if spec.kernel != "linear" and spec.gamma == AUTO:
        says += f" Here auto γ is {_figure(fitted.model.machine.gamma)}."
    if spec.standardise:
        says += " The kernel sees standardised features."
    formula = Html("score = Σ αᵢ yᵢ K(xᵢ, ★) + intercept<br>{}").format(_kernel(scene, fitted, why))
    parts = markup.paragraph(formula, "formula") + markup.paragraph(says, "quiet")
    return parts + _line(scene, fitted, why.support) if spec.kernel == "linear" else parts


def _figure(value: float) -> str:
    return words.significant(value, 4)


def _kernel(scene: Scene, fitted: Svm, why: Explanation) -> Html:
    machine, at = fitted.model.machine, why.strongest[0]
    vector = machine.vectors[why.support.pair.vectors[at]]
    query = fitted.inputs(sources.query_of(scene)[None])[0]
    with np.errstate(all="ignore"):
        inner = ((vector - query) ** 2).sum() if machine.radial else vector @ query
    forms = {
        "linear": "x·★<br>row {row}: K = {value}",
        "poly": "(γ x·★ + 1)<sup>{degree}</sup><br>"
        "row {row}: ({gamma} × {inner} + 1)<sup>{degree}</sup> = {value}",
        "rbf": "exp(−γ distance²)<br>row {row}: exp(−{gamma} × {inner}) = {value}",
    }
    return Html("similarity K(x, ★) = " + forms[settings_of(fitted).kernel]).format(
        row=fitted.samples.row_numbers[why.support.rows[at]],
        gamma=_figure(machine.gamma),
        inner=_figure(inner),
        degree=machine.degree,
        value=_figure(why.kernels[at]),
    )


def normal(fitted: Svm, support: Support) -> Vector:
    """w = Σ αᵢ yᵢ xᵢ, for the linear kernel, in the model's inputs."""
    return np.asarray(support.pair.weights @ fitted.model.machine.vectors[support.pair.vectors])


def margin_width(fitted: Svm, support: Support) -> float:
    """From the score −1 to the score +1."""
    length = math.hypot(*normal(fitted, support))
    return 2 / length if length else math.inf


def _line(scene: Scene, fitted: Svm, support: Support) -> Html:
    """The linear kernel's pulls, gathered into a weight for each feature in the user's units."""
    unit = " standard deviations" if fitted.spec.standardise else ""
    width = f"The margin is 2 ÷ |w| = {_figure(margin_width(fitted, support))}{unit} wide."
    says = f"With the linear kernel, the sum is also w·★ + intercept, where w = Σ αᵢ yᵢ xᵢ. {width}"
    with np.errstate(all="ignore"):
        weights = normal(fitted, support) / fitted.scaler.scale
        constant = support.pair.intercept - float(weights @ fitted.scaler.mean)
    if len(weights) > _MOST_TERMS or not np.isfinite(constant):
        return markup.paragraph(says, "quiet")
    rows = np.vstack([fitted.samples.X[support.rows], sources.query_of(scene)])
    sizes = np.abs(fitted.encoding.transform(rows)).max(axis=0)
    terms = [*map(_rounded_for, weights.tolist(), sizes.tolist()), round(constant, 3)]
    equation = words.weighted_sum(
        terms, [*fitted.feature_names, ""], partial(words.significant, digits=15)
    )
    says += " In your units:" if fitted.spec.standardise else ""
    return markup.paragraph(says, "quiet") + markup.paragraph(f"score = {equation}", "formula")


def _rounded_for(weight: float, size: float) -> float:
    """So that its product with a value up to this size is right to three decimals."""
    return round(weight, 3 + math.ceil(math.log10(size or 1)))
