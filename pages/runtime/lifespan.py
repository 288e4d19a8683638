"""What the server does between reruns: get ready, and forget visitors who have gone."""

import asyncio
import gc
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import monotonic

import streamlit as st
from streamlit.runtime import Runtime

from pages.runtime import assets, session


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    gc.freeze()  # The imported libraries stay for good, so no collection need visit them.
    tasks = [
        asyncio.create_task(job)
        for job in (asyncio.to_thread(assets.prepare), _close_abandoned_sessions())
    ]
    yield
    for task in tasks:
        task.cancel()


async def _close_abandoned_sessions() -> None:
    """Streamlit drops a closed tab's session only when another closes, which may be days later.

    This closes it after half the time allowed for reconnecting. A tab that does come back brings
    its scenes with it.
    """
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    erasers: dict[str, Callable[[], None]] = {}
    last_seen: dict[str, float] = {}
    while True:
        await asyncio.sleep(max(grace / 6, 0.1))
        runtime, now = Runtime.instance(), monotonic()
        erasers |= session.newcomers()
        last_seen = {
            name: now if runtime.is_active_session(name) else last_seen.get(name, now)
            for name in erasers
        }
        gone = [name for name, seen in last_seen.items() if now - seen > grace]
        for name in gone:
            runtime.close_session(name)
            erasers.pop(name)()
        if gone:
            gc.collect()
