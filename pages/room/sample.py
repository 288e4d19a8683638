"""The facilitator's screens on a made-up class, which only this tab holds."""

from collections.abc import Callable
from dataclasses import dataclass
from time import time

import streamlit as st

from mlcore.rooms.records import Plan
from mlcore.rooms.sample import SampleClass
from mlcore.workshop.folder import Exercises
from pages.room.host import Host
from pages.runtime import session

ADDRESS = {"class": "sample"}


class SampleHost(Host):
    is_sample = True

    def __init__(self, exercises: Exercises) -> None:
        self._class = SampleClass(exercises, time())
        super().__init__("", exercises, self._class.room)

    @property
    def title(self) -> str:
        return "Sample class"

    @property
    def now(self) -> float:
        return self._class.now

    @property
    def has_projector(self) -> bool:
        return False

    def catch_up(self) -> None:
        self.room = self._class.room

    def revise(self, change: Callable[[Plan], Plan]) -> None:
        self._class.set_plan(change(self._class.room.plan))

    def answer_call(self, key: str) -> None:
        self._class.change(key, stuck=0)

    def remove(self, key: str) -> None:
        self._class.change(key, removed=True)

    def saved_work(self, key: str, step: str) -> str | None:
        return self._class.saved_work(key, step)


@dataclass
class _Held:
    host: SampleHost | None = None


def current_host(exercises: Exercises) -> Host | None:
    """The sample class, if the address asks for it. Each visit to it starts again."""
    held = session.visit().states.of(_Held)
    if st.query_params.to_dict() != ADDRESS:
        held.host = None
    elif held.host is None:
        held.host = SampleHost(exercises)
    return held.host
