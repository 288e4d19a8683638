"""Heavy scenes and large uploads on one server: what they cost it, and the others on it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from time import monotonic, perf_counter
from typing import TypeVar

import numpy as np
import psutil

from benchmarks.analyst import survey
from benchmarks.room import explore, p95_of_room
from benchmarks.servers import OURS, Peak
from benchmarks.timing import markdown
from pages.runtime.faults import BUSY
from tests.browser.driver import Server
from tests.wire import Wire

T = TypeVar("T")

SPIRALS = "data=spirals&n=5000&classes=10&noise=0.5"
HEAVY = {
    "kNN, k = 500, p = 100, by distance": ("knn", "k=500&p=100&weights=distance"),
    "kNN, k = 500, zoomed out to ±400": ("knn", "k=500&view=-400,400,-400,400"),
    "Logistic, degree 6": ("logistic", "degree=6"),
    "SVM, polynomial, C = 1,000": ("svm", "kernel=poly&c=1000"),
    "Forest, 300 trees of depth 30": ("forest", "trees=300&depth=30"),
    "Boosting, 100 rounds": ("boost", "rounds=100"),
    "Network, 3 × 16, 2,000 epochs": ("net", "layers=3&units=16&epochs=2000"),
    "Compare, four of these": (
        "compare",
        "models=knn:k:400:p:100,svm:kernel:poly:c:500,forest:trees:200,boost:rounds:90",
    ),
}


def _processor_seconds(running: Server) -> float:
    """Of the server and its workers."""
    server = psutil.Process(running.process.pid)
    return float(sum(sum(each.cpu_times()[:4]) for each in (server, *server.children())))


def _has_map(wire: Wire) -> bool:
    parts = (proto.bytes for _, proto in wire.widgets("bidi_component"))
    return any(b"data:image/png" in part for part in parts)


async def _warmed(running: Server) -> None:
    """The libraries' loading is not the steady state."""
    async with Wire(running) as wire:
        for page in ("knn", "logistic", "compare", "forest", "svm"):
            await wire.go(page)
        await wire.go("boost", f"{SPIRALS}&n=1000&seed=99&rounds=20")


async def _visit(running: Server, page: str, link: str) -> tuple[float, float, float]:
    """Seconds to the first map and to the finished page, and of processor time."""
    async with Wire(running) as wire:
        began, used = perf_counter(), _processor_seconds(running)
        await wire.set_out(page, link)
        await wire.read_until(_has_map)
        first = perf_counter() - began
        await wire.finish()
        return first, perf_counter() - began, _processor_seconds(running) - used


async def _heavy_links(cases: Sequence[str]) -> str:
    rows = []
    with Server() as running:
        await _warmed(running)
        for title in ("A light scene", *cases):
            page, settings = HEAVY.get(title, ("knn", ""))
            link = f"{SPIRALS}&{settings}" if settings else "data=moons&n=5000&seed=5"
            first, exact, _ = await _visit(running, page, link)
            later = [await _visit(running, page, link) for _ in range(10)]
            _, wait, cost = np.mean(later, axis=0)
            times = f"{first:.2f}", f"{exact:.1f}", f"{1000 * wait:.0f}", f"{1000 * cost:.0f}"
            rows.append([title, *times])
    header = ["Scene", "first map, s", "whole page, s", "a further visitor, ms", "processor, ms"]
    return markdown(header, rows)


async def _with_peak(running: Server, work: Awaitable[T]) -> tuple[T, str]:
    """The work's result, and the most megabytes that all the processes held meanwhile."""
    with Peak(running) as peak:
        result = await work
    return result, f"{peak.nbytes / 1e6:,.0f}"


async def _beside_heavy_scenes(count: int, seconds: float) -> str:
    refusals: list[bool] = []

    async def stay(seed: int) -> None:
        """Each has points of its own, and takes new ones 2 s after its map or its refusal."""
        page, settings = [*HEAVY.values()][seed % len(HEAVY)]
        await asyncio.sleep(seed / 10)
        async with Wire(running) as wire:
            await wire.go(page, f"{SPIRALS}&{settings}&seed={seed}")
            while True:
                refusals.append(BUSY in wire.text())
                await asyncio.sleep(2)
                seed += count
                await wire.enqueue("Set", {"values": {"seed": seed}}).run()

    with Server() as running:
        await _warmed(running)
        heavy = [asyncio.create_task(stay(seed)) for seed in range(count)]
        await asyncio.sleep(count / 3)
        p95, peak = await _with_peak(running, p95_of_room(running, OURS, 10, explore, seconds))
        for task in heavy:
            task.cancel()
    return (
        f"Beside {count} different heavy scenes, the p95 of 10 learners is {1000 * p95:,.0f} ms. "
        f"The peak is {peak} MB. Of the heavy pages, {len(refusals)} ended meanwhile, "
        f"{sum(refusals)} of them in a refusal."
    )


def _numbers() -> bytes:
    """100,000 rows of 30 features, in 18.6 MB or so."""
    X = np.random.RandomState(0).randn(100_000, 30).round(3)
    lines = (",".join(map(str, row)) + (",y" if sum(row[:3]) > 0 else ",n") for row in X.tolist())
    return "\n".join([",".join(f"f{at}" for at in range(30)) + ",label", *lines]).encode()


async def _upload(wire: Wire, page: str, name: str, content: bytes) -> tuple[bool, float]:
    """Did the table reach its plot, and the Scores? Otherwise, how long did the refusal take?"""
    await wire.go(page)
    await wire.press(wire.widget("Upload"))
    began = monotonic()
    await wire.upload(name, content)
    if "Use this table" in wire.labels():
        await wire.press(wire.widget("Use this table"))
        await wire.enqueue("Set", {"values": {"tab": "scores"}}).run()
    said = wire.text() + "".join(toast.body for _, toast in wire.widgets("toast"))
    if "test accuracy" not in said and BUSY not in said:
        raise RuntimeError(f"The upload was neither served nor refused: {said}")
    return "test accuracy" in said, monotonic() - began


async def _uploads(page: str, count: int, content: bytes, name: Callable[[int], str]) -> list[str]:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(count))  # for the files
    with Server() as running:
        async with AsyncExitStack() as room:
            wires = [await room.enter_async_context(Wire(running)) for _ in range(count)]
            visits = (_upload(wire, page, name(at), content) for at, wire in enumerate(wires))
            outcomes, peak = await _with_peak(running, asyncio.gather(*visits))
        if faults := running.new_faults():
            raise RuntimeError(faults)
    served, refused = ([wait for ok, wait in outcomes if ok == kind] for kind in (True, False))
    waits = (
        f"{np.median(each):.1f}, {max(each):.1f}" if each else "" for each in (served, refused)
    )
    return [f"{len(served)} of {count}", *waits, peak]


def _all_uploads(quick: bool) -> str:
    tables = [("knn", 6, survey(100_000)), ("logistic", 6 if quick else 30, _numbers())]
    names: dict[str, Callable[[int], str]] = {
        "one file": "t.csv".format,
        "each their own": "t{}.csv".format,
    }
    rows = [
        [
            f"{len(content) / 1e6:.1f} MB on /{page}, {title}",
            *asyncio.run(_uploads(page, count, content, name)),
        ]
        for page, count, content in tables
        for title, name in names.items()
    ]
    waits = ["to Scores, s: median, longest", "to a refusal"]
    return markdown(["All at once", "served", *waits, "peak, MB"], rows)


def run(quick: bool = False) -> dict[str, str]:
    return {
        "A heavy link": asyncio.run(_heavy_links([*HEAVY][2:4] if quick else [*HEAVY])),
        "Beside heavy scenes": asyncio.run(_beside_heavy_scenes(30, 6 if quick else 30)),
        "Uploads": _all_uploads(quick),
    }
