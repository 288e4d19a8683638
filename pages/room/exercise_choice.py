"""The facilitator's box for choosing an exercise. It follows the room when everyone is moved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from pages.room.host import Host
from pages.runtime import session


@dataclass
class Choice:
    step: str = ""
    moved: float = 0  # The time of the last move that it has followed.


class _Choices(dict[str, Choice]):
    """By the name of their box."""


def choose(host: Host, name: str, keys: list[str], default: Callable[[], str]) -> Choice:
    """`default` is called only if the box has no valid choice yet."""
    choice, move = host.states.of(_Choices).setdefault(name, Choice()), host.plan.move
    if move and move.at != choice.moved and move.step in keys:
        choice.step, choice.moved = move.step, move.at
    if choice.step not in keys:
        choice.step = default()
    st.selectbox(
        "Exercise",
        keys,
        keys.index(choice.step),
        host.exercises.title,
        session.synced(name, choice.step, partial(setattr, choice, "step")),
        label_visibility="collapsed",
        width=360,
    )
    return choice
