"""How many digits the Weights tab gives a figure."""

import math

from mlcore import words


def fixed(value: float, decimals: int) -> str:
    return "–" if math.isnan(value) else f"{value:.{decimals}f}".replace("-", "−")


def short(value: float) -> str:
    """Three significant digits, or every digit before the point."""
    if 0.001 <= abs(value) < 1e7:
        return fixed(value, max(0, 2 - math.floor(math.log10(abs(value)))))
    return words.number(value, 2)


def odds(ratio: float) -> str:
    """Near 1, it is the difference from 1 that needs the digits."""
    if 0 < abs(ratio - 1) < 0.1:
        return fixed(ratio, min(1 - math.floor(math.log10(abs(ratio - 1))), 8))
    return short(ratio)
