"""Reruns of one kind go one at a time: short ones, slow ones, and those on a large table.

Python runs one thread at a time anyway. Left to share it, a room's reruns each take as long as all
of them together, and more is spent on switching. This way a short rerun shares it with few,
however many are slow. Work on a large table makes copies, which side by side would fill the memory.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from mlcore import progress
from pages.runtime.work import memory

LONGEST_WAIT = 0.5  # Seconds. No short rerun waits longer, whatever the one in front is doing.


class _Mine(threading.local):
    front = in_rerun = False


_front = threading.Lock()
_mine = _Mine()


class Queue:
    """A turn lasts until `leave`, or the rerun's end. After `longest` seconds, others go ahead."""

    def __init__(self, longest: float) -> None:
        self._longest, self._lock = longest, threading.Lock()
        self._holder: int | None = None
        self._since = 0.0

    @property
    def is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    def join(self) -> None:
        """Wait for the turn. Newer input ends the wait, as it does any long work."""
        if self.is_mine or not _mine.in_rerun:
            return
        release()
        SLOW.leave()
        while not self._lock.acquire(timeout=0.1):
            if monotonic() > self._since + self._longest:
                return
            progress.report(0)
        self._holder, self._since = threading.get_ident(), monotonic()

    def leave(self) -> None:
        if self.is_mine:
            self._holder = None
            self._lock.release()


SLOW, TABLES = Queue(longest=3), Queue(longest=20)


@contextmanager
def turn() -> Iterator[None]:
    """Around a whole rerun, or one of a fragment alone."""
    if _mine.in_rerun:
        yield
        return
    _mine.in_rerun, _mine.front = True, _front.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        _mine.in_rerun = False
        _leave_all()


def release() -> None:
    """Let the next short rerun start, if this one still holds it up."""
    if _mine.front:
        _mine.front = False
        _front.release()


@contextmanager
def stepped_aside() -> Iterator[None]:
    """While this rerun only waits, it holds up nobody."""
    had_table = TABLES.is_mine
    _leave_all()
    yield
    if had_table:
        TABLES.join()


def _leave_all() -> None:
    release()
    SLOW.leave()
    if TABLES.is_mine:
        memory.trim()
        TABLES.leave()
