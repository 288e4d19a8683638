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
    gaps = why.differences[row].tolist()
    distance = number(float(why.distances[row]))
    if p == math.inf:
        return Working(list(map(number, gaps)), [], distance, distance)
    if all(not gap or abs(p * math.log10(gap)) < 300 for gap in gaps):
        powers = [gap**p for gap in gaps]
        return Working(
            list(map(number, gaps)), list(map(number, powers)), number(sum(powers)), distance
        )
    wide = [_WIDE.power(_WIDE.create_decimal(gap), Decimal(p)) for gap in gaps]
    return Working(
        list(map(number, gaps)), list(map(_written, wide)), _written(sum(wide, Decimal())), distance
    )


def _written(value: Decimal) -> str:
    """Also a power that no float can hold, such as 5000¹⁰⁰."""
    if not value or not value.is_finite() or abs(value.adjusted()) < 300:
        return number(float(value))
    return f"{value:.3e}".replace("e+", "e").replace("-", "−")
