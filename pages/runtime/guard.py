"""What surrounds all work on a page: a progress bar when it is long, a way on when it fails."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import streamlit as st

from mlcore import progress
from mlcore.errors import InputError
from mlcore.figures import markup
from pages.runtime import session, work_queue
from pages.widgets import text

PATIENCE = 0.6  # Seconds of work before the bar appears.
_WORKING = "Working… any other action stops this."
_log = logging.getLogger("classifier_playground")


@contextmanager
def watched(key: str = "progress", says: str = _WORKING) -> Iterator[None]:
    """Long work inside shows its progress, and stops as soon as the user does something else."""
    slot = st.container(key=key)
    started = last = monotonic()
    bar = None

    def listen(done: float) -> None:
        nonlocal last, bar
        now = monotonic()
        if now - last < 0.1:
            return
        last = now
        work_queue.release()
        session.visit()  # Any call into Streamlit lets it end this rerun for a newer one.
        if now - started > PATIENCE:
            bar = bar or slot.empty()
            bar.progress(min(max(float(done), 0.0), 1.0), says)

    with progress.watched(listen):
        yield
    if bar:
        bar.empty()


@contextmanager
def contained() -> Iterator[None]:
    """An error inside becomes a message in its place, and the rest of the page goes on."""
    try:
        yield
    except Exception as error:
        text.show(markup.note(explained(error), "error"))


def explained(error: Exception) -> str:
    """What to tell the visitor. A fault is logged without its message, which may quote data."""
    if isinstance(error, InputError):
        return str(error)
    where = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Unexpected %s\n%s", type(error).__name__, where)
    return (
        "This part failed because of a bug in the app. Your work is safe: undo, or change a "
        "setting."
    )
