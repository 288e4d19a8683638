"""What the server does between reruns: get ready, and forget visitors who have gone."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

import streamlit as st

from pages.runtime import internals, session


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    gc.freeze()  # The imported libraries stay for good, so no collection need visit them.
    task = asyncio.create_task(_close_abandoned_sessions())
    yield
    task.cancel()


async def _close_abandoned_sessions() -> None:
    """Streamlit drops a closed tab's session only when another closes, which may be days later.

    This closes it after half the time allowed for reconnecting. A tab that does come back brings
    its scenes with it.
    """
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    last_seen: dict[internals.Session, float] = {}
    while True:
        await asyncio.sleep(max(grace / 6, 0.1))
        now = monotonic()
        last_seen = {
            each: now if each.is_connected() else last_seen.get(each, now)
            for each in list(session.visits)
        }
        gone = [each for each, seen in last_seen.items() if now - seen > grace]
        for each in gone:
            each.close()
            session.visits.pop(each).erase()
        if gone:
            gc.collect()
