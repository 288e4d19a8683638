"""The rooms that this server's visitors are in, kept up to date.

One thread alone talks to the database. Pages read its copies and hand it their updates, so they
carry on while the database is down. A second thread, which never waits for the database, tells a
page when something on it has changed, so a quiet learner costs no rerun.
"""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from time import monotonic, time
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from mlcore.errors import InputError
from mlcore.rooms import location
from mlcore.rooms.database import DOWN, PATIENCE_SECONDS, Database, DownError, FaultError
from mlcore.rooms.outbox import Outbox
from mlcore.rooms.records import Room, Update

if TYPE_CHECKING:  # It loads SQLAlchemy, which a workshop without a room never needs.
    from mlcore.rooms.store import Store

T = TypeVar("T")
POLL_SECONDS = 0.2
RETRY_SECONDS = 1.0
HEARTBEAT_SECONDS = 15.0


@dataclass(eq=False)
class Watch:
    """A page that shows a room. It is woken when `view(room)` is no longer what it has `shown`."""

    room_id: str
    view: Callable[[Room], object]
    wake: Callable[[], None]
    is_connected: Callable[[], bool]
    member: str = ""  # The learner whose page it is.
    gap: float = POLL_SECONDS  # The least time between two wakes.
    asleep: bool = False
    is_projector: bool = False
    shown: object = None
    woken: float = 0


class LiveRooms:
    def __init__(self, address: str) -> None:
        self._database = Database(address)
        self._rooms: dict[str, Room] = {}
        self._outbox = Outbox()
        self._incomplete: set[str] = set()  # Rooms with updates that the outbox had no space for.
        self._watches: WeakSet[Watch] = WeakSet()
        self._lock = threading.Lock()  # For the watches.
        self._jobs: queue.SimpleQueue[tuple[Callable[[Store], Any], Future[Any]] | None]
        self._jobs = queue.SimpleQueue()
        self._caught_up = threading.Event()
        self._heartbeat = monotonic()
        self._thread = threading.Thread(target=self._serve, name="rooms", daemon=True)
        self._thread.start()
        threading.Thread(target=self._tell_pages, name="room pages", daemon=True).start()

    @property
    def trouble(self) -> str:
        """Why the database cannot be used, or "" if it can."""
        return self._database.trouble or (DOWN if self._database.is_stuck else "")

    def stop(self) -> None:
        """Send what is left, and end the threads."""
        self._jobs.put(None)
        self._thread.join(PATIENCE_SECONDS)

    def watch(self, watch: Watch) -> None:
        """It lasts for as long as the caller keeps it."""
        with self._lock:
            self._watches.add(watch)
        if watch.room_id not in self._rooms and not self.trouble:
            with suppress(InputError):
                self.call(lambda store: None)

    def room(self, room_id: str) -> Room:
        """The latest copy of a room that is watched."""
        room = self._rooms.get(room_id) or Room(room_id)
        return replace(room, reachable=False) if self.trouble else room

    def has_projector(self, room_id: str) -> bool:
        """Is a window of its own showing this room's projector, through this server?"""
        watches = (each for each in self._watching() if each.room_id == room_id)
        return any(each.is_projector and each.is_connected() for each in watches)

    def send(self, room_id: str, member: str, update: Update) -> None:
        """Returns at once. The update is stored as soon as the database takes it."""
        if not self._outbox.put(room_id, member, update) and room_id in self._rooms:
            self._incomplete.add(room_id)

    def touch(self, room_id: str) -> None:
        """Count the room as used today, though nothing in it has changed."""
        self.send(room_id, "", Update({}))

    def call(self, job: "Callable[[Store], T]") -> T:
        """Do something with the store, and wait until the copies show what came of it."""
        if self._database.is_stuck:
            raise DownError(DOWN)
        future: Future[T] = Future()
        self._jobs.put((job, future))
        try:
            return future.result(PATIENCE_SECONDS)
        except TimeoutError:
            future.cancel()
            raise DownError(DOWN) from None

    # The first thread.

    def _serve(self) -> None:
        while True:
            wait = RETRY_SECONDS if self.trouble or not self._watches else POLL_SECONDS
            try:
                asked = self._jobs.get(timeout=wait)
            except queue.Empty:
                self._catch_up()
            else:
                if asked is None:
                    break
                self._answer(*asked)
        self._catch_up()
        self._database.close()

    def _answer(self, job: "Callable[[Store], T]", future: "Future[T]") -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            answer = partial(future.set_result, self._database.do(job))
        except InputError as error:
            answer = partial(future.set_exception, error)
        if not self.trouble:
            self._catch_up()
        answer()

    def _catch_up(self) -> None:
        with suppress(DownError):
            for room_id, updates in self._outbox.waiting().items():
                self._write(room_id, updates)
                self._outbox.discard(room_id, updates)
            watched = {watch.room_id for watch in self._watching()}
            rooms = self._read([self._rooms.get(key) or Room(key) for key in watched])
            for key in self._incomplete & rooms.keys():  # So its learners send everything again.
                self._incomplete.discard(key)
                rooms[key] = replace(rooms[key], first_read=time())
            self._rooms = rooms
        self._caught_up.set()

    def _write(self, room_id: str, updates: dict[str, Update]) -> None:
        """An update that causes an error is dropped, and delays no other."""
        try:
            self._database.do(lambda store: store.write(room_id, updates))
        except FaultError:
            if len(updates) > 1:
                for member, update in updates.items():
                    self._write(room_id, {member: update})

    def _read(self, known: list[Room]) -> dict[str, Room]:
        """A room that causes a fault is marked unreachable, and delays no other."""
        try:
            rooms = self._database.do(lambda store: store.read(known)) if known else []
        except FaultError:
            if len(known) > 1:
                return {room.id: self._read([room])[room.id] for room in known}
            rooms = [replace(known[0], reachable=False, stamp="")]
        return {room.id: room for room in rooms}

    # The second thread.

    def _tell_pages(self) -> None:
        while self._thread.is_alive():
            self._caught_up.wait(RETRY_SECONDS)
            self._caught_up.clear()
            now, watches = monotonic(), self._watching()
            if beat := now - self._heartbeat >= HEARTBEAT_SECONDS:
                self._heartbeat = now
            rooms = {key: self.room(key) for key in {watch.room_id for watch in watches}}
            while watches:  # None is kept here, since it would then outlast its page.
                self._tell(watches.pop(), rooms, now, beat)

    def _tell(self, watch: Watch, rooms: dict[str, Room], now: float, beat: bool) -> None:
        try:
            if beat and watch.member and watch.is_connected():
                self.send(watch.room_id, watch.member, Update({"seen": time()}))
            due = not watch.asleep and now - watch.woken >= watch.gap
            if due and watch.view(rooms[watch.room_id]) != watch.shown:
                watch.woken = now
                watch.wake()
        except Exception as error:
            self._database.fault(error)

    def _watching(self) -> list[Watch]:
        with self._lock:
            return list(self._watches)


_starting = threading.Lock()


def live_rooms() -> LiveRooms:
    """This process's own, started on first use."""
    with _starting:
        return _started()


@cache
def _started() -> LiveRooms:
    return LiveRooms(location.database_url())


def stop() -> None:
    if _started.cache_info().currsize:
        live_rooms().stop()
        _started.cache_clear()
