import asyncio
import threading
from unittest.mock import Mock

import pytest

from pages.parts import component, departure, queueing, session


@pytest.fixture
def visit(monkeypatch):
    made = session.Visit(runs=1)
    monkeypatch.setattr(session, "visit", lambda: made)
    return made


def waits(monkeypatch):
    monkeypatch.setattr(departure, "_gone", gone := Mock())
    with departure.awaited():
        pass
    return gone.wait.called


def test_a_rerun_waits_for_its_first_plot_only(visit, monkeypatch):
    with queueing.turn():
        assert [waits(monkeypatch), waits(monkeypatch)] == [True, False]
        visit.runs += 1
        assert waits(monkeypatch)


def test_nobody_waits_for_a_plot_while_another_visitor_is_at_work(visit, monkeypatch):
    arrived, done = threading.Event(), threading.Event()

    def other():
        with queueing.turn():
            queueing.step_aside()
            arrived.set()
            done.wait()

    threading.Thread(target=other, daemon=True).start()
    arrived.wait()
    with queueing.turn():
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

    departure._gone.clear()
    run(departure.MIDDLEWARE.cls(app)({"type": "websocket"}, asyncio.Queue().get, send))
    assert sent == [message] and departure._gone.is_set() == ends_the_wait
