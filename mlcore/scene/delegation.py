"""Lets a server decide where work on a scene is done. With no server, it is done on the spot."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from mlcore.scene.scene import Scene

T = TypeVar("T")
Runner = Callable[[Scene, Hashable, Callable[[], Any]], Any]

_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def given_to(runner: Runner) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def run(scene: Scene, key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, which must change nothing. `key` holds all that it depends on."""
    runner = _runner.get()
    result: T = runner(scene, key, compute) if runner else compute()
    return result
