"""The one reader of a number that a person typed or pasted: `2.08`, `2,08`, `−2` or `２．０８`.

A point is always a decimal point. So is a comma, except that `1,234` may also be a thousand.
"""

import math
import re
import unicodedata

from mlcore.errors import InputError, quoted

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_BEFORE_POWER_OR_FRACTION = re.compile(r"(?<=\d)(?=[¹²³⁰-⁹¼-¾⅐-⅞])")


def read_number(text: str, decimal_comma: bool = False) -> float:
    """The value. `1,234` is refused, unless `decimal_comma` settles that it means 1.234."""
    if not is_number(text):
        raise InputError(f"{quoted(text)} is not a number.")
    if not decimal_comma and (doubt := ambiguity(text)):
        raise InputError(doubt)
    if not math.isfinite(value := float(normalised(text).replace(",", "."))):
        raise InputError(f"{quoted(text)} is too large a number.")
    return value


def is_number(text: str) -> bool:
    """Whether it is written as a number, even one that is ambiguous or too large."""
    return bool(_NUMBER.fullmatch(normalised(text)))


def ambiguity(text: str) -> str:
    """The message for a number such as `1,234`. It is empty for any other text."""
    plain = normalised(text)
    if not _AMBIGUOUS.fullmatch(plain):
        return ""
    either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
    return f"{quoted(text)} could be {either}. Type one of those."


def normalised(text: str) -> str:
    """The text with a keyboard's digits and signs."""
    apart = _BEFORE_POWER_OR_FRACTION.sub(" ", text)  # Or 10² would become 102, and 1½ 11/2.
    return unicodedata.normalize("NFKC", apart).strip().replace("−", "-").replace("⁄", "/")
