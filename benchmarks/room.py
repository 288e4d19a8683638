"""A room of learners on one process, over real websockets.

`python -m benchmarks.room MINUTES` runs the soak alone, for that long.
"""

import asyncio
import random
import sys
from collections.abc import Awaitable, Callable
from time import monotonic

import numpy as np

from benchmarks.servers import BASELINE, OURS, TUNED, scene, server
from benchmarks.timing import markdown
from mlcore.data.samples import Column, Samples
from mlcore.families.switching import opening
from mlcore.formats.links import packed, write_link
from mlcore.scene.changes import with_data
from tests.browser.driver import Server
from tests.wire import Wire

LIMIT = 0.25  # Seconds, at the 95th percentile.
SIZES = (2, 4, 6, 10, 15, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200)
Act = Callable[[Wire, random.Random], Awaitable[object]]


async def _change_k(wire: Wire, chance: random.Random) -> object:
    """Each change needs a new map, in our app as in the baseline."""
    slider = wire.widget("Neighbours, k")
    before = wire.states[slider.id].double_array_value.data[0] if slider.id in wire.states else 3
    k = chance.choice([k for k in range(1, 16) if k != before])
    return await wire.set(slider, double_array_value={"data": [k]}).run()


async def explore(wire: Wire, chance: random.Random) -> object:
    """A mix of what learners do on both pages."""
    roll, at = chance.random(), [round(chance.uniform(-3, 3), 2) for _ in "xy"]
    if roll < 0.04:
        return await wire.go("logistic" if wire.page == "knn" else "knn")
    if roll < 0.14:
        tab = chance.choice(["why", "why", "why", "scores", "samples", "tune"])
        return await wire.enqueue("Set", {"values": {"tab": tab}}).run()
    if roll < 0.45:
        return await wire.enqueue("Query", {"at": at}).run()
    if roll < 0.7:
        return await wire.enqueue("Add", {"points": [at], "slot": chance.randrange(2)}).run()
    if wire.page == "knn":
        return await _change_k(wire, chance)
    return await wire.enqueue("Set", {"values": {"seed": chance.randrange(10**6)}}).run()


async def _learner(
    running: Server, name: str, seed: int, act: Act, start: float, stop: float
) -> list[float]:
    """Arrive before `start`, then act every 1 to 3 seconds, and return the waits."""
    chance, waits = random.Random(seed), []
    await asyncio.sleep(chance.random() * 0.7 * (start - monotonic()))
    async with Wire(running) as wire:
        await wire.go(*scene(name, seed))
        due = max(start, monotonic()) + chance.uniform(0, 2)
        while max(due, monotonic()) < stop:
            await asyncio.sleep(due - monotonic())
            began = monotonic()
            await act(wire, chance)
            waits.append(monotonic() - began)
            due = began + chance.uniform(1, 3)
    return waits


async def p95_of_room(running: Server, name: str, learners: int, act: Act, seconds: float) -> float:
    start = monotonic() + 2 + learners / 20
    room = (
        _learner(running, name, 1000 * learners + seed, act, start, start + seconds)
        for seed in range(learners)
    )
    return float(np.percentile(np.concatenate(await asyncio.gather(*room)), 95))


def _megabytes(running: Server) -> float:
    return float(running.memory()) / 1e6


async def _capacity(name: str, act: Act, seconds: float) -> list[str]:
    """The largest room in `SIZES` that stays within the limit, before the first that does not."""
    sizes = SIZES[SIZES.index(40) :] if name == OURS else SIZES
    held = [f"under {sizes[0]}", "", ""]
    with server(name) as running:
        await p95_of_room(running, name, 2, act, 3)  # Imports are not the steady state.
        for learners in sizes:
            p95 = await p95_of_room(running, name, learners, act, seconds)
            if p95 > LIMIT:
                return [*held, f"{learners}: {1000 * p95:,.0f} ms"]
            held = [str(learners), f"{1000 * p95:.0f}", f"{_megabytes(running):.0f}"]
    return [*held, ""]


async def _heavy_visitor(running: Server, stop: float) -> int:
    """Works without pause on 100,000 rows of 30 features, as many as a 20 MB file holds."""
    X = np.random.RandomState(0).randn(100_000, 30).round(3)
    y = (X[:, :3].sum(axis=1) + X[:, 29] > 0).astype(np.intp)
    samples = Samples(X, y, ("a", "b"), tuple(Column(f"f{index}") for index in range(30)))
    content = {"id": samples.digest, "data": packed(samples)}
    done = 0
    async with Wire(running) as wire:
        for page in ("logistic", "knn"):
            await wire.go(page, write_link(with_data(opening(page), "upload", samples)))
            if wire.part("sync").get("fetch"):
                await wire.enqueue("content", content).run()
            if wire.part("canvas")["rows"] != len(samples):
                raise RuntimeError("The large table did not open.")
        while monotonic() < stop:
            await wire.go(("logistic", "knn")[done // 4 % 2])
            values = {
                "k": 3 + done,
                "l2": done / 1000,
                "tab": ("why", "scores", "tune", "code")[done % 4],
            }
            await wire.enqueue("Set", {"values": values}).run()
            done += 1
    return done


async def _beside_a_large_table(learners: int, seconds: float) -> str:
    with server(OURS) as running:
        await p95_of_room(running, OURS, 2, explore, 3)
        heavy = asyncio.create_task(
            asyncio.to_thread(asyncio.run, _heavy_visitor(running, monotonic() + seconds + 7))
        )
        p95 = await p95_of_room(running, OURS, learners, explore, seconds)
        await heavy
        return (
            f"With {learners} learners exploring, their p95 is {1000 * p95:,.0f} ms, "
            f"and the server holds {_megabytes(running):.0f} MB."
        )


async def _soak(minutes: float, learners: int = 40) -> str:
    """Every learner leaves after about a minute, and a new one takes the seat."""
    with server(OURS) as running:
        stop = monotonic() + 60 * minutes

        async def seat(number: int) -> list[float]:
            waits, chance = [], random.Random(number)
            while (now := monotonic()) < stop - 10:
                leaves = min(stop, now + chance.uniform(40, 100))
                waits += await _learner(
                    running, OURS, chance.randrange(10**9), explore, now + 8, leaves
                )
            return waits

        room = asyncio.gather(*map(seat, range(learners)))
        sizes = []
        for _ in range(10):
            await asyncio.sleep(6 * minutes - 0.5)
            sizes.append(f"{_megabytes(running):.0f}")
        waits = np.concatenate(await room)
        if faults := running.new_faults():
            raise RuntimeError(faults)
    return (
        f"{learners} seats for {minutes:g} minutes: {len(waits):,} actions, p95 "
        f"{1000 * np.percentile(waits, 95):,.0f} ms. Megabytes at each tenth: {', '.join(sizes)}."
    )


def run(quick: bool = False) -> dict[str, str]:
    seconds = 6 if quick else 12
    cases = [(name, name, _change_k) for name in (OURS, BASELINE, TUNED)]
    cases.append(("ours, mixed use of both pages", OURS, explore))
    rows = [[title, *asyncio.run(_capacity(name, act, seconds))] for title, name, act in cases]
    return {
        "Learners on one process": markdown(
            ["App", "learners held", "p95, ms", "MB", "first room to fail"], rows
        ),
        "Beside a table at the size limit": asyncio.run(_beside_a_large_table(30, 2 * seconds)),
    }


if __name__ == "__main__":
    print(asyncio.run(_soak(float(sys.argv[1]))))
