"""Counts and names the polynomial terms: every product of up to `degree` features."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from mlcore.models.logistic_algorithm import products

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def term_count(features: int, degree: int) -> int:
    """How many terms there are besides the intercept, found without making them."""
    return comb(features + degree, degree) - 1


def term_names(names: Sequence[str], degree: int) -> list[str]:
    """A name for each of those terms, such as "x", "x²" and "x·y"."""
    return [
        "·".join(_power(names[feature], power) for feature, power in Counter(factors).items())
        for factors in products(len(names), degree)[1:]
    ]


def _power(name: str, power: int) -> str:
    return f"{name}{str(power).translate(_RAISED) if power > 1 else ''}"
