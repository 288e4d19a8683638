"""Lets the plot leave for the browser before the rest of the page is built.

Streamlit sends from another thread, which gets Python's attention for about one message in five
milliseconds while a rerun is at work. So the rerun stands still until the plot has gone.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.runtime import session, work_queue

LONGEST_WAIT = 0.008  # Seconds. Streamlit looks for messages to send every 0.005.
_sent = threading.Event()


@contextmanager
def awaited() -> Iterator[None]:
    """Wait for the plot that is mounted inside, if it is a rerun's first and nobody else waits."""
    visit = session.visit()
    first, visit.flushed_run = visit.flushed_run != visit.runs, visit.runs
    _sent.clear()
    yield
    if first and not work_queue.has_others():
        _sent.wait(LONGEST_WAIT)


class _PlotWatcher:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def watched(message: Message) -> None:
            await send(message)
            if b'{"part":"canvas"' in (message.get("bytes") or b""):
                _sent.set()

        await self.app(scope, receive, watched if scope["type"] == "websocket" else send)


MIDDLEWARE = Middleware(_PlotWatcher)
