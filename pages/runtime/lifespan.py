"""What the server does between reruns: get ready, and forget old visitors and rooms."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic

import streamlit as st

from mlcore.errors import InputError
from mlcore.families.svm.limits import mute_warning_of_early_stop
from mlcore.rooms import location
from pages.runtime import internals, session, slim_sklearn
from pages.runtime.work import memory, service


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    slim_sklearn.install()
    # The SVM mutes this around its fit, but another thread can put the old filters back meanwhile.
    mute_warning_of_early_stop()
    gc.freeze()  # The imported libraries stay for good, so no collection need visit them.
    sys.setswitchinterval(0.001)  # Each message that a short rerun sends waits this long.
    gc.set_threshold(20_000)  # At the usual 700, collections take a tenth of a busy room's time.
    tasks = [asyncio.create_task(job()) for job in (_close_abandoned_sessions, _erase_unused_rooms)]
    async with service.running():
        yield
    for task in tasks:
        task.cancel()
    if live := sys.modules.get("mlcore.rooms.live"):
        live.stop()


async def _erase_unused_rooms() -> None:
    """Even if nobody opens a room again. The first time waits until the server has settled."""
    await asyncio.sleep(60)
    while True:
        if location.may_hold_rooms():
            from mlcore.rooms.live import live_rooms

            with suppress(InputError):
                await asyncio.to_thread(live_rooms().call, lambda store: store.erase_unused())
        await asyncio.sleep(60 * 60)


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
        service.forget_unused_tables()
        if gone:
            memory.give_back()
