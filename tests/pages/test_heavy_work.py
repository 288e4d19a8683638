"""Heavy scenes and large tables on a real server."""

import asyncio

import numpy as np
import psutil
import pytest

from mlcore.figures.coarse import SAYS
from tests.browser.driver import Server, server_with_models
from tests.wire import Wire

pytestmark = pytest.mark.slow

SPIRALS = "data=spirals&n=5000&classes=10&noise=0.5"
MINUTES_OF_WORK = f"{SPIRALS}&k=3000&p=0.5&useless=50&tab=why"
MODELS = """
import os, time
from pathlib import Path
import mlcore

class Waiting:
    def __init__(self, mood="waits"):
        self.mood = mood

    def fit(self, X, y):
        if self.mood == "dies":
            os._exit(1)
        with open("fits.txt", "a") as fits:
            print(os.getpid(), file=fits)
        waits = self.mood == "waits" or (self.mood == "slow" and len(X) > 200)
        while waits and not Path("go").exists():
            time.sleep(0.02)
        self.first = y[0]
        return self

    def predict(self, X):
        return [self.first] * len(X)

mlcore.register("waiting", "Waiting", Waiting, mood=["waits", "dies", "quick", "slow"])
"""


@pytest.fixture(scope="module")
def hosting(tmp_path_factory):
    with server_with_models(MODELS, tmp_path_factory.mktemp("models")) as running:
        yield running


@pytest.fixture
def host(hosting):
    for name in ("go", "fits.txt"):
        hosting.log.with_name(name).unlink(missing_ok=True)
    yield hosting
    assert hosting.new_faults() == ""


def fits(server):
    file = server.log.with_name("fits.txt")
    return [int(pid) for pid in file.read_text().split()] if file.exists() else []


async def until(condition):
    while not condition():
        await asyncio.sleep(0.05)


def saying(words):
    return lambda wire: words in wire.text()


def has_map(name):
    return lambda wire: wire.part(name) and wire.part(name)["figure"]["layout"]["images"]


def test_a_heavy_scene_shows_a_coarse_map_and_its_controls_and_yields_to_newer_input(host, run):
    async def visit():
        async with Wire(host) as wire:
            await wire.set_out("knn", MINUTES_OF_WORK)
            await wire.read_until(has_map("canvas"))
            assert SAYS in wire.text()
            await wire.read_until(lambda wire: wire.widgets("slider"))
            await wire.enqueue("Set", {"values": {"k": 3, "p": 2, "useless": 0}}).run()
            assert "of 3 neighbours" in wire.text() and SAYS not in wire.text()

    run(visit())


def test_the_exact_maps_replace_the_coarse_ones_in_compare(host, run):
    async def visit():
        async with Wire(host) as wire:
            await wire.set_out("compare", f"{SPIRALS}&models=net:epochs:900,knn")
            await wire.read_until(saying(SAYS))
            await wire.finish()
            assert SAYS not in wire.text() and "Where they disagree" in wire.text()

    run(visit())


def test_a_registered_model_that_is_slow_on_many_rows_has_a_coarse_map(host, run):
    async def visit():
        async with Wire(host) as wire:
            await wire.set_out("waiting", "mood=slow&n=2000")
            await wire.read_until(has_map("canvas"))
            assert SAYS in wire.text()
            host.log.with_name("go").touch()
            assert "Predicted" in (await wire.finish()).text()

    run(visit())


def test_a_link_that_many_open_is_fitted_once_even_if_the_first_leaves(host, run):
    async def visit():
        async with Wire(host) as second, Wire(host) as third, Wire(host) as late:
            async with Wire(host) as first:
                for wire in (first, second, third):
                    await wire.set_out("waiting", "seed=11")
                    await wire.read_until(saying("on its way"))
                await until(lambda: fits(host))
            host.log.with_name("go").touch()
            for wire in (await second.finish(), await third.finish()):
                assert "Predicted" in wire.text()
            assert "Predicted" in (await late.go("waiting", "seed=11")).text()

    run(visit())
    assert len(fits(host)) == 1 and fits(host) != [host.process.pid]


def test_a_fit_ends_when_its_visitor_leaves(host, run):
    async def visit():
        async with Wire(host) as wire:
            await wire.set_out("waiting", "seed=12")
            await until(lambda: fits(host))
        await until(lambda: not psutil.pid_exists(fits(host)[0]))
        async with Wire(host) as wire:
            assert "Predicted" in (await wire.go("waiting", "mood=quick")).text()

    run(visit())


def test_those_who_wait_see_their_place_and_a_light_visitor_is_served(host, run):
    async def visit():
        wires = [await Wire(host).__aenter__() for _ in range(psutil.cpu_count() + 2)]
        for seed, wire in enumerate(wires, 20):
            await wire.set_out("waiting", f"seed={seed}")
            await wire.read_until(saying("on its way"))

        def queued(wire):
            return any("in the queue" in bar.text for _, bar in wire.widgets("progress"))

        await wires[-1].read_until(queued)
        async with Wire(host) as light:
            assert "of 3 neighbours" in (await light.go("knn")).text()
        for wire in wires:
            await wire.__aexit__()

    run(visit())


def test_a_worker_that_dies_costs_a_message_and_no_work(host, run):
    async def visit():
        async with Wire(host) as wire:
            await wire.go("waiting", "mood=quick&n=20")
            await wire.enqueue("Add", {"points": [[0, 0]], "slot": 0}).run()
            await wire.enqueue("Set", {"values": {"mood": "dies"}}).run()
            assert "doing this work ended" in wire.text()
            await wire.enqueue("Undo", {}).run()
            assert "Predicted" in wire.text() and wire.part("canvas")["rows"] == 21

    run(visit())


def test_no_worker_outlives_a_server_that_is_killed(run):
    async def visit(server):
        async with Wire(server) as wire:
            await wire.set_out("knn", MINUTES_OF_WORK)
            await wire.read_until(lambda wire: any(b.value for _, b in wire.widgets("progress")))
            children = psutil.Process(server.process.pid).children()
            server.process.kill()
        assert children
        await until(lambda: all(map(has_ended, children)))

    def has_ended(process):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    with Server() as server:
        run(visit(server))


def table(seed, rows=40_000):
    X = np.random.RandomState(seed).randn(rows, 30).round(3)
    lines = (",".join(map(str, row)) + f",{'yes' if row[0] > 0 else 'no'}" for row in X.tolist())
    return "\n".join([",".join(f"f{at}" for at in range(30)) + ",label", *lines]).encode()


def test_past_the_budget_an_upload_is_refused_and_the_scene_is_kept(run):
    async def visit(server):
        wires, content = [], table(0)
        while True:
            wires.append(wire := await Wire(server).__aenter__())
            await wire.go("gaussian", "data=moons&n=77")
            await wire.press(wire.widget("Upload"))
            await wire.upload(f"table {len(wires)}.csv", content)
            if "Use this table" not in wire.labels():
                break
            assert len(wires) < 20
        said = wire.text() + "".join(toast.body for _, toast in wire.widgets("toast"))
        assert "The server is busy" in said and wire.part("canvas")["rows"] == 77
        await wires[0].press(wires[0].widget("Use this table"))
        assert wires[0].part("canvas")["rows"] == 40_000
        assert server.memory() < 700e6
        for wire in wires:
            await wire.__aexit__()

    with Server(env={"PLAYGROUND_MEMORY_MB": "700"}) as server:
        run(visit(server))
        assert server.new_faults() == ""
