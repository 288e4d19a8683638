"""Comparisons such as `test_accuracy >= 0.9`. They are matched by a pattern, and never run."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from mlcore.analysis.measures import Value, ValueType
from mlcore.errors import InputError, quoted

NAME = r"[a-z][a-z0-9_]{0,39}"
COMPARISONS = ("=", "!=", "<=", ">=", "<", ">")
_ROUNDING = 1e-9  # So that 19/20 is at least 0.95.
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,15})?"
_OPERAND = rf"{NAME}|-?{_NUMBER}|'[^']*'"
_CONDITION = re.compile(
    rf"({NAME}) *({'|'.join(COMPARISONS)}) *({_OPERAND})(?: +within +({_NUMBER}))?"
)


@dataclass(frozen=True)
class Condition:
    """Compares the value called `name` with `other`: a `constant`, or else another name."""

    name: str
    comparison: str
    other: str
    constant: Value | None
    within: float

    @classmethod
    def read(cls, text: object) -> Self:
        match = _CONDITION.fullmatch(text.strip()) if isinstance(text, str) else None
        if not match:
            raise InputError(
                f"{quoted(text)} is not a condition. Write a name, one of "
                f"{' '.join(COMPARISONS)}, and a name, number or 'text', such as: loss <= 0.3"
            )
        name, comparison, right, within = match.groups()
        if within and comparison in ("<", ">"):
            raise InputError(f"“within” goes with =, !=, <= or >=, not with {comparison}.")
        constant: Value | None = {"true": True, "false": False}.get(right)
        if not right[0].isalpha():
            constant = right[1:-1] if right[0] == "'" else float(right)
        return cls(name, comparison, right, constant, float(within or 0))

    @property
    def names(self) -> list[str]:
        return [self.name, self.other] if self.constant is None else [self.name]

    def check(self, kinds: Mapping[str, ValueType]) -> None:
        """Refuse a comparison of unlike things. `kinds` has each of `names`."""
        literal = {bool: "truth", str: "text"}.get(type(self.constant), "number")
        left, right = (
            kind.replace("share", "number")
            for kind in (kinds[self.name], kinds[self.other] if self.constant is None else literal)
        )
        if left != right:
            raise InputError(f"{self.name} is of kind {left}, but is compared with kind {right}.")
        if left != "number" and (self.within or self.comparison not in ("=", "!=")):
            raise InputError(f"{self.name} is not a number, so it takes only a plain = or !=.")

    def holds(self, value_of: Callable[[str], Value]) -> bool:
        """A condition on an undefined number is false."""
        left = value_of(self.name)
        right = value_of(self.other) if self.constant is None else self.constant
        if isinstance(left, str | bool) or isinstance(right, str | bool):
            return (left == right) == (self.comparison == "=")
        if math.isnan(left) or math.isnan(right):
            return False
        if left == right or abs(left - right) <= self.within + _ROUNDING:
            return self.comparison in ("=", "<=", ">=")
        return self.comparison in (("!=", "<", "<=") if left < right else ("!=", ">", ">="))
