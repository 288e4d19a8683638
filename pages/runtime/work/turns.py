"""Heavy work that waits for a worker, and whose turn is next."""

import threading
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from pages.runtime.work.results import Request, Result

_HALF_LIFE = 60.0  # seconds, of a visitor's use


class Visitor:
    def __init__(self) -> None:
        self.awaited: list[Job] = []  # What their last rerun waited for, and the next takes up.
        self._seconds, self._at = 0.0, monotonic()

    @property
    def seconds(self) -> float:
        """How much of the workers' time they have had lately."""
        return float(self._seconds * 0.5 ** ((monotonic() - self._at) / _HALF_LIFE))

    def charge(self, seconds: float) -> None:
        self._seconds, self._at = self.seconds + seconds, monotonic()


@dataclass(eq=False)
class Job:
    request: Request[Any]
    seconds: float  # an estimate
    asked: float = field(default_factory=monotonic)
    wanted: dict[Visitor, float] = field(default_factory=dict)  # When each last waited for it.
    ahead: int | None = None  # How many are before it in the queue, if it has to wait.
    memory: int = 0  # The bytes to wait for, after it had to give way.
    done: float = 0.0  # the share
    ended: threading.Event = field(default_factory=threading.Event)
    result: Result[Any] | None = None
    stays_here: bool = False  # It cannot be pickled, or there is no room for a copy of its data.

    def urgency(self, now: float) -> float:
        """The wait so far, over the cost. So short work goes first, and none waits for ever."""
        used = min((visitor.seconds for visitor in self.wanted), default=0)
        return (now - self.asked) / (self.seconds + used)
