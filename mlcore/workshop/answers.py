"""A learner's answer as a number: it may also be a fraction or a percentage."""

import math

from mlcore.errors import InputError, quoted
from mlcore.typed_numbers import ambiguity, normalised, read_number


def read_answer(typed: str, percent: bool = False) -> float:
    """`2.08`, `2,08` or `2/3`. Exercises ask for decimals, so `2,080` is 2.08 too.

    A percentage comes back as a share: `73`, `73%` and `0.73` all mean 0.73.
    """
    text = normalised(typed)
    marked = percent and text.endswith("%")
    top, slash, bottom = (text[:-1] if marked else text).partition("/")
    try:
        value = read_number(top, decimal_comma=True)
        if slash:
            value /= read_number(bottom, decimal_comma=True)
    except (InputError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{quoted(typed)} is not a number. Type one such as 1.25 or 1,25.")
    return value / 100 if marked or (percent and abs(value) > 1) else value


def comma_note(typed: str) -> str:
    """What to add when an answer such as `1,234` is marked wrong. It is empty for any other."""
    parts = normalised(typed).removesuffix("%").split("/")
    doubt = next(filter(None, map(ambiguity, parts)), "")
    return f"The comma was read as a decimal point, but {doubt}" if doubt else ""
