"""Learners' updates that the database has not taken yet."""

import threading

from mlcore.rooms import limits
from mlcore.rooms.records import Update

_FIELD_BYTES = 1_000  # Roughly what one learner's update takes, without their scenes.


class Outbox:
    """Each learner's updates are merged, so only the latest work on an exercise waits here."""

    def __init__(self) -> None:
        self.size = 0
        self._updates: dict[str, dict[str, Update]] = {}  # By room, then by learner.
        self._lock = threading.Lock()

    def put(self, room_id: str, member: str, update: Update) -> bool:
        """False if there is no space for it."""
        with self._lock:
            older = self._updates.get(room_id, {}).get(member)
            merged = older.then(update) if older else update
            size = self.size + _size(merged) - (_size(older) if older else 0)
            if size > limits.MAX_UNSENT_BYTES:
                return False
            self._updates.setdefault(room_id, {})[member], self.size = merged, size
            return True

    def waiting(self) -> dict[str, dict[str, Update]]:
        with self._lock:
            return {room_id: dict(updates) for room_id, updates in self._updates.items()}

    def discard(self, room_id: str, sent: dict[str, Update]) -> None:
        """Whatever has come since `waiting` gave these stays."""
        with self._lock:
            updates = self._updates[room_id]
            for member, update in sent.items():
                if updates[member] is update:
                    self.size -= _size(updates.pop(member))
            if not updates:
                del self._updates[room_id]


def _size(update: Update) -> int:
    return _FIELD_BYTES + sum(len(text) for _, text in update.works.values())
