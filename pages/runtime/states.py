"""What the parts of a page keep between reruns."""

from collections.abc import Iterator
from typing import Any, TypeVar

T = TypeVar("T")


class States:
    """Holds one object of each class that is asked for. A part declares a class of its own."""

    def __init__(self) -> None:
        self._held: dict[type, Any] = {}

    def __iter__(self) -> Iterator[object]:
        return iter(self._held.values())

    def of(self, kind: type[T]) -> T:
        """The object of this class, made with no arguments on first use."""
        if kind not in self._held:
            self._held[kind] = kind()
        held: T = self._held[kind]
        return held

    def drop(self, kind: type) -> None:
        self._held.pop(kind, None)

    def clear(self) -> None:
        self._held.clear()
