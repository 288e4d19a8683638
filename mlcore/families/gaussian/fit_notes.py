"""What was fitted, in words and numbers: the Gaussians' shapes, the divisor and any smoothing."""

from functools import cache
from typing import Any

import numpy as np

from mlcore import words
from mlcore.errors import quoted
from mlcore.families.gaussian.densities import bells_of, user_units
from mlcore.families.gaussian.plot import plotted_inputs
from mlcore.families.gaussian.settings import settings_of
from mlcore.figures import markup
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

_SHAPES = {
    "nb": "Naive Bayes assumes independent features in each class, so ellipses cannot tilt.",
    "lda": "LDA gives every class a bell curve of the same shape, so its boundaries are straight.",
    "qda": "QDA gives each class a bell curve of its own shape, so its boundaries can curve.",
}
_SPREADS = {
    "nb": "Each variance is the class's sum of squares about its mean, divided by {}.",
    "lda": "The shared covariance adds up every class's squares and products about its own mean, "
    "and divides by {}. It does not depend on the priors.",
    "qda": "Each covariance is the class's squares and products about its mean, divided by {}.",
}


def notes(scene: Scene, fitted: Fitted[Any]) -> Html:
    method = settings_of(fitted).method
    bent = "A log axis bends them." if method == "lda" and set(scene.log) & set(scene.axes) else ""
    lines = [
        explained(_SHAPES[method]),
        bent,
        _by_hand(fitted),
        _left_out(fitted),
        _singular(fitted),
    ]
    more = [_SPREADS[method].format(_divisor(fitted)), _smoothing(fitted)]
    if any(column.level is not None for column in fitted.encoding.inputs):
        more.append(
            "A category counts as a 0/1 number for each level but the first. A bell curve fits "
            "those poorly, so the probabilities are only approximate."
        )
    more.append(
        "A density is per unit of each feature, so it can exceed 1. The probabilities do not "
        "depend on the units, so Standardise makes no difference."
    )
    return markup.paragraph(Html(" ").join(filter(None, lines)), "quiet") + markup.details(
        "How the bell curves were fitted",
        _moments(scene, fitted)
        + markup.paragraph(explained(" ".join(filter(None, more))), "quiet"),
    )


def _divisor(fitted: Fitted[Any]) -> str:
    method = settings_of(fitted).method
    if method == "lda":
        rows, classes = len(fitted.train), len(fitted.slots)
        return f"{rows - classes:,} ({rows:,} training samples − {classes} classes)"
    less = ", minus 1" if method == "qda" and _qda_subtracts_one() else ""
    return f"its number of training samples{less}"


@cache
def _qda_subtracts_one() -> bool:
    """scikit-learn 1.6 does and 1.9 does not, so ask: is the variance of 0 and 2 given as 2?"""
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    model = QuadraticDiscriminantAnalysis().fit([[0], [2], [0], [2]], [0, 0, 1, 1])
    return bool(model.scalings_[0][0] > 1.5)


def _by_hand(fitted: Fitted[Any]) -> str:
    if settings_of(fitted).priors != "hand":
        return ""
    return f"The slider sets the prior of {quoted(fitted.class_names[1])}."


def _left_out(fitted: Fitted[Any]) -> str:
    names = np.delete(np.array(fitted.feature_names, dtype=object), fitted.estimator.kept_)
    if not len(names):
        return ""
    return f"Left out, as they are constant: {words.listed(list(map(quoted, names)), 3)}."


def _singular(fitted: Fitted[Any]) -> str:
    from mlcore.families.gaussian.engine import SINGULAR

    model = fitted.estimator
    if not model.smoothing_:
        return ""
    flat = model.variances_ < SINGULAR
    if model.method == "lda":
        flat &= flat.all(axis=0)
    cause = "Within a class, some features follow from the others"
    if flat.any():
        at, index = np.argwhere(flat)[0]
        where = "any class" if flat[:, index].all() else f"class {quoted(fitted.class_names[at])}"
        cause = f"{quoted(fitted.feature_names[model.kept_[index]])} does not vary within {where}"
    return (
        f"{cause}. A bell curve would then have no width, so all are widened a little (smoothed)."
    )


def _smoothing(fitted: Fitted[Any]) -> str:
    if not (share := fitted.estimator.smoothing_):
        return ""
    change = f"replaces Σ with {1 - share:g} Σ + {share:g} I"
    if fitted.estimator.method == "nb":
        change = f"adds {share:g} to each variance"
    return (
        f"Smoothing then {change}, where a feature is measured in its overall standard "
        "deviations, or as 0 and 1 if it has just two values."
    )


def _moments(scene: Scene, fitted: Fitted[Any]) -> Html:
    """Each class's mean and standard deviation in the plotted features, and their correlation."""
    if not (inputs := list(plotted_inputs(scene, fitted).values())):
        return Html()
    (origin, unit), rows = user_units(fitted, inputs), []
    for slot, bell in zip(fitted.slots.tolist(), bells_of(fitted), strict=True):
        covariance = bell.covariance(inputs)
        deviations = np.sqrt(covariance.diagonal())
        means = origin + unit * bell.mean[inputs]
        means[abs(means) < 1e-12 * unit] = 0  # Only rounding error is left.
        cells = [
            f"{words.significant(mean, 4)} ± {words.significant(deviation, 3)}"
            for mean, deviation in zip(means, unit * deviations, strict=True)
        ]
        if len(inputs) == 2:
            cells.append(words.number(round(covariance[0, 1] / deviations.prod(), 2)))
        rows.append(markup.row([markup.class_tag(fitted.samples, slot), *cells]))
    names = [fitted.feature_names[at] for at in fitted.estimator.kept_[inputs]]
    header = ["Mean ± SD", *names, "Correlation"][: 2 * len(inputs)]
    return markup.table("Each class's mean and standard deviation", header, rows, "bayes")
