"""The map and the first visit in Chromium, beside the baseline app and an empty rerun."""

from contextlib import ExitStack
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.controls import slide
from benchmarks.servers import BASELINE, EMPTY, OURS, SHOWN, TUNED, opened, server
from benchmarks.stopwatch import lap
from benchmarks.timing import markdown
from tests.browser.driver import Server, Visitor, launch_chromium

_BYTES = (
    "['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))"
    ".reduce((sum, entry) => sum + entry.transferSize, 0)"
)


def _drag(page: Page, turn: int) -> None:
    """One move of a sample that is held. It is far enough to change the map."""
    box: Any = page.locator(".pg-canvas .figure").bounding_box()
    page.mouse.move(
        box["x"] + (0.25 + 0.05 * (turn % 11)) * box["width"], box["y"] + 0.62 * box["height"]
    )


def _first_visits(browser: Browser, rounds: int) -> str:
    """Each visit has an empty browser cache. Cold is the first visit after the server is up."""
    found: dict[str, list[tuple[float, ...]]] = {OURS: [], BASELINE: [], TUNED: []}
    for name in [*found] * rounds:
        with server(name) as running:
            visits = []
            for megabits in (0, 0, 30):
                page = opened(browser, running, name, megabits)
                visits.append(page.evaluate(f"[performance.now(), {_BYTES}]"))
                page.close()
            found[name].append((visits[0][0], visits[1][0], visits[2][0], visits[1][1] / 1000))
    rows = [
        [name, *(f"{median(each):,.0f}" for each in zip(*runs, strict=True))]
        for name, runs in found.items()
    ]
    return markdown(
        ["App", "cold server, ms", "warm server, ms", "warm at 30 Mbit/s, ms", "kB"], rows
    )


def _maps(browser: Browser, running: dict[str, Server], laps: int, samples: int) -> str:
    pages = {name: opened(browser, each, name, samples=samples) for name, each in running.items()}
    visitor = (
        Visitor(browser, running[OURS])
        .open(f"/knn?data=moons&n={samples}&test=0&k=1")
        .press("Move")
    )
    held = visitor.trace("class0")
    visitor.drag((held["x"][0], held["y"][0]), release=False)
    runners = {name: (page, slide("Neighbours"), SHOWN[name]) for name, page in pages.items()}
    runners["ours, dragging a sample"] = (visitor.page, _drag, SHOWN[OURS])

    times: dict[str, list[float]] = {name: [] for name in runners}
    for turn in range(laps + 2):
        for name, (page, action, shown) in runners.items():
            times[name].append(lap(page, action, turn, shown).first)
    for page, _, _ in runners.values():
        page.context.close()

    medians = {name: median(each[2:]) for name, each in times.items()}
    rows = [
        [name, f"{time:.0f}", f"{medians[BASELINE] / time:.1f}×", f"{time / medians[EMPTY]:.1f}×"]
        for name, time in medians.items()
    ]
    return markdown(["App", "ms", "sooner than baseline", "of an empty rerun"], rows)


def run(quick: bool = False) -> dict[str, str]:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = launch_chromium(playwright)
        first = _first_visits(browser, 1 if quick else 5)
        running = {
            name: stack.enter_context(server(name)) for name in (OURS, BASELINE, TUNED, EMPTY)
        }
        return {
            f"Control to painted map, {samples:,} samples": _maps(
                browser, running, 6 if quick else 24, samples
            )
            for samples in (200, 2000)
        } | {"First visit": first}
