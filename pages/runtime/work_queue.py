"""Short reruns go one at a time, and so do reruns that handle a large table.

Python runs one thread at a time anyway. Left to share it, a room's reruns each take as long as all
of them together, and more is spent on switching. Long work leaves the queue and runs alongside.
Work on a large table makes copies of it, so side by side such reruns would exhaust the memory.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from mlcore import progress
from pages.runtime.work import memory

LONGEST_WAIT = 0.5  # Seconds. Nobody waits longer, whatever the one in front is doing.
LONGEST_TABLE_TURN = 20.0  # Seconds, after which the next goes ahead all the same.
_front = threading.Lock()
_table = threading.Lock()
_table_taken = 0.0


class _Mine(threading.local):
    front = table = in_rerun = False


_mine = _Mine()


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
        release()
        _release_table()


def release() -> None:
    """Let the next rerun start, if this one still holds it up."""
    if _mine.front:
        _mine.front = False
        _front.release()


def take_table_turn() -> None:
    """Wait until no other rerun is handling a large table. The turn lasts to this one's end."""
    global _table_taken
    if _mine.table or not _mine.in_rerun:
        return
    release()
    while not _table.acquire(timeout=0.1):
        if monotonic() > _table_taken + LONGEST_TABLE_TURN:
            return
        progress.report(0)
    _mine.table, _table_taken = True, monotonic()


def _release_table() -> None:
    if _mine.table:
        _mine.table = False
        memory.trim()
        _table.release()


@contextmanager
def stepped_aside() -> Iterator[None]:
    """While this rerun only waits, it holds up nobody."""
    had_table = _mine.table
    release()
    _release_table()
    yield
    if had_table:
        take_table_turn()
