"""Remembers the last result of a computation."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """One value is kept for each name."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def __call__(self, name: str, key: object, compute: Callable[[], T]) -> T:
        """`compute()`, unless `key` is what it was last time."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept.pop(name, None)  # The old value goes before the new one takes its memory.
            self._kept[name] = key, compute()
        value: T = self._kept[name][1]
        return value

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def clear(self) -> None:
        self._kept.clear()
