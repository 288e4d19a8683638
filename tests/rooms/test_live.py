import gc
import random
from contextlib import suppress
from functools import partial

import pytest

from mlcore.errors import InputError
from mlcore.rooms import database, limits, live, schema
from mlcore.rooms.outbox import Outbox
from mlcore.rooms.records import Update
from mlcore.rooms.store import Store
from tests.rooms.helpers import (
    ANA,
    BEN,
    CAI,
    Page,
    connected,
    dump,
    opened,
    plan,
    read,
    restore,
    until,
    work,
)


def test_a_page_is_woken_only_when_its_view_changes(start, store, address):
    secret, room_id = opened(store, Ana=ANA)
    rooms = start(address)
    board, learner = Page(rooms, room_id), Page(rooms, room_id, lambda room: room.plan.paused)
    start(address).send(room_id, ANA, work())
    until(lambda: board.reruns)
    assert learner.reruns == 0
    plan(store, secret, paused=True)
    until(lambda: learner.reruns == 1)


def test_an_open_page_counts_as_being_here_and_a_closed_one_is_forgotten(start, file, monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 0.02)
    rooms = start(f"sqlite:///{file}")
    _, room_id = rooms.call(partial(opened, Ana=ANA, Ben=BEN))
    pages = [Page(rooms, room_id, member=ANA)]
    joined = pages[0].room.members[BEN].seen
    until(lambda: pages[0].room.members[ANA].seen > joined > 0)
    assert pages.pop().room.members[BEN].seen == joined
    until(lambda: gc.collect() >= 0 and rooms.room(room_id).state == "unread")


def test_a_server_that_stops_sends_what_is_left(start, store, address):
    secret, room_id = opened(store, Ana=ANA)
    rooms = start(address)
    rooms.send(room_id, ANA, work("last"))
    rooms.stop()
    assert store.work(secret, ANA, "one") == "last"


@pytest.mark.parametrize("seed", range(4))
def test_two_servers_end_up_with_what_a_simple_model_has(start, store, address, seed):
    """Each learner uses one server. The facilitator uses both, and no news is waited for."""
    rng, servers = random.Random(seed), [start(address), start(address)]
    secret, room_id = opened(store)
    pages = [Page(server, room_id) for server in servers]
    learners, removed, paused = {}, set(), False  # For each id, each exercise's hints and scene.

    def remove(key, store):
        with store.leading(secret) as room:
            room.remove(key)

    for turn in range(150):
        number, dice, anywhere = rng.randrange(12), rng.random(), rng.choice(servers)
        key, own = f"{number:016x}", servers[number % 2]
        if key not in learners and key not in removed:
            own.call(partial(Store.join, room_id=room_id, member=key, name="Ana"))
            learners[key] = {}
        elif dice < 0.04:
            anywhere.call(partial(remove, key))
            removed.add(key)
            learners.pop(key, None)
        elif dice < 0.2:
            paused = not paused
            anywhere.call(partial(plan, secret=secret, paused=paused))
        else:
            exercise = rng.choice(["one", "two", "three"])
            news = work(f"scene {turn}", exercise, hints=turn)
            own.send(room_id, key, Update({"name": "Ana"}).then(news))
            if key in learners:
                learners[key][exercise] = turn, f"scene {turn}"

    def held(room):
        return room.plan.paused, {
            key: {at: (mark.hints, store.work(secret, key, at)) for at, mark in each.marks.items()}
            for key, each in room.learners.items()
        }

    until(lambda: all(held(page.room) == (paused, learners) for page in pages))
    until(lambda: all(page.watch.shown == read(store, room_id).version for page in pages))
    assert pages[0].room.members == pages[1].room.members == read(store, room_id).members


# The database fails


@pytest.mark.parametrize("failure", ["killed", "frozen"])
def test_pages_carry_on_without_the_database_and_no_news_is_lost(
    start, postgres, monkeypatch, failure
):
    rooms = start(postgres.new_database())
    secret, room_id = rooms.call(partial(opened, Ana=ANA))
    page = Page(rooms, room_id, lambda room: room.reachable)
    with getattr(postgres, failure)(), monkeypatch.context() as patch:
        patch.setattr(database, "PATIENCE_SECONDS", 0.1)
        until(lambda: page.watch.shown is False)
        rooms.send(room_id, ANA, work("meanwhile", status="right"))
        with pytest.raises(InputError, match="does not answer"):
            rooms.call(partial(plan, secret=secret, paused=True))
        assert page.room.names == {ANA: "Ana"}
    until(lambda: page.watch.shown and page.room.members[ANA].marks)
    assert rooms.call(lambda store: store.work(secret, ANA, "one")) == "meanwhile"
    assert not page.room.plan.paused  # It was refused, so it must not happen later.


def test_the_first_request_after_a_restart_of_the_database_works(start, postgres, caplog):
    rooms = start(postgres.new_database())
    rooms.call(Store.open_room)
    postgres.kill()
    postgres.start()
    assert rooms.call(Store.open_room)
    assert caplog.text == ""


def test_tables_that_are_dropped_are_made_again(start, store, address):
    rooms = start(address)
    page = Page(rooms, opened(store)[1], lambda room: room.state)
    with connected(address) as connection:
        schema.rooms.drop(connection)
    until(lambda: page.watch.shown == "missing")
    assert rooms.call(Store.open_room)


def test_a_file_that_is_deleted_is_made_again(start, file):
    rooms = start(f"sqlite:///{file}")
    _, room_id = rooms.call(partial(opened, Ana=ANA))
    page = Page(rooms, room_id, lambda room: room.state)
    file.unlink()
    rooms.send(room_id, ANA, work())
    until(lambda: page.watch.shown == "missing")
    assert file.exists()


def test_an_older_backup_wakes_the_learners_to_send_everything_again(start, store, address):
    _, room_id = opened(store, Ana=ANA)
    backup = dump(address)
    store.join(room_id, BEN, "Ben")
    page = Page(start(address), room_id, lambda room: room.first_read)
    restore(address, backup)
    until(lambda: page.reruns)
    assert page.room.names == {ANA: "Ana"}


def test_only_the_latest_work_waits_and_no_more_than_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 100_000)
    outbox = Outbox()
    assert all(outbox.put("room", ANA, work("x" * 9_000)) for _ in range(1_000))
    taken = [outbox.put(f"room {at}", BEN, work("x" * 9_000)) for at in range(1_000)]
    assert sum(taken) == 9
    for room_id, updates in outbox.waiting().items():
        outbox.discard(room_id, updates)
    assert (outbox.size, outbox.waiting()) == (0, {})


def test_news_that_comes_during_a_write_is_not_discarded():
    outbox = Outbox()
    outbox.put("room", ANA, work("first"))
    being_written = outbox.waiting()["room"]
    outbox.put("room", ANA, work("second"))
    outbox.discard("room", being_written)
    assert outbox.waiting() == {"room": {ANA: work("second")}}


def test_learners_are_woken_to_send_again_what_had_no_space(start, file, monkeypatch):
    rooms = start(f"sqlite:///{file}")
    _, room_id = rooms.call(partial(opened, Ana=ANA))
    page = Page(rooms, room_id, lambda room: room.first_read)
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 0)
    rooms.send(room_id, ANA, work())
    assert until(lambda: page.reruns) == 1


# Faults of our own


def test_a_damaged_room_holds_up_no_other(start, store, address, caplog):
    (_, damaged), (_, sound) = opened(store, Ana=ANA), opened(store, Ben=BEN)
    backup = dump(address)
    with connected(address) as connection:
        connection.execute(schema.members.update().filter_by(id=ANA).values(record="private"))
    rooms = start(address)
    pages = Page(rooms, damaged), Page(rooms, sound)
    rooms.send(damaged, ANA, work())
    rooms.send(sound, BEN, work())
    until(lambda: pages[1].room.members[BEN].marks)
    assert [page.room.reachable for page in pages] == [False, True]
    assert "Unexpected ValidationError" in caplog.text
    assert "private" not in caplog.text
    restore(address, backup)
    until(lambda: pages[0].room.reachable and pages[0].room.names == {ANA: "Ana"})


@pytest.mark.parametrize(
    "bad", [Update({"name": "\ud800"}), Update({"seen": "now"}), work("\ud800")]
)
def test_news_that_cannot_be_stored_holds_up_no_other(start, store, address, bad):
    _, room_id = opened(store, Ana=ANA, Ben=BEN, Cai=CAI)
    rooms = start(address)
    page = Page(rooms, room_id)
    news = {ANA: work(), BEN: bad, CAI: work()}
    rooms.call(lambda _: [rooms.send(room_id, *each) for each in news.items()])  # As one batch.
    assert [key for key, member in page.room.members.items() if member.marks] == [ANA, CAI]
    assert page.room.reachable


def test_a_faulty_job_or_page_stops_no_other_and_is_logged_once(start, file, caplog):
    rooms = start(f"sqlite:///{file}")
    secret, room_id = rooms.call(opened)
    *faulty, sound = (Page(rooms, room_id) for _ in range(3))
    faulty[0].watch.view = lambda room: 1 / 0
    faulty[1].watch.wake = lambda: [][0]
    for reruns in (1, 2):
        with pytest.raises(InputError, match="a bug in the app"):
            rooms.call(lambda store: {}[secret])
        rooms.call(partial(plan, secret=secret))
        until(lambda reruns=reruns: sound.reruns == reruns)
    kinds = sorted(record.getMessage().split()[1] for record in caplog.records)
    assert kinds == ["IndexError", "KeyError", "ZeroDivisionError"]
    assert secret not in caplog.text


def test_refused_requests_do_not_hold_up_the_news(start, file, monkeypatch):
    monkeypatch.setattr(live, "POLL_SECONDS", 60)
    monkeypatch.setattr(live, "RETRY_SECONDS", 60)
    rooms = start(f"sqlite:///{file}")
    _, room_id = rooms.call(partial(opened, Ana=ANA))
    page = Page(rooms, room_id)
    rooms.send(room_id, ANA, work())
    with suppress(InputError):
        rooms.call(lambda store: store.delete("no room's secret"))
    assert page.room.members[ANA].marks
