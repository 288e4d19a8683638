"""The Weights tab: a picture of the odds ratios, the coefficient table, and how to read them."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from mlcore import words
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.coefficients import Coefficients, coefficients
from mlcore.families.logistic.digits import fixed, odds, short
from mlcore.families.logistic.odds_ratios import OddsRatios, picture
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Remark, finished_note
from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html
from mlcore.scene.scene import Scene

SMALLEST_P = 0.001
_HEADER = ("Term", "Estimate", "Std. error", "z", "p", "Odds ratio", "95% interval")


def blocks(scene: Scene, fitted: LogisticFit) -> Iterator[Block]:
    table = fitted.memo("coefficients", (), partial(_written, fitted))
    used, total = len(fitted.train), len(fitted.samples)
    if used == total:
        yield markup.paragraph(f"These weights use all {total:,} rows.", "quiet")
    else:
        says = (
            f"These weights use only the training rows: {used:,} of {total:,} "
            f"({words.percent(used / total)}). The rest are held out to test."
        )
        button = "Use all rows" if scene.shows("test") else ""
        about = "Sets the test share to 0. Scores then come from cross-validation."
        yield [Remark(says, "info", button, {"test": 0.0, "held": None}, about)]
    yield finished_note(scene, fitted) + Html().join(table)


def _written(fitted: LogisticFit) -> list[Html]:
    found = coefficients(fitted)
    reference, *others = (markup.class_tag(fitted.samples, slot) for slot in fitted.model.classes_)
    against = Html('<tr class="group"><th colspan="7" scope="rowgroup">{} against {}</th></tr>')
    rows = []
    for index, tag in enumerate(others):
        rows.append(against.format(tag, reference))
        rows += [markup.row(_cells(found, index, term)) for term in range(len(found.terms))]
    units = "Weights are in your units"
    if fitted.spec.standardise:
        units += ", with the standardising undone"
    if found.standardised:
        units = "Weights are for the standardised features, as they would overflow in your units"
    notes = [
        f"{units}. In the table, an odds ratio is for a step of 1, and the intercept's is the odds "
        "where every term is 0."
    ]
    if fitted.model.class_weight:
        notes.append("With class weights, odds are as if the classes were equally common.")
        if not np.isnan(found.table.standard_error).all():
            notes.append("Standard errors are robust (sandwich) ones, for fixed class weights.")
    notes += [
        f"Each level of {source} is compared with {words.listed(levels)}."
        for source, levels in found.references.items()
    ]
    return [
        *(markup.note(reason, "warning") for reason in found.withheld),
        *_overview(found, fitted),
        markup.table(
            "The weights of the fit", [*map(explained, _HEADER)], rows, "named coefficients"
        ),
        markup.paragraph(" ".join(notes), "quiet"),
    ]


def _cells(found: Coefficients, index: int, term: int) -> list[str]:
    table, at = found.table, (index, term)
    low, high, p = table.odds_low[at], table.odds_high[at], table.p_value[at]
    return [
        Html('<span title="{0}">{0}</span>').format(found.terms[term]),
        short(table.estimate[at]),
        short(table.standard_error[at]),
        fixed(table.z[at], 2),
        f"<{SMALLEST_P}" if p < SMALLEST_P else fixed(p, 3),
        odds(table.odds_ratio[at]),
        "–" if math.isnan(low) else f"{odds(low)} to {odds(high)}",
    ]


def _overview(found: Coefficients, fitted: LogisticFit) -> list[Html]:
    """The picture, if there is a ratio to draw, with one of its rows read out."""
    adds = f"Each estimate, times its term, adds to the log of {_odds_of(fitted, 0)}."
    if fitted.model.degree > 1:
        why = "A feature is in several terms that move together, so no row tells its effect alone."
        return [markup.paragraph(f"{adds} {why}")]
    if np.isnan(found.table.odds_ratio[:, 1:]).all():
        return [markup.paragraph(adds)]
    ratios = OddsRatios.of(found, fitted)
    key = "Each ratio is for the step beside its name, on a log scale. Right of 1, the odds rise."
    if np.isnan(ratios.table.odds_low).all():
        key += " The dots are hollow, as they have no intervals."
    else:
        key += " Grey marks an interval that includes 1, where the odds may go either way."
    return [
        markup.paragraph(_reading(ratios, found, fitted)),
        picture(ratios, fitted),
        markup.paragraph(key, "quiet"),
        markup.heading("Coefficient table"),
    ]


def _reading(ratios: OddsRatios, found: Coefficients, fitted: LogisticFit) -> str:
    index, at = np.argwhere(~np.isnan(ratios.table.odds_ratio))[0]
    column = found.inputs[at]
    change = f"a step of {ratios.steps[at]} in {column.name}"
    if column.source in found.references and not found.standardised:
        change = f"{column.name} rather than {words.listed(found.references[column.source])}"
    ratio = odds(ratios.table.odds_ratio[index, at])
    return f"With all else equal, {change} multiplies {_odds_of(fitted, index)} by {ratio}."


def _odds_of(fitted: LogisticFit, index: int) -> str:
    name, reference = fitted.class_names[index + 1], fitted.class_names[0]
    if not name[0].isalpha():  # "The odds of 1 against 0" would read as a bet.
        name, reference = (f"{fitted.samples.target} = {each}" for each in (name, reference))
    return f"the odds of {name} against {reference}"
