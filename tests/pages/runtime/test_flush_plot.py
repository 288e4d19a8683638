import asyncio
import threading
from unittest.mock import Mock

import pytest

from pages.runtime import component, flush_plot, session, work_queue


@pytest.fixture
def visit(monkeypatch):
    made = session.Visit(runs=1)
    monkeypatch.setattr(session, "visit", lambda: made)
    return made


def waits(monkeypatch):
    monkeypatch.setattr(flush_plot, "_sent", gone := Mock())
    with flush_plot.awaited():
        pass
    return gone.wait.called


def test_a_rerun_waits_for_its_first_plot_only(visit, monkeypatch):
    with work_queue.turn():
        assert [waits(monkeypatch), waits(monkeypatch)] == [True, False]
        visit.runs += 1
        assert waits(monkeypatch)


def test_nobody_waits_for_a_plot_while_another_visitor_is_at_work(visit, monkeypatch):
    arrived, done = threading.Event(), threading.Event()

    def other():
        with work_queue.turn():
            work_queue.release()
            arrived.set()
            done.wait()

    threading.Thread(target=other, daemon=True).start()
    arrived.wait()
    with work_queue.turn():
        waited = waits(monkeypatch)
    done.set()
    assert not waited


@pytest.mark.parametrize(("part", "ends_the_wait"), [("canvas", True), ("chart", False)])
def test_the_wait_ends_when_a_plot_has_been_sent(part, ends_the_wait, run):
    message, sent = {"type": "websocket.send", "bytes": b"\x12" + component.encode(part)}, []

    async def app(scope, receive, send):
        await send(message)

    async def send(given):
        sent.append(given)

    flush_plot._sent.clear()
    run(flush_plot.MIDDLEWARE.cls(app)({"type": "websocket"}, asyncio.Queue().get, send))
    assert sent == [message] and flush_plot._sent.is_set() == ends_the_wait
