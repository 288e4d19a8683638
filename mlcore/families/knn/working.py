"""One query's answer, with its distances worked out in writing as a student would."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal

from mlcore.models.knn import Explanation
from mlcore.words import number

_WIDE = Context(prec=12)  # Its exponents reach far beyond a float's.


@dataclass(frozen=True)
class Working:
    differences: list[str]
    powers: list[str]  # Empty for p = ∞, which takes none.
    total: str
    distance: str


def working(why: Explanation, row: int, p: float) -> Working:
    """Differences, their powers, the sum and its root, for a row of the training set."""
    gaps = why.differences_of(row).tolist()
    powers = [] if p == math.inf else _powers(gaps, p)
    return Working(
        list(map(number, gaps)),
        list(map(_written, powers)),
        _written(sum(powers)),
        number(float(why.distances[row])),
    )


def _powers(gaps: list[float], p: float) -> list[float] | list[Decimal]:
    """Also those that no float can hold, such as 5000¹⁰⁰."""
    if all(not gap or abs(p * math.log10(gap)) < 300 for gap in gaps):
        return [gap**p for gap in gaps]
    return [_WIDE.power(_WIDE.create_decimal(gap), Decimal(p)) for gap in gaps]


def _written(value: float | Decimal) -> str:
    if isinstance(value, Decimal) and value and value.is_finite() and abs(value.adjusted()) >= 300:
        return f"{value:.3e}".replace("e+", "e").replace("-", "−")
    return number(float(value))
