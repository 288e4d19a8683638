"""Reruns a page when something that it shows of its room has changed."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from mlcore.rooms.live import POLL_SECONDS, Watch, live_rooms
from mlcore.rooms.records import Room
from pages.runtime import internals, session

LONGEST_TURN = 0.1  # The most seconds that a slow page can delay the next one.
# If all the reruns started at once, each would finish as late as the last.
_two_at_a_time = asyncio.Semaphore(2)
_queued: set[internals.Session] = set()


@dataclass
class _Watches:
    by_page: dict[str, Watch] = field(default_factory=dict)


def watch(
    page: str,
    room_id: str,
    view: Callable[[Room], object],
    member: str = "",
    gap: float = POLL_SECONDS,
    is_projector: bool = False,
) -> Room:
    """The room, for a page that shows `view(room)`. `view` runs on another thread too."""
    watches = session.visit().states.of(_Watches).by_page
    current = watches.get(page)
    if current is None or (current.room_id, current.member) != (room_id, member):
        stop(page)
        here = internals.Session()
        wake = partial(_wake, here, bool(member))
        current = watches[page] = Watch(room_id, view, wake, here.is_connected, member, gap, True)
        live_rooms().watch(current)
    room, current.is_projector = live_rooms().room(room_id), is_projector
    current.view, current.shown, current.asleep = view, view(room), False
    return room


def stop(page: str) -> None:
    if old := session.visit().states.of(_Watches).by_page.pop(page, None):
        old.asleep, old.member, old.is_projector = True, "", False


def _wake(here: internals.Session, in_turn: bool) -> None:
    """A page that is busy is left alone, and the watch tries again."""
    if here.is_connected() and here not in _queued:
        _queued.add(here)
        internals.start_task(_rerun_in_turn(here) if in_turn else _rerun(here))


async def _rerun(here: internals.Session) -> None:
    _queued.discard(here)
    here.rerun_if_idle()


async def _rerun_in_turn(here: internals.Session) -> None:
    async with _two_at_a_time:
        await _rerun(here)
        end = monotonic() + LONGEST_TURN
        while here.is_running() and monotonic() < end:
            await asyncio.sleep(0.003)
