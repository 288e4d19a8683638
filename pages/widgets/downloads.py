"""Download buttons. `static/downloads.js` is their browser side.

Streamlit's own button serves what the last rerun prepared, which a value typed just before the
click has not reached. Here the click starts a rerun, and that rerun makes the file and sends it.
"""

import base64
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st

from pages.runtime import component, session

OFFERED = 5.0  # Seconds. The browser may skip a rerun that another follows at once.


@dataclass
class _Downloads:
    wanted: set[str] = field(default_factory=set)  # The labels of the buttons pressed.
    made: dict[str, tuple[float, bytes]] = field(default_factory=dict)  # When, and the message.


def button(label: str, make: Callable[[], bytes | str], name: str, **more: Any) -> None:
    """A button that saves `make()` as a file called `name`. `more` goes to `st.button`."""
    downloads = session.visit().states.of(_Downloads)
    st.button(label, key=f"download-{label}", on_click=partial(downloads.wanted.add, label), **more)
    if label in downloads.wanted:
        content = make()
        data = base64.b64encode(content.encode() if isinstance(content, str) else content)
        message = component.encode("file", id=secrets.token_hex(8), name=name, data=data)
        downloads.made[label] = monotonic(), message
        downloads.wanted.discard(label)
    if label in downloads.made:
        component.mount(downloads.made[label][1], f"file-{label}")


def tidy() -> None:
    """After a whole rerun: forget a press whose button is gone, and the files that have left."""
    downloads = session.visit().states.of(_Downloads)
    downloads.wanted.clear()
    downloads.made = {
        label: made for label, made in downloads.made.items() if monotonic() - made[0] < OFFERED
    }
