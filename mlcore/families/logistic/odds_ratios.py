"""The picture of a fit's odds ratios, with their intervals, on a log axis."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore import words
from mlcore.arrays import Matrix, Vector
from mlcore.data.samples import Column
from mlcore.data.scaling import Scaler
from mlcore.families.logistic.boundary import LogisticFit
from mlcore.families.logistic.coefficients import Coefficients
from mlcore.families.logistic.digits import odds
from mlcore.figures import markup
from mlcore.figures.markup import Html
from mlcore.models.inference import CoefficientTable, coefficient_table

# The axis ends at the first of these that holds the intervals. Each has its inner tick.
ENDS = {4: 2, 25: 5, 100: 10}

_ROW = Html(
    '<div class="range {}"><span class="name">{} <small>{}</small></span> '
    '<span class="scale">{}</span> <span class="value">{}</span> <small>{}</small></div>'
)


@dataclass(frozen=True, eq=False)
class OddsRatios:
    """For a stated step in each input, so that features in unlike units can be compared."""

    inputs: list[Column]
    steps: list[str]  # such as "+10" or "vs basic"
    table: CoefficientTable  # a row for each class but the reference, and a column for each input

    @classmethod
    def of(cls, found: Coefficients, fitted: LogisticFit) -> Self:
        """At degree 1."""
        X = fitted.encoding.transform(fitted.samples.X[fitted.train])
        sizes, steps = np.ones(X.shape[1]), []
        for at, column in enumerate(found.inputs):
            if found.standardised:
                steps.append("+1 SD")
            elif column.level is not None:
                steps.append(f"vs {' or '.join(found.references.get(column.source, ['others']))}")
            else:
                sizes[at] = round_step(X[:, at])
                steps.append(f"+{_step(sizes[at])}")
        table = found.table
        weights = np.where(np.isnan(table.odds_ratio), np.nan, table.estimate)[:, 1:] * sizes
        errors = table.standard_error[:, 1:] * sizes
        return cls(found.inputs, steps, coefficient_table(weights, np.diag(errors.ravel() ** 2)))


def round_step(values: Vector) -> float:
    """1, 2 or 5 times a power of ten, near the standard deviation. Of two values, their gap."""
    low, high = values.min(), values.max()
    if np.isin(values, (low, high)).all():
        return float(high - low) or 1.0
    spread = math.log10(Scaler.fit(values[:, None]).scale[0])
    first = min((1, 2, 5, 10), key=lambda first: abs(math.log10(first) - spread % 1))
    step = first * 10.0 ** math.floor(spread)
    return max(step, 1.0) if (values == values.round()).all() else step


def picture(ratios: OddsRatios, fitted: LogisticFit) -> Html:
    """With the same axis for every class."""
    table, end = ratios.table, _end(ratios.table)
    reference, *others = (markup.class_tag(fitted.samples, slot) for slot in fitted.slots)
    ticks = Html().join(
        Html('<small style="left:{}%">{:g}</small>').format(_place(math.log(tick), end), tick)
        for tick in (1 / end, 1 / ENDS[end], ENDS[end], end)
    )
    interval = "" if np.isnan(table.odds_low).all() else "95% interval"
    rows = [
        Html(
            '<div class="range axis"><span></span><span class="scale" aria-hidden="true">{}'
            '<b style="left:50%">1</b></span> <b class="value">Ratio</b> <small>{}</small></div>'
        ).format(ticks, interval)
    ]
    for index, tag in enumerate(others):
        if len(others) > 1:
            rows.append(Html('<b class="group">{} against {}</b>').format(tag, reference))
        for at, column in enumerate(ratios.inputs):
            rows.append(_row(column.name, ratios.steps[at], table, (index, at), end))
    return Html(
        '<div class="ranges odds" tabindex="0" role="region" aria-label="Odds ratios">{}</div>'
    ).format(Html().join(rows))


def _row(name: str, step: str, table: CoefficientTable, at: tuple[int, int], end: int) -> Html:
    weight, low, high = table.estimate[at], table.odds_low[at], table.odds_high[at]
    if math.isnan(weight):
        return _ROW.format("", name, step, "", Html("<small>withheld</small>"), "")
    beyond = "" if abs(weight) <= math.log(end) else "above" if weight > 0 else "below"
    marks = Html('<i class="dot {}" style="left:{}%"></i>').format(beyond, _place(weight, end))
    kind, interval = "open", "withheld" if np.isfinite(table.odds_low).any() else ""
    if not math.isnan(low):
        left, right = (_place(math.log(np.clip(each, 1e-9, 1e9)), end) for each in (low, high))
        line = Html('<i class="whisker" style="left:{}%;right:{:.2f}%"></i>')
        marks = line.format(left, 100 - right) + marks
        kind, interval = "unsure" if low <= 1 <= high else "", f"{odds(low)} to {odds(high)}"
    return _ROW.format(kind, name, step, marks, odds(table.odds_ratio[at]), interval)


def _end(table: CoefficientTable) -> int:
    """A wide interval may run off the axis, rather than squeeze all the others."""
    sizes = np.abs(table.estimate)
    reach: Matrix = sizes + np.minimum(2 * np.nan_to_num(table.standard_error), 1)
    return next((end for end in ENDS if math.log(end) >= np.nanmax(reach)), max(ENDS))


def _place(log_ratio: float, end: int) -> float:
    """As a percentage of the axis."""
    return round(50 + 50 * float(np.clip(log_ratio / math.log(end), -1, 1)), 2)


def _step(size: float) -> str:
    return (
        f"{size:,.0f}" if 1_000 <= size < 1e7 and size.is_integer() else words.significant(size, 6)
    )
