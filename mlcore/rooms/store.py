"""Reads and writes rooms. What only a facilitator may do takes the room's secret, not its id.

Every change first raises its room's version. That locks the room's row, so changes from several
servers take turns, and a reader needs only the rows that are newer than the version it has. Each
change also leaves a random stamp. A reader whose stamp is not there knows that the database has
gone back to a backup, even if its version has since caught up.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from time import time
from typing import Any, Literal

import sqlalchemy as sql

from mlcore.errors import InputError
from mlcore.rooms import keys, limits, schema
from mlcore.rooms.change import Change, is_kept, is_open, new_stamp
from mlcore.rooms.records import Member, Plan, Room, Update
from mlcore.rooms.schema import members, rooms, works

_GONE = "This room is no longer on this server."
_HEADS = sql.select(*(column for column in rooms.c if column.name != "plan")).where(
    rooms.c.id.in_(sql.bindparam("ids", expanding=True))
)


class Store:
    def __init__(self, address: str) -> None:
        self._engine = schema.connect(address)

    def close(self) -> None:
        self._engine.dispose()

    def open_room(self) -> str:
        """Returns the new room's secret."""
        while True:
            secret = keys.new_secret()
            if self._insert(secret, Plan(), reopened=False):
                return secret

    def reopen(self, secret: str, plan: Plan) -> None:
        """Put back a room that the database has lost. Its learners' browsers will refill it."""
        if not self._insert(secret, plan, reopened=True):
            (room,) = self.read([Room(keys.id_of(secret))])
            if room.state == "missing":
                raise InputError("Another room now has this room's code. Open a new room.")

    def find(self, code: str) -> str | None:
        """The id of the room with this code."""
        with self._engine.connect() as connection:
            query = sql.select(rooms.c.id).where(rooms.c.code == code, is_open())
            found: str | None = connection.scalar(query)
        return found

    def read(self, known: Iterable[Room]) -> list[Room]:
        """These rooms as they are now. One that has not changed is returned as it is."""
        known = list(known)
        with self._engine.connect() as connection:
            found = connection.execute(_HEADS, {"ids": [room.id for room in known]})
            heads = {head.id: head._asdict() for head in found if is_kept(head.used)}
            return [_caught_up(connection, room, heads.get(room.id)) for room in known]

    def join(self, room_id: str, member: str, name: str) -> str:
        """Returns the learner's ticket."""
        with self._changing(room_id) as change:
            change.reassign_id(member, name)
            change.join(member, name)
            return keys.ticket(change.seed, member)

    def write(self, room_id: str, updates: Mapping[str, Update]) -> None:
        """Store learners' updates. If the room is not there, they send it again once it is."""
        with self._engine.begin() as connection:
            if change := Change.begin(connection, room_id):
                change.update(updates)
                change.end()

    @contextmanager
    def leading(self, secret: str) -> Iterator[Change]:
        with self._changing(keys.id_of(secret)) as change:
            yield change

    def work(self, secret: str, member: str, exercise: str) -> str | None:
        """A learner's saved work on one exercise."""
        query = sql.select(works.c.work).filter_by(
            room=keys.id_of(secret), member=member, exercise=exercise
        )
        with self._engine.connect() as connection:
            saved: str | None = connection.scalar(query)
        return saved

    def delete(self, secret: str) -> None:
        """Only its id and code stay, so that no learner's browser refills it."""
        with self.leading(secret) as room:
            room.erase()

    def erase_unused(self) -> None:
        """Until this has run, a room past its time is only treated as erased."""
        unused = rooms.delete().where(sql.not_(is_kept(rooms.c.used))).returning(rooms.c.id)
        with self._engine.begin() as connection:
            for room_id in connection.scalars(unused).all():
                for table in (works, members):
                    connection.execute(table.delete().where(table.c.room == room_id))

    @contextmanager
    def _changing(self, room_id: str) -> Iterator[Change]:
        with self._engine.begin() as connection:
            if (change := Change.begin(connection, room_id)) is None:
                raise InputError(_GONE)
            yield change
            change.end()

    def _insert(self, secret: str, plan: Plan, reopened: bool) -> bool:
        """False if the code is taken."""
        self.erase_unused()
        room_id, now = keys.id_of(secret), time()
        row = {"id": room_id, "code": keys.code_of(room_id), "seed": keys.hidden_seed(secret)}
        times = {"opened": now, "used": now, "reopened": reopened, "stamps": new_stamp()}
        try:
            with self._engine.begin() as connection:
                count = sql.select(sql.func.count()).where(~rooms.c.deleted, rooms.c.id != room_id)
                if connection.execute(count).scalar_one() >= limits.MAX_ROOMS:
                    raise InputError(
                        f"This server has {limits.MAX_ROOMS:,} rooms, which is its limit. "
                        "Delete one of yours, or use hand-in files."
                    )
                connection.execute(
                    rooms.insert().values(**row, **times, plan=plan.model_dump_json())
                )
        except sql.exc.IntegrityError:
            return False
        return True


def _caught_up(connection: sql.Connection, room: Room, head: dict[str, Any] | None) -> Room:
    if head is None or head["deleted"]:
        state: Literal["missing", "deleted"] = "deleted" if head else "missing"
        return room if (room.state, room.reachable) == (state, True) else Room(room.id, state)
    stamps = head["stamps"].split()
    if room.stamp not in stamps:
        fixed = {name: head[name] for name in ("opened", "reopened", "seed")}
        room = Room(room.id, "open", first_read=time(), **fixed)
    if head["version"] == room.version:
        return room
    plan = room.plan
    if head["plan_version"] > room.version:
        text = connection.scalar(sql.select(rooms.c.plan).filter_by(id=room.id))
        plan = Plan.model_validate_json(text or "{}")
    newer = sql.select(members.c.id, members.c.record).where(
        members.c.room == room.id, members.c.version > room.version
    )
    changed = {key: Member.model_validate_json(text) for key, text in connection.execute(newer)}
    everyone = room.members | changed
    return replace(room, version=head["version"], stamp=stamps[0], plan=plan, members=everyone)
