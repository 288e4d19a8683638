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


@contextmanager
def turn() -> Iterator[None]:
    _mine.held = _front.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        release()


def release() -> None:
    """Let the next rerun start, if this one still holds it up."""
    if getattr(_mine, "held", False):
        _mine.held = False
        _front.release()
