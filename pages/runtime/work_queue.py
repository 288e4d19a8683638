"""Short reruns go one at a time.

Python runs one thread at a time anyway. Left to share it, a room's reruns each take as long as all
of them together, and more is spent on switching. Long work leaves the queue and runs alongside.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 0.5  # Seconds. Nobody waits longer, whatever the one in front is doing.
_front = threading.Lock()
_mine = threading.local()
_present: set[int] = set()


@contextmanager
def turn() -> Iterator[None]:
    _present.add(threading.get_ident())
    _mine.held = _front.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        release()
        _present.discard(threading.get_ident())


def has_others() -> bool:
    """Is another rerun under way, or waiting?"""
    return len(_present) > 1


def release() -> None:
    """Let the next rerun start, if this one still holds it up."""
    if getattr(_mine, "held", False):
        _mine.held = False
        _front.release()
