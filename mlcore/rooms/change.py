"""One change to one room, inside the transaction that holds its lock."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from time import time
from typing import Any, Self

import sqlalchemy as sql

from mlcore.errors import InputError
from mlcore.rooms import keys, limits
from mlcore.rooms.records import Member, Plan, Update, merged, refusal
from mlcore.rooms.schema import members, rooms, works
from mlcore.workshop.marks import Mark
from mlcore.workshop.names import alike

_STAMPS_LENGTH = 9 * 200  # Of the last 200 changes.


def new_stamp() -> str:
    return f"{secrets.token_hex(4)} "


def is_kept(used: Any) -> Any:
    """For a time of last use, or for the column of them."""
    return used >= time() - limits.KEPT_DAYS * limits.DAY


def is_open() -> sql.ColumnElement[bool]:
    return sql.and_(~rooms.c.deleted, is_kept(rooms.c.used))


class Change:
    def __init__(self, connection: sql.Connection, room_id: str, version: int, seed: str) -> None:
        self.seed = seed
        self._connection, self._id, self._version = connection, room_id, version
        self._now = time()
        self._grown = 0  # Bytes of work that this change has added.

    @classmethod
    def begin(cls, connection: sql.Connection, room_id: str) -> Self | None:
        """None if there is no such room."""
        stamps = sql.func.substr(new_stamp() + rooms.c.stamps, 1, _STAMPS_LENGTH)
        raised = rooms.update().where(rooms.c.id == room_id, is_open())
        raised = raised.values(version=rooms.c.version + 1, stamps=stamps, used=time())
        row = connection.execute(raised.returning(rooms.c.version, rooms.c.seed)).first()
        return None if row is None else cls(connection, room_id, row.version, row.seed)

    def end(self) -> None:
        total = sql.func.coalesce(sql.func.sum(members.c.size), 0)
        self._set(size=sql.select(total).where(members.c.room == self._id).scalar_subquery())

    @cached_property
    def plan(self) -> Plan:
        query = sql.select(rooms.c.plan).filter_by(id=self._id)
        return Plan.model_validate_json(self._connection.execute(query).scalar_one())

    def set_plan(self, plan: Plan) -> None:
        self._set(plan=plan.model_dump_json(), plan_version=self._version)
        self.plan = plan

    def member(self, key: str) -> Member | None:
        return self.members(key).get(key)

    def members(self, *these: str) -> dict[str, Member]:
        """These members, or else all."""
        query = sql.select(members.c.id, members.c.record).filter_by(room=self._id)
        rows = self._connection.execute(query.where(members.c.id.in_(these)) if these else query)
        return {key: Member.model_validate_json(record) for key, record in rows}

    def join(self, key: str, name: str, let_in: bool = False) -> Member:
        """Add a learner, or let one come back, even after a removal."""
        member = self.member(key)
        if member is None or member.removed:
            query = sql.select(members.c.removed).filter_by(room=self._id)
            removed = self._connection.scalars(query).all()
            if why := refusal(self.plan, removed.count(False), let_in):
                raise InputError(why)
            if self._sizes[1] >= limits.MAX_STORE_BYTES:
                raise InputError(
                    f"This server's rooms hold {limits.MAX_STORE_BYTES // 2**20:,} MB, which is "
                    "its limit, so nobody new can join. Hand-in files still work."
                )
            number = member.number if member else len(removed) + 1
            if member is None:
                self._connection.execute(members.insert().values(self._row(key, None)))
            member = Member(number=number, name=name, since=self._now, active=self._now)
        return self.save(key, member.but(name=name, seen=self._now, only_handed_in=False))

    def reassign_id(self, key: str, name: str) -> None:
        """Give another id to someone else's hand-in that has this one.

        Release 1.1.0 gave one id to all who shared a browser.
        """
        member = self.member(key)
        if member is None or not member.only_handed_in or alike(member.name, name):
            return
        other = keys.other_id(key, member.name)
        if self.member(other) is None:
            own = {"room": self._id}
            self._connection.execute(members.update().filter_by(**own, id=key).values(id=other))
            self._connection.execute(
                works.update().filter_by(**own, member=key).values(member=other)
            )
            self.save(other, member)

    def update(self, updates: Mapping[str, Update]) -> None:
        """A learner whom the database has lost is added again, even to a closed room.

        So only those who have shown their ticket may send updates.
        """
        known = self.members(*updates)
        for key, update in updates.items():
            member, fields = known.get(key), dict(update.fields)
            if member and fields.get("stuck", 0) > member.helped:
                # The browser gives the time of a call, and must not get priority by it.
                earliest = member.stuck if member.is_stuck else member.active
                fields["stuck"] = max(fields["stuck"], earliest)
            if member is None and "name" in fields:
                with suppress(InputError):
                    member = self.join(key, fields["name"], let_in=True)
            if member is None or member.removed:
                continue
            if fields.get("step", member.step) != member.step:
                fields["since"] = self._now
            self.save(key, self.with_works(key, member, update.works).but(**fields))

    def with_works(self, key: str, member: Member, new: Mapping[str, tuple[Mark, str]]) -> Member:
        """A solved exercise stays solved. Past a limit of bytes, only the mark is kept."""
        marks, sizes, texts = dict(member.marks), dict(member.sizes), {}
        for exercise, (mark, text) in new.items():
            marks[exercise] = merged(marks.get(exercise, mark), mark)
            if marks[exercise].status == "right" != mark.status:
                continue
            old = sizes.pop(exercise, 0)
            fits = self._fits(sum(sizes.values()) + len(text), len(text) - old)
            texts[exercise] = text if fits else ""
            sizes[exercise] = len(texts[exercise])
            self._grown += sizes[exercise] - old
        if texts:
            own = {"room": self._id, "member": key}
            self._connection.execute(
                works.delete().filter_by(**own).where(works.c.exercise.in_(texts))
            )
            if rows := [own | {"exercise": at, "work": text} for at, text in texts.items() if text]:
                self._connection.execute(works.insert(), rows)
        return member.model_copy(update={"marks": marks, "sizes": sizes})

    def save(self, key: str, member: Member) -> Member:
        row = members.update().filter_by(room=self._id, id=key)
        self._connection.execute(row.values(self._row(key, member)))
        return member

    def answer_call(self, key: str) -> None:
        """Clear a learner's "I'm stuck"."""
        if member := self.member(key):
            self.save(key, member.but(helped=member.stuck))

    def remove(self, key: str) -> None:
        """Erase all that the room holds of a learner, but for their id."""
        if member := self.member(key):
            self._connection.execute(works.delete().filter_by(room=self._id, member=key))
            self.save(key, Member(number=member.number, name="", removed=True))

    def erase(self) -> None:
        for table in (works, members):
            self._connection.execute(table.delete().filter_by(room=self._id))
        self._set(deleted=True, seed="", plan="{}")

    @cached_property
    def _sizes(self) -> tuple[int, int]:
        """The bytes in this room, and in all rooms, before this change."""
        own = sql.func.sum(sql.case((rooms.c.id == self._id, rooms.c.size), else_=0))
        here, everywhere = self._connection.execute(
            sql.select(own, sql.func.sum(rooms.c.size))
        ).one()
        return int(here), int(everywhere)

    def _fits(self, learner: int, more: int) -> bool:
        room, store = (size + self._grown + more for size in self._sizes)
        return more <= 0 or (
            learner <= limits.MAX_LEARNER_BYTES
            and room <= limits.MAX_ROOM_BYTES
            and store <= limits.MAX_STORE_BYTES
        )

    def _row(self, key: str, member: Member | None) -> dict[str, Any]:
        record = member.model_dump_json(exclude_defaults=True) if member else ""
        return {
            "room": self._id,
            "id": key,
            "version": self._version,
            "removed": bool(member and member.removed),
            "size": len(record.encode()) + sum(member.sizes.values() if member else ()),
            "record": record,
        }

    def _set(self, **values: Any) -> None:
        self._connection.execute(rooms.update().filter_by(id=self._id).values(values))
