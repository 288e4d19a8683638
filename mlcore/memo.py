"""Remembers the last result of a computation."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Memo:
    """One value is kept for each name. Threads may share it."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def __call__(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, unless `key` is what it was last time."""
        kept = self._kept.get(name)
        if kept is None or kept[0] != key:
            kept = None  # The old value goes before the new one takes its memory.
            self._kept.pop(name, None)
            kept = self._kept[name] = key, compute()
        return cast(T, kept[1])

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        """A copy starts empty, so it is cheap to send to another process."""
        return Memo, ()

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def clear(self) -> None:
        self._kept.clear()
