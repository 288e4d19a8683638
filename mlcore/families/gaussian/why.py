"""The Why tab: prior × density for each class, as a picture and then in numbers."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import chdtrc

from mlcore import words
from mlcore.families.gaussian import fit_notes
from mlcore.families.gaussian.curves import curves_figure
from mlcore.families.gaussian.densities import Working, working
from mlcore.families.gaussian.plot import plotted_inputs
from mlcore.families.gaussian.settings import settings_of
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Chart, threshold_remarks
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.figures.rows import feature_values, short_cell
from mlcore.scene import sources
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

MOST_FACTORS = 8
RARE = 1e-4  # A point is far from a class if a smaller share of its Gaussian lies further out.


def blocks(scene: Scene, fitted: Fitted[Any]) -> Iterator[Block]:
    found = working(fitted, sources.query_of(scene))
    yield threshold_remarks(scene, fitted)
    yield markup.paragraph(_sentence(fitted, found))
    caption = Html()
    if sides := plotted_inputs(scene, fitted):
        side, index = min(sides.items())
        name = fitted.samples.names[scene.axes[side]]
        says = f"Prior × density for each class as {name} changes, with ★'s values marked."
        yield Chart(curves_figure(scene, fitted, side, index), says, 165)
        way = "up and down" if side else "left and right"
        caption = markup.paragraph(f"The curves show the products if ★ moved {way}.", "quiet")
    yield (
        caption
        + _bayes_table(fitted, found, int(fitted.predict(sources.query_of(scene)[None])[0]))
        + _far_note(fitted, found)
        + (_factor_table(scene, fitted, found) if settings_of(fitted).method == "nb" else "")
        + fit_notes.notes(scene, fitted)
    )


def from_log(log: float) -> str:
    """exp(log) to three significant digits, however small or large it is."""
    if -9.2 < log < 6.9:  # From 0.0001 to 1,000.
        return words.significant(math.exp(log), 3)
    if abs(log) > 1e9:  # The log no longer holds three digits of it.
        return f"exp({words.significant(log, 3)})"
    exponent, rest = divmod(log / math.log(10), 1)
    mantissa, carried = f"{10**rest:.2e}".split("e")
    return f"{mantissa}e{int(exponent) + int(carried)}".replace("-", "−")


def _sentence(fitted: Fitted[Any], found: Working) -> Html:
    shares = found.probabilities
    best, densest = shares.argmax(), (shares / found.priors).argmax()
    tag, other = (markup.class_tag(fitted.samples, fitted.slots[at]) for at in (best, densest))
    outcome = Html("{} has the largest product.").format(tag)
    if np.isclose(shares, shares[best], rtol=1e-9).sum() > 1:
        outcome = Html("{} ties for the largest product.").format(tag)
    elif found.log_densities[densest] > found.log_densities[best] + 1e-9:
        outcome = Html("{} fits better, but {} has the largest product.").format(other, tag)
    return explained(
        Html(
            "Multiply how common a class is (its <b>prior</b>) by how well ★ fits its bell curve "
            "(its <b>density</b>). {}"
        )
    ).format(outcome)


def _bayes_table(fitted: Fitted[Any], found: Working, predicted: int) -> Html:
    rows = [
        markup.row(
            [
                markup.class_tag(fitted.samples, slot),
                words.significant(found.priors[at], 3),
                from_log(found.log_densities[at]),
                from_log(found.log_products[at]),
                Html("<b>{}</b>").format(fitted.spec.percent(found.probabilities[at])),
            ],
            kind="chosen" if slot == predicted else "",
        )
        for at, slot in enumerate(fitted.slots.tolist())
    ]
    rows.append(markup.row(["Total", "1", "", from_log(found.log_total), "100%"], kind="total"))
    header = ["Class", "Prior", "× Density", "= Product", "÷ Total = Probability"]
    return markup.table("Bayes' rule at the query", header, rows, "bayes")


def _far_note(fitted: Fitted[Any], found: Working) -> Html:
    if chdtrc(len(fitted.estimator.kept_), found.distances.min() ** 2) > RARE:
        return Html()
    return markup.note(
        "★ fits no class well: it is far from all of them. The probabilities still add up to "
        "100%, and only say which class is the least unlikely."
    )


def factors(fitted: Fitted[Any], found: Working) -> list[tuple[list[str], Any]]:
    """Naive Bayes: features, and the log of their factor in each class's density.

    Of many, those that differ most between the classes come first, and the last takes the rest.
    """
    owners = np.array([fitted.encoding.inputs[at].source for at in fitted.estimator.kept_], object)
    logs = {
        name: found.log_factors[:, owners == name].sum(axis=1) for name in dict.fromkeys(owners)
    }
    if len(logs) <= MOST_FACTORS:
        return [([name], log) for name, log in logs.items()]
    names = sorted(logs, key=lambda name: -np.ptp(logs[name]))
    groups = [*([name] for name in names[: MOST_FACTORS - 1]), names[MOST_FACTORS - 1 :]]
    return [(group, sum(logs[name] for name in group)) for group in groups]


def _factor_table(scene: Scene, fitted: Fitted[Any], found: Working) -> Html:
    values = feature_values(fitted.samples, sources.features_of(scene), sources.query_of(scene))
    rows = []
    for names, logs in factors(fitted, found):
        title = Html("<bdi>{}</bdi> = <bdi>{}</bdi>").format(
            short_cell(names[0]), short_cell(values[names[0]])
        )
        cells = [
            Html("<b>{}</b>" if log == logs.max() else "{}").format(from_log(log)) for log in logs
        ]
        rows.append(markup.row([title if len(names) == 1 else f"{len(names)} others", *cells]))
    rows.append(markup.row(["Density", *map(from_log, found.log_densities)], kind="total"))
    header = ["Feature", *(markup.class_tag(fitted.samples, slot) for slot in fitted.slots)]
    says = "Each density is a product, with one factor for each feature"
    return markup.heading(says) + markup.table(says, header, rows, "bayes")
