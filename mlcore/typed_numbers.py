"""The one grammar of numbers, and the reader of a number that a person typed or pasted.

Saved scenes hold a table's cells and not their numbers, so what `numeral` accepts, and what it
makes of it, must not change. docs/reading.md states the grammar.
"""

import math
import re
import unicodedata
from typing import NamedTuple

from mlcore.errors import InputError, quoted


def _digits(mark: str, group: str) -> re.Pattern[str]:
    """A number without its sign, given its decimal mark and the other mark, which groups digits."""
    threes = "|".join(rf"[1-9]\d{{0,2}}(?:{each}\d{{3}})+" for each in (group, " ", "'"))
    lakhs = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return re.compile(rf"(?:(?:\d+|{threes}|{lakhs})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?")


_DIGITS = {".": _digits(r"\.", ","), ",": _digits(",", r"\.")}
_PREFIX = r"[A-Z]{0,2}[$£¥₠-⃀]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|Rp|kr\.?"
_LETTER = r"(?:[^\W\d_]|[%‰°$£¥₠-⃀℃℉㌀-㏿])"
_NO_SUFFIX = r"(?:(?i:st|nd|rd|th|er|[eè]me|e)|[ºª²³¹¼-¾]|(?![ghlmstxCFKLMVW])[A-Za-z])[-)]?$"
_SUFFIX = rf"(?!{_NO_SUFFIX})(?![²³¹⁰-⁹¼-¾⅐-⅞])/?{_LETTER}(?:{_LETTER}|[./]){{0,7}}"
_NUMERAL = re.compile(
    rf"(?P<opening>[-+(]?)(?:(?P<prefix>{_PREFIX}) ?)?(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,']| (?=\d))*+(?:[eE][-+]?\d+)?)"
    rf"(?(prefix)|(?: ?(?P<suffix>{_SUFFIX}))?)(?P<closing>[-)]?)"
)
_BEFORE_POWER_OR_FRACTION = re.compile(r"(?<=\d)(?=[¹²³⁰-⁹¼-¾⅐-⅞])")


class Numeral(NamedTuple):
    """A number as it is written. `-$1,200.50` has the digits `1,200.50` and the unit `$`."""

    digits: str
    negative: bool
    unit: str
    marks: str  # The decimal marks with which the digits make sense.

    @property
    def two_ways(self) -> bool:
        """Whether its value depends on the decimal mark, as that of 1,234 does."""
        return len(self.marks) > 1 and ("." in self.digits or "," in self.digits)


def numeral(text: str) -> Numeral | None:
    """The parts of a number; None for any other text."""
    if len(text) > 400 or not (parts := _NUMERAL.fullmatch(text)):
        return None
    digits, unit = parts["digits"], parts["prefix"] or parts["suffix"] or ""
    signs = parts["opening"] + parts["sign"] + parts["closing"]
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    # Accountants write a loss as (4.50) or 4.50-, but (1) and 1- may be labels.
    label = parts["closing"] and not unit and digits.isdigit()
    if not marks or label or signs not in ("", "+", "-", "()"):
        return None
    return Numeral(digits, signs in ("-", "()"), unit, marks)


def read_number(text: str, decimal_comma: bool = False) -> float:
    """A typed number's value. `1,234` is refused, unless `decimal_comma` says it means 1.234."""
    if not is_number(text):
        raise InputError(f"{quoted(text)} is not a number.")
    if not decimal_comma and (doubt := ambiguity(text)):
        raise InputError(doubt)
    if not math.isfinite(value := float(normalised(text).replace(",", "."))):
        raise InputError(f"{quoted(text)} is too large a number.")
    return value


def is_number(text: str) -> bool:
    """Whether it is a number as people type them: with one mark at most, and no unit."""
    plain = normalised(text)
    found = numeral(plain)
    if not found or plain.lstrip("+-") != found.digits:
        return False
    return not re.search(r"[' ]|[.,].*[.,]", plain)


def ambiguity(text: str) -> str:
    """The message for a typed number such as `1,234`. It is empty for any other text."""
    plain = normalised(text)
    found = numeral(plain) if "," in plain and is_number(plain) else None
    if not found or not found.two_ways or "e" in plain.lower():
        return ""
    either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
    return f"{quoted(text)} could be {either}. Type one of those."


def normalised(text: str) -> str:
    """The text with a keyboard's digits and signs."""
    apart = _BEFORE_POWER_OR_FRACTION.sub(" ", text)  # Or 10² would become 102, and 1½ 11/2.
    return unicodedata.normalize("NFKC", apart).strip().replace("−", "-").replace("⁄", "/")
