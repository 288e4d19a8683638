"""What surrounds all work on a page: a progress bar when it is long, a way on when it fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import streamlit as st

from mlcore import progress
from mlcore.figures import markup
from mlcore.scene import delegation
from pages.runtime import session, work_queue
from pages.runtime.faults import explained as explained
from pages.runtime.work import dispatch
from pages.runtime.work.shared_memo import shared
from pages.runtime.work.turns import Visitor
from pages.widgets import text

PATIENCE = 0.6  # Seconds of work before the bar appears.
_WORKING = "Working… any other action stops this."


@contextmanager
def watched(key: str = "progress", says: str = _WORKING) -> Iterator[None]:
    """Long work inside shows its progress, and stops as soon as the user does something else."""
    slot = st.container(key=key)
    started = last = monotonic()
    bar, shown = None, None

    def listen(done: float) -> None:
        nonlocal last, bar, shown
        now = monotonic()
        if now - last < 0.1:
            return
        last = now
        session.stop_for_newer_input()
        status = round(min(max(float(done), 0.0), 1.0), 2), _place(run.ahead) or says
        if now - started > PATIENCE and status != shown:
            bar, shown = bar or slot.empty(), status
            bar.progress(*status)

    visitor = session.visit().states.of(Visitor)
    with (
        work_queue.turn(),
        dispatch.run_for(visitor) as run,
        delegation.given_to(shared),
        progress.watched(listen),
    ):
        yield
    if bar:
        bar.empty()


def _place(ahead: int | None) -> str:
    if ahead is None:
        return ""
    return f"Waiting for a turn: you are number {ahead + 1:,} in the queue."


@contextmanager
def contained() -> Iterator[None]:
    """An error inside becomes a message in its place, and the rest of the page goes on."""
    try:
        yield
    except dispatch.Pending:
        text.show(markup.paragraph("Working on it…", "quiet"))
    except Exception as error:
        text.show(markup.note(explained(error), "error"))
