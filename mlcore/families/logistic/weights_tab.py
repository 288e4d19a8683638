"""The Weights tab: the coefficient table, and how to read it."""

import math
from collections.abc import Iterator
from functools import partial

from mlcore import words
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.coefficients import Coefficients, coefficients
from mlcore.figures import markup
from mlcore.figures.blocks import Block, Remark, finished_note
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
    notes = [f"{units}. The intercept's odds ratio is the odds where every term is 0."]
    notes += [
        f"Each level of {source} is compared with {words.listed(levels)}."
        for source, levels in found.references.items()
    ]
    return [
        markup.paragraph(_reading(found, fitted)),
        *(markup.note(reason, "warning") for reason in found.withheld),
        markup.table("The weights of the fit", _HEADER, rows, "named coefficients"),
        markup.paragraph(" ".join(notes), "quiet"),
    ]


def _cells(found: Coefficients, index: int, term: int) -> list[str]:
    table, at = found.table, (index, term)
    low, high, p = table.odds_low[at], table.odds_high[at], table.p_value[at]
    return [
        Html('<span title="{0}">{0}</span>').format(found.terms[term]),
        _short(table.estimate[at]),
        _short(table.standard_error[at]),
        _fixed(table.z[at], 2),
        f"<{SMALLEST_P}" if p < SMALLEST_P else _fixed(p, 3),
        _odds(table.odds_ratio[at]),
        "–" if math.isnan(low) else f"{_odds(low)} to {_odds(high)}",
    ]


def _fixed(value: float, decimals: int) -> str:
    return "–" if math.isnan(value) else f"{value:.{decimals}f}".replace("-", "−")


def _short(value: float) -> str:
    """Three significant digits, or every digit before the point."""
    if 0.001 <= abs(value) < 1e7:
        return _fixed(value, max(0, 2 - math.floor(math.log10(abs(value)))))
    return words.number(value, 2)


def _odds(ratio: float) -> str:
    """Near 1, it is the difference from 1 that needs the digits."""
    if 0 < abs(ratio - 1) < 0.1:
        return _fixed(ratio, min(1 - math.floor(math.log10(abs(ratio - 1))), 8))
    return _short(ratio)


def _reading(found: Coefficients, fitted: LogisticFit) -> str:
    """One row of this very table, in words."""
    reference, first = fitted.class_names[:2]
    odds = f"the odds of {first} against {reference}"
    if fitted.model.degree > 1:
        return (
            f"Each estimate, times its term, adds to the log of {odds}. A feature is in several "
            "terms that move together, so no row tells its effect alone."
        )
    ratio, column = found.table.odds_ratio[0, 1], fitted.encoding.inputs[0]
    if not 0 < ratio < math.inf:
        return f"Each estimate, times its term, adds to the log of {odds}."
    change = f"one more {'standard deviation' if found.standardised else 'unit'} of {column.name}"
    if column.source in found.references and not found.standardised:
        change = f"{column.name} rather than {words.listed(found.references[column.source])}"
    return f"How to read a row: with all else equal, {change} multiplies {odds} by {_odds(ratio)}."
