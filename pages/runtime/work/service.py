"""Starts and ends the pool and the budget with the server, and frees what nobody is using."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from loky import cpu_count

from pages.runtime import session
from pages.runtime.work import dispatch, memory
from pages.runtime.work.cache import Cache
from pages.runtime.work.pool import Pool

_SETTLED = 5  # Seconds after its start, by when the server has sent its first pages.


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    memory.tune_allocator()
    budget = memory.BUDGET
    budget.nbytes = memory.budget_bytes()
    dispatch.cache = cache = Cache(int(dispatch.CACHE_SHARE * budget.nbytes))
    dispatch.pool = pool = Pool(cpu_count(), budget, cache.put)
    budget.clean_ups = [pool.end_idle_workers, cache.clear, _forget_results]
    warming = asyncio.get_running_loop().call_later(_SETTLED, pool.warm_up)
    try:
        yield
    finally:
        warming.cancel()
        dispatch.pool = None
        pool.close()


def forget_unused_tables() -> None:
    """What came of a visitor's own samples stays only while some visitor has them on a page."""
    visits = list(session.visits.values())
    scenes = [each.scene for visit in visits for each in list(visit.workspaces.values())]
    dispatch.cache.forget_private(but={s.samples.digest for s in scenes if s.samples is not None})


def _forget_results() -> None:
    """Of visitors whose page is not being drawn. Their next rerun makes them again."""
    for visit in list(session.visits.values()):
        with suppress(AttributeError):  # It has just been erased.
            if visit.is_queued or not visit.busy.locked():
                for workspace in list(visit.workspaces.values()):
                    workspace.memo.clear()
