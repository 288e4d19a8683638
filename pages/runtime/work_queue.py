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

LONGEST_TURN = 0.1  # Seconds. A rerun that takes longer no longer holds up the short ones.
LONGEST_WAIT = 0.5  # Seconds. No short rerun waits longer, however many are in front.


class _ShortTurn:
    """Each waits for the one that came just before it."""

    def __init__(self) -> None:
        self.begun, self.ended = threading.Event(), threading.Event()
        self.due = 0.0  # When it should have ended.

    def begin_after(self, before: "_ShortTurn") -> None:
        latest = monotonic() + LONGEST_WAIT
        if before.begun.wait(LONGEST_WAIT):
            before.ended.wait(min(before.due, latest) - monotonic())
        self.due = monotonic() + LONGEST_TURN
        self.begun.set()


class _Mine(threading.local):
    turn: _ShortTurn | None = None  # from the rerun's start to its end


_mine = _Mine()
_joining = threading.Lock()
_last = _ShortTurn()
_last.begun.set()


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
        if self.is_mine or not _mine.turn:
            return
        release()
        if self is TABLES:
            _leave_quick_queues()
        while not self._lock.acquire(timeout=0.1):
            if monotonic() > self._since + self._longest:
                return
            progress.report(0)
        self._holder, self._since = threading.get_ident(), monotonic()

    def leave(self) -> None:
        if self.is_mine:
            self._holder = None
            self._lock.release()


SLOW = Queue(longest=3)
RESUMED = Queue(longest=3)  # For reruns that follow a worker's result. Many may come at once.
TABLES = Queue(longest=20)


@contextmanager
def turn() -> Iterator[None]:
    """Around a whole rerun, or one of a fragment alone."""
    global _last
    if _mine.turn:
        yield
        return
    with _joining:
        before, _last = _last, _ShortTurn()
        _mine.turn = _last
    try:
        _mine.turn.begin_after(before)
        yield
    finally:
        _leave_all()
        _mine.turn = None


def release() -> None:
    """Let the next short rerun start, if this one still holds it up."""
    if _mine.turn:
        _mine.turn.ended.set()


@contextmanager
def stepped_aside(keeps_table: bool) -> Iterator[None]:
    """While this rerun only waits, it holds up nobody, unless it keeps its turn with a table."""
    had_table = TABLES.is_mine
    if keeps_table:
        _leave_quick_queues()
    else:
        _leave_all()
    yield
    if had_table:
        TABLES.join()


def _leave_quick_queues() -> None:
    release()
    SLOW.leave()
    RESUMED.leave()


def _leave_all() -> None:
    _leave_quick_queues()
    if TABLES.is_mine:
        memory.trim()
        TABLES.leave()
